package search

import (
	"fmt"
	"maps"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/suggest"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// restriction is the state of a search for an engine that cannot run everything.
type restriction struct {
	written *logical.Query
	// called has the names of the functions that the query itself calls, once they are needed.
	called map[string]bool
	// met has the expressions that the fallbacks have been called on.
	met map[*group.Expr]bool
	// lacked has, for a group, what the engine lacked to run an offer.
	lacked map[*group.Group]string
}

// checkCapabilities refuses names that mean nothing, which would otherwise restrict nothing or too much.
func checkCapabilities(c *physical.Capabilities, list []*rules.Rule) error {
	if c == nil {
		return nil
	}
	var offered []string
	for _, r := range list {
		offered = append(offered, r.Operators()...)
	}
	if err := allKnown(slices.Sorted(maps.Keys(c.Joins)), offered, "no rule offers an operator"); err != nil {
		return err
	}
	for _, form := range c.Forms {
		if !slices.Contains(physical.Forms(), form) {
			return fmt.Errorf("unknown form %q: there are %v", form, physical.Forms())
		}
	}
	for _, name := range c.Functions {
		if len(scalar.Overloads(name)) == 0 {
			return fmt.Errorf("unknown function %q%s", name, suggest.Hint(name, physical.AddedFunctions()))
		}
	}
	return nil
}

// restrict prepares for a query, unless the engine can run everything.
func (s *search) restrict(written *logical.Query) {
	if s.context.Engine != nil || s.config.Operators != nil {
		s.restriction = &restriction{written: written, met: map[*group.Expr]bool{}, lacked: map[*group.Group]string{}}
	}
}

// fallBack calls the fallbacks on the expressions of g that are to be implemented, those that they add included.
func (s *search) fallBack(g *group.Group) {
	for i := 0; i < len(g.Exprs); i++ {
		e := g.Exprs[i]
		fallbacks := s.matching(e.Op).fallbacks
		if len(fallbacks) == 0 || e.Superseded || s.restriction.met[e] {
			continue
		}
		s.restriction.met[e] = true
		for i := range fallbacks {
			s.explore(&fallbacks[i], e)
		}
	}
}

// runs reports whether the engine can run an offer.
func (s *search) runs(op physical.Operator) bool {
	engine := s.context.Engine
	lacked := engine.Lacks(op)
	if lacked == "" && engine.Functions != nil {
		physical.EachFunc(op, func(f *scalar.Func) {
			if f.IsBuiltin() && !engine.Calls(f.Name) && !s.restriction.isCalled(f.Name) {
				lacked = "the function " + f.Name
			}
		})
	}
	if lacked == "" {
		return true
	}
	s.restriction.lacked[s.frames[s.depth-1].winner.Group] = lacked
	if s.context.Observed {
		s.Decline("the engine lacks " + lacked)
	}
	return false
}

func (r *restriction) isCalled(name string) bool {
	if r.called == nil {
		r.called = map[string]bool{}
		logical.EachFunc(r.written.Root, func(f *scalar.Func) { r.called[f.Name] = true })
	}
	return r.called[name]
}
