package cte

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/limit"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

// kind is a way to supply a CTE's consumers.
type kind uint8

const (
	fullKind kind = iota
	limitKind
	topNKind
	filterKind
	inlineKind
	kinds
)

func (k kind) String() string { return [...]string{"full", "limit", "top-n", "filter", "inline"}[k] }

// variant is a producer of part of a CTE. Its logical.Variant is its index in shared.variants, plus one.
type variant struct {
	kind   kind
	demand physical.Demand
	rows   *group.Group
}

// obstacle is why a kind of producer is impossible: something that a reader does, or else that the definition is.
type obstacle struct {
	reader *reader
	reason string
}

// proposal is a demand that covers some of the readers.
type proposal struct {
	demand physical.Demand
	// sites are those that it was made for.
	sites []site
	// uncovered is the first reader that it does not serve.
	uncovered *reader
}

// truncating returns a rule that proposes narrower producers for a CTE that may have them.
func truncating(name string, k kind, propose func(b *rules.Builder, s *shared)) *rules.Rule {
	return rules.Explore(name, func(b *rules.Builder, with rules.Match[logical.With]) {
		s, definition := collect(b.Context, with), with.Op.CTE.Definition
		switch {
		case definition.Props().Traits.Has(scalar.SideEffects):
			s.ruleOut(b, k, obstacle{reason: "the definition has side effects"})
		case isRecursive(definition):
			s.ruleOut(b, k, obstacle{reason: "the definition is recursive"})
		default:
			propose(b, s)
		}
	})
}

func isRecursive(n *logical.Node) bool {
	if _, projects := n.Op.(logical.Project); projects {
		return isRecursive(n.Inputs[0])
	}
	_, ok := n.Op.(logical.Recursive)
	return ok
}

func (s *shared) ruleOut(b *rules.Builder, k kind, why obstacle) {
	s.ruledOut[k] = why
	b.Decline(s.explain(why))
}

// gather takes from each of the query's own readers the narrowest site that passes the test.
func (s *shared) gather(test func(site) bool) (p proposal) {
	for _, r := range s.readers {
		if r.copied {
			continue
		}
		if site, ok := r.narrowest(test); ok {
			p.sites = append(p.sites, site)
		} else if p.uncovered == nil {
			p.uncovered = r
		}
	}
	return p
}

// viable reports whether a proposal serves every reader, or at least two while the others take their own copies.
func (s *shared) viable(b *rules.Builder, p proposal) bool {
	return len(p.sites) > 0 && p.uncovered == nil || len(p.sites) > 1 && b.Enabled(inlineRule) && s.cte.Inlinable()
}

// add makes the variant, and lets every site that it covers read it.
func (s *shared) add(b *rules.Builder, k kind, p proposal, covers func(site) bool) {
	if len(s.variants)+1 == logical.MaxVariants {
		return
	}
	rows := s.produce(b, p.demand)
	s.variants = append(s.variants, variant{k, p.demand, rows})
	for _, r := range s.readers {
		for _, at := range r.sites {
			if covers(at) || slices.ContainsFunc(p.sites, func(own site) bool { return own.group == at.group }) {
				at.read(b, logical.Variant(len(s.variants)), rows.Rows())
			}
		}
	}
	// The producer's own limit and filter may reach the consumers of an earlier CTE.
	rules.State[planning](b.Context).visit(b.Context, rows)
}

// produce returns the group of the definition's rows that a demand keeps.
func (s *shared) produce(b *rules.Builder, demand physical.Demand) *group.Group {
	g := b.AddTree(s.cte.Definition)
	switch {
	case len(demand.Filter.Conds) == 0:
	case hasAnchor(s.cte.Definition):
		// Normalizing it again would give one CTE two definitions.
		g = b.Add(demand.Filter, g)
	default:
		needed := s.stored.Union(demand.Limit.Reads())
		g = b.AddTree(normalize.Subtree(b.Context, logical.New(demand.Filter, s.cte.Definition), needed))
	}
	if !demand.Limit.Count.IsSet() {
		return g
	}
	// The consumers keep their own limits, so it is enough that each worker keeps the need.
	whole, local := b.Add(demand.Limit, g), limit.Local(b, demand.Limit, g)
	if local == nil {
		return whole
	}
	b.YieldTo(local, logical.Project{Pass: local.Props.Cols}, whole)
	return local
}

func hasAnchor(n *logical.Node) bool {
	_, ok := n.Op.(logical.With)
	return ok || slices.ContainsFunc(n.Inputs, hasAnchor)
}

// read adds to the site its own filter and limit over a variant. The filter's size is known, so that it does not count
// twice.
func (s site) read(b *rules.Builder, v logical.Variant, rows float64) {
	s.consumer.Variant = v
	g := b.AddSized(rows, s.consumer)
	if !s.bounded() {
		b.YieldTo(s.group, s.filter.Op, g)
		return
	}
	if s.filter.Expr != nil {
		g = b.AddSized(min(rows, s.filter.Group().Rows()), s.filter.Op, g)
	}
	b.YieldTo(s.group, s.limit.Op, g)
}
