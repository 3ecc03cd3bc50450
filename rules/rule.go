package rules

import (
	"reflect"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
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

// Rule is a named step of the optimizer, which can be switched off and traced. It never changes: the methods that set
// something return a copy.
type Rule struct {
	name, doc  string
	kind       Kind
	isPass     bool
	isFallback bool
	// root is the type of operator that the rule matches, or an interface of those.
	root reflect.Type
	// operators are the physical ones that it offers.
	operators     []string
	takesProperty bool
	register      func(*Rule, registry)
}

// registry is where a search keeps the functions of its rules. A nil root matches no operator.
type registry interface {
	AddPass(r *Rule, run func(*Context, *logical.Query) error)
	AddRewrite(r *Rule, root reflect.Type, walk Walk, apply func(*Rewriter, *logical.Node) *logical.Node)
	AddExprRewrite(r *Rule, ops []scalar.Op, apply func(*Rewriter, *scalar.Expr) *scalar.Expr)
	AddExploration(r *Rule, root reflect.Type, apply func(*Builder, *group.Expr))
	AddImplementation(r *Rule, root reflect.Type, takesProperty bool, apply func(*Implementer, *group.Expr))
	AddJoinMethod(r *Rule, method JoinMethod)
}

// Register hands the rule's function to a search.
func (r *Rule) Register(with registry) { r.register(r, with) }

// Name returns the name by which the rule is switched off.
func (r *Rule) Name() string { return r.name }

// Kind returns the rule's stage.
func (r *Rule) Kind() Kind { return r.kind }

// Summary returns the line given to Doc.
func (r *Rule) Summary() string { return r.doc }

// IsPass reports whether r was made by Pass.
func (r *Rule) IsPass() bool { return r.isPass }

// IsFallback reports whether r was made by Fallback.
func (r *Rule) IsFallback() bool { return r.isFallback }

// Operators returns the names of the physical operators that the rule offers.
func (r *Rule) Operators() []string { return slices.Clone(r.operators) }

// Root returns the Go type of the operator that the rule matches, such as "logical.Limit", or "" if it has no pattern.
func (r *Rule) Root() string {
	if r.root == nil {
		return ""
	}
	return r.root.String()
}

// Doc returns the rule with the line that lists of rules show.
func (r Rule) Doc(line string) *Rule {
	r.doc = line
	return &r
}

// Offers returns an implementation rule or enforcer with the names of its physical operators, where it is not named for
// its only one.
func (r Rule) Offers(operators ...string) *Rule {
	r.operators = operators
	return &r
}

// TakesProperty returns the rule as one that looks at Required.Property. Others are not called while one is required.
func (r Rule) TakesProperty() *Rule {
	r.takesProperty = true
	return &r
}

// Pass returns a step that runs once over the whole query, before the memo and in the order of the rule list.
// It may set the fields of q and add columns, but changes no node. A pass is not itself listed or switched off.
func Pass(name string, run func(c *Context, q *logical.Query) error) *Rule {
	return &Rule{name: name, isPass: true, register: func(r *Rule, with registry) { with.AddPass(r, run) }}
}

// Switch returns a rule that names a part of a pass. The pass asks whether it is Enabled, and tells when it does Fire.
func Switch(name string) *Rule { return &Rule{name: name, register: func(*Rule, registry) {}} }
