package search

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/suggest"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// ruleSet holds the functions of the rules that are on. Once it is made it is safe for concurrent use.
type ruleSet struct {
	enabled   map[*rules.Rule]bool
	names     map[string]bool
	operators map[string]bool

	passes       []entry[func(*rules.Context, *logical.Query) error]
	exprRewrites [scalar.OpSubquery + 1][]entry[func(*rules.Rewriter, *scalar.Expr) *scalar.Expr]
	enforcers    []implementation
	joinMethods  []entry[rules.JoinMethod]
	// unpricedJoins says that some rule implements joins and is no join method.
	unpricedJoins bool
	// err is the fault of a rule that could never be called.
	err error

	// all has the rules with a pattern, and byType those that match each type of operator that has been met.
	all    patterns
	byType atomic.Pointer[[]*patterns]
}

// entry is a rule with its function.
type entry[F any] struct {
	rule          *rules.Rule
	root          reflect.Type
	takesProperty bool
	apply         F
}

type (
	rewrite        = entry[func(*rules.Rewriter, *logical.Node) *logical.Node]
	exploration    = entry[func(*rules.Builder, *group.Expr)]
	implementation = entry[func(*rules.Implementer, *group.Expr)]
)

type patterns struct {
	// root is the address of the operator's type, which is quicker to compare than a reflect.Type.
	root            uintptr
	rewrites        [rules.Prune + 1][]rewrite
	explorations    []exploration
	fallbacks       []exploration
	implementations []implementation
}

// newRuleSet indexes the rules that are not disabled and, unless operators is nil, offer one of those or none at all.
func newRuleSet(list []*rules.Rule, disable, operators []string) (*ruleSet, error) {
	var names, offered []string
	for i, r := range list {
		switch {
		case r == nil:
			return nil, fmt.Errorf("rule %d of the list is nil", i+1)
		case r.IsPass():
		case slices.Contains(names, r.Name()):
			return nil, fmt.Errorf("two rules are named %q", r.Name())
		default:
			names, offered = append(names, r.Name()), append(offered, r.Operators()...)
		}
	}
	err := cmp.Or(allKnown(operators, offered, "no rule offers an operator"), allKnown(disable, names, "unknown rule"))
	if err != nil {
		return nil, err
	}
	s := &ruleSet{enabled: map[*rules.Rule]bool{}, names: map[string]bool{}, operators: map[string]bool{}}
	s.byType.Store(new([]*patterns))
	has := func(operator string) bool { return operators == nil || slices.Contains(operators, operator) }
	for _, r := range list {
		own := r.Operators()
		s.enabled[r] = r.IsPass() ||
			!slices.Contains(disable, r.Name()) && (own == nil || slices.ContainsFunc(own, has))
		if !s.enabled[r] {
			continue
		}
		s.names[r.Name()] = true
		for _, operator := range own {
			s.operators[operator] = has(operator)
		}
		r.Register(s)
	}
	forAnyJoin := s.matching(logical.Join{}).implementations
	forJoins := slices.DeleteFunc(slices.Clone(forAnyJoin), func(e implementation) bool {
		return e.takesProperty
	})
	s.unpricedJoins = len(forJoins) > len(s.joinMethods)
	return s, s.err
}

func allKnown(names, known []string, fault string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s %q%s", fault, name, suggest.Hint(name, known))
		}
	}
	return nil
}

// Enabled goes by name for a rule that the list has a copy of.
func (s *ruleSet) Enabled(r *rules.Rule) bool {
	if enabled, listed := s.enabled[r]; listed {
		return enabled
	}
	return s.names[r.Name()]
}

func (s *ruleSet) Has(operator string) bool { return s.operators[operator] }

func (s *ruleSet) AddPass(r *rules.Rule, run func(*rules.Context, *logical.Query) error) {
	s.passes = append(s.passes, newEntry(r, nil, run))
}

func (s *ruleSet) AddRewrite(r *rules.Rule, root reflect.Type, walk rules.Walk,
	apply func(*rules.Rewriter, *logical.Node) *logical.Node,
) {
	if walk > rules.Prune {
		s.err = fmt.Errorf("rule %s: there is no walk %d", r.Name(), walk)
		return
	}
	s.all.rewrites[walk] = append(s.all.rewrites[walk], newEntry(r, root, apply))
}

func (s *ruleSet) AddExprRewrite(
	r *rules.Rule, ops []scalar.Op, apply func(*rules.Rewriter, *scalar.Expr) *scalar.Expr,
) {
	if slices.ContainsFunc(ops, func(op scalar.Op) bool { return op < scalar.OpAnd || op > scalar.OpSubquery }) {
		s.err = fmt.Errorf("rule %s: only a form with arguments or a subquery can be rewritten", r.Name())
	}
	for op := scalar.OpAnd; int(op) < len(s.exprRewrites); op++ {
		if len(ops) == 0 || slices.Contains(ops, op) {
			s.exprRewrites[op] = append(s.exprRewrites[op], newEntry(r, nil, apply))
		}
	}
}

func (s *ruleSet) AddExploration(r *rules.Rule, root reflect.Type, apply func(*rules.Builder, *group.Expr)) {
	list := &s.all.explorations
	if r.IsFallback() {
		list = &s.all.fallbacks
	}
	*list = append(*list, newEntry(r, root, apply))
}

func (s *ruleSet) AddImplementation(r *rules.Rule, root reflect.Type, takesProperty bool,
	apply func(*rules.Implementer, *group.Expr),
) {
	list := &s.all.implementations
	if root == nil {
		list = &s.enforcers
	}
	*list = append(*list, implementation{r, root, takesProperty, apply})
}

func (s *ruleSet) AddJoinMethod(r *rules.Rule, method rules.JoinMethod) {
	s.joinMethods = append(s.joinMethods, newEntry(r, nil, method))
}

func newEntry[F any](r *rules.Rule, root reflect.Type, apply F) entry[F] {
	return entry[F]{rule: r, root: root, apply: apply}
}

// matching returns the rules whose pattern is op's type, or an interface that it has.
func (s *ruleSet) matching(op logical.Operator) *patterns {
	root, known := reflect.TypeOf(op), s.byType.Load()
	address := reflect.ValueOf(root).Pointer()
	for _, p := range *known {
		if p.root == address {
			return p
		}
	}
	p := &patterns{root: address}
	p.explorations, p.implementations = rootedAt(root, s.all.explorations), rootedAt(root, s.all.implementations)
	p.fallbacks = rootedAt(root, s.all.fallbacks)
	for walk, list := range s.all.rewrites {
		p.rewrites[walk] = rootedAt(root, list)
	}
	// A search that loses this race adds the type the next time.
	s.byType.CompareAndSwap(known, new(append(slices.Clip(*known), p)))
	return p
}

func rootedAt[F any](root reflect.Type, list []entry[F]) []entry[F] {
	return slices.DeleteFunc(slices.Clone(list), func(e entry[F]) bool { return !root.AssignableTo(e.root) })
}
