package rules

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/weir/weir/internal/suggest"
	"github.com/weir/weir/logical"
)

// Set is a list of rules, indexed by the operator that each matches. It is immutable.
type Set struct {
	all               []*Rule
	passes, enforcers []*Rule
	roots             []rootRules
	disabled          map[*Rule]bool
}

type rootRules struct {
	root               reflect.Type
	explore, implement []*Rule
}

// NewSet indexes a list of rules, with the named ones switched off.
func NewSet(list []*Rule, disable ...string) (*Set, error) {
	s := &Set{all: slices.Clone(list), disabled: map[*Rule]bool{}}
	byName := make(map[string]*Rule, len(list))
	var names []string
	for _, r := range list {
		if r.IsPass() {
			continue
		}
		if byName[r.name] != nil {
			return nil, fmt.Errorf("two rules are named %q", r.name)
		}
		byName[r.name], names = r, append(names, r.name)
	}
	for _, name := range disable {
		if byName[name] == nil {
			return nil, fmt.Errorf("unknown rule %q%s", name, suggest.Hint(name, names))
		}
		s.disabled[byName[name]] = true
	}
	for _, r := range list {
		if !s.disabled[r] {
			s.index(r)
		}
	}
	return s, nil
}

func (s *Set) index(r *Rule) {
	switch {
	case r.IsPass():
		s.passes = append(s.passes, r)
	case r.kind == Enforcement:
		s.enforcers = append(s.enforcers, r)
	case r.root != nil:
		i := slices.IndexFunc(s.roots, func(rs rootRules) bool { return rs.root == r.root })
		if i < 0 {
			i, s.roots = len(s.roots), append(s.roots, rootRules{root: r.root})
		}
		if r.kind == Exploration {
			s.roots[i].explore = append(s.roots[i].explore, r)
		} else {
			s.roots[i].implement = append(s.roots[i].implement, r)
		}
	}
}

// Rules returns the list that the set was made of, passes and rules that are off included.
func (s *Set) Rules() []*Rule { return s.all }

func (s *Set) matching(op logical.Operator) (explore, implement []*Rule) {
	root := reflect.TypeOf(op)
	for i := range s.roots {
		if rs := &s.roots[i]; rs.root == root {
			return rs.explore, rs.implement
		}
	}
	return nil, nil
}

// Lacking returns the names of the implementation rules and enforcers in list that offer none of the given operators.
func Lacking(list []*Rule, operators []string) (names []string, err error) {
	var known []string
	for _, r := range list {
		if r.kind != Implementation && r.kind != Enforcement {
			continue
		}
		offered := r.operators
		if offered == nil {
			offered = []string{r.name}
		}
		if known = append(known, offered...); !slices.ContainsFunc(offered, func(op string) bool { return slices.Contains(operators, op) }) {
			names = append(names, r.name)
		}
	}
	for _, op := range operators {
		if !slices.Contains(known, op) {
			return nil, fmt.Errorf("no rule offers an operator %q%s", op, suggest.Hint(op, known))
		}
	}
	return names, nil
}
