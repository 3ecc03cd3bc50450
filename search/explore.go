package search

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

// progress is how far the search has come with a group.
type progress struct {
	// explored is how many of its expressions the exploration rules have been started on.
	explored int
	// winners is the newest of a list.
	winners *winner
	// revised is the revision at which its winners were last dropped.
	revised int
	// depth is the length of the chain of rules that made it.
	depth int
}

// progressOf returns a pointer that holds until the memo grows.
func (s *search) progressOf(g *group.Group) *progress {
	for g.ID >= len(s.groups) {
		s.groups = append(s.groups, progress{})
	}
	return &s.groups[g.ID]
}

func (s *search) Explore(g *group.Group) {
	for s.progressOf(g).explored < len(g.Exprs) && !s.Spent() {
		e := g.Exprs[s.groups[g.ID].explored]
		s.groups[g.ID].explored++
		if e.Fallback {
			continue
		}
		applied := appliedTo(e, make([]string, 0, 4))
		list := s.matching(e.Op).explorations
		for i := range list {
			if !slices.Contains(applied, list[i].rule.Name()) {
				s.explore(&list[i], e)
			}
		}
	}
}

func (s *search) explore(r *exploration, e *group.Expr) {
	outer, before := s.enter(r.rule, e), s.builder.Matched
	s.builder.Matched = e
	r.apply(&s.builder, e)
	s.builder.Matched = before
	s.leave(outer)
}

// appliedTo appends the rules that led to e by putting its operator over other inputs. They are not called on it again.
func appliedTo(e *group.Expr, names []string) []string {
	for ; e.From != nil && e.From.Group == e.Group && e.From.Op.Equal(e.Op); e = e.From {
		names = append(names, e.Rule)
	}
	return names
}

func (s *search) Intern(into *group.Group, op logical.Operator, inputs []*group.Group) *group.Expr {
	e, isNew := s.memo.AddTo(into, op, inputs...)
	s.revise(e, isNew)
	if !isNew {
		s.spend(1)
		return e
	}
	s.made(e)
	e.Fallback = s.running.rule.IsFallback()
	if into != nil && s.config.Observer != nil {
		s.observe(rules.Event{Kind: rules.Fired, Result: e})
	}
	return e
}

func (s *search) InternTree(n *logical.Node) *group.Group {
	before := len(s.memo.Groups())
	root := s.memo.Insert(n)
	for _, g := range s.memo.Groups()[before:] {
		s.made(g.Exprs[0])
	}
	return root
}

// made records where a new expression came from, and ends the optimization if its rule loops.
func (s *search) made(e *group.Expr) {
	// maxExprs is the size of a group past which a rule that still matches its own output is taken to loop.
	const maxExprs = 1 << 15
	e.Rule, e.From = s.running.rule.Name(), s.running.matched
	s.spend(1)
	if e.From == nil {
		return
	}
	if len(e.Group.Exprs) == 1 {
		depth := s.progressOf(e.From.Group).depth + 1
		s.progressOf(e.Group).depth = depth
	}
	if s.progressOf(e.Group).depth > s.maxDepth || len(e.Group.Exprs) > maxExprs && e.From.Rule == e.Rule {
		panic(rules.ErrLoops)
	}
}

// revise has a group costed again if it was costed without e, or without what a rule has since added to e's inputs.
// The old winners stay valid for the plans that have them.
func (s *search) revise(e *group.Expr, isNew bool) {
	if s.progressOf(e.Group).winners == nil {
		return
	}
	revised := s.groups[e.Group.ID].revised
	revisedSince := func(g *group.Group) bool { return s.progressOf(g).revised > revised }
	if !isNew && !slices.ContainsFunc(e.Inputs, revisedSince) {
		return
	}
	s.revision++
	p := s.progressOf(e.Group)
	p.revised = s.revision
	for link := &p.winners; *link != nil; {
		if w := *link; w.searching {
			link = &w.next
		} else {
			*link = w.next
		}
	}
}
