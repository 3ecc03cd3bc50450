package rules

import (
	"reflect"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
)

// Kind is the stage at which a rule works.
type Kind uint8

// The kinds of rule.
const (
	// Normalization rewrites the plan before it enters the memo.
	Normalization Kind = iota
	// Exploration adds a logical alternative to a group.
	Exploration
	// Implementation offers a physical operator for a group.
	Implementation
	// Enforcement offers an operator that adds a required property.
	Enforcement
)

func (k Kind) String() string { return [...]string{"normalize", "explore", "implement", "enforce"}[k] }

// Rule is a named step of the optimizer, which can be switched off and traced. It does not change once it is in use.
type Rule struct {
	name, doc string
	kind      Kind
	// root is the type of operator that the rule matches.
	root reflect.Type
	// takesProperty says that the rule looks at Required.Property.
	takesProperty bool

	// operators are those that Offers has named.
	operators []string

	pass      func(*Context, *logical.Query) error
	explore   func(*Builder, *group.Expr)
	implement func(*Implementer, *group.Expr)
}

// Name returns the name by which the rule is switched off.
func (r *Rule) Name() string { return r.name }

// Kind returns the rule's stage.
func (r *Rule) Kind() Kind { return r.kind }

// Summary returns the line given to Doc.
func (r *Rule) Summary() string { return r.doc }

// Doc sets the line that lists of rules show, and returns r.
func (r *Rule) Doc(line string) *Rule {
	r.doc = line
	return r
}

// Offers names the physical operators of an implementation rule or enforcer that is not named for its one operator,
// and returns r.
func (r *Rule) Offers(operators ...string) *Rule {
	r.operators = operators
	return r
}

// Rewrite declares a rewrite that a pass makes, and asks for with Context.Fire.
func Rewrite(name string) *Rule { return &Rule{name: name} }

// Pass returns a step that runs once over the whole query, before the memo and in the order of the rule list.
// It may set the fields of q and add columns, but changes no node. A pass is not itself listed or switched off: its
// rewrites are.
func Pass(name string, run func(c *Context, q *logical.Query) error) *Rule {
	return &Rule{name: name, pass: run}
}

// IsPass reports whether r was made by Pass.
func (r *Rule) IsPass() bool { return r.pass != nil }
