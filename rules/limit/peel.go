package limit

import (
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// A peeling takes the joins that a limit may pass off a region. The core is what remains.
type peeling struct {
	b *rules.Builder
	*group.Region
	core joinorder.Set
	// keys are sort keys that are computed from the core.
	keys []logical.Item
	// multiplies says that a peeled join may yield several rows for one.
	multiplies bool
}

// yield is how many rows a join must give for each row of the core, to be peeled.
type yield bool

const (
	exactlyOne yield = true
	atLeastOne yield = false
)

// maxInputs bounds the joins that are searched for lookups, which takes cubic time at worst.
const maxInputs = 128

// peelingOf returns nil unless e is the first expression of its group to join its inputs.
func peelingOf(b *rules.Builder, e *group.Expr, keys []logical.Item) *peeling {
	first := slices.IndexFunc(e.Group.Exprs, func(other *group.Expr) bool { return other.Shape == e.Shape })
	switch _, isJoin := e.Op.(logical.Join); {
	case e.Group.Exprs[first] != e || !isJoin && !e.Joins():
		return nil
	case !e.Joins():
		b.Decline("no limit passes a full join or a volatile condition")
		return nil
	case len(e.Region().Inputs) > maxInputs:
		b.Decline("too many joins")
		return nil
	}
	return &peeling{b: b, Region: e.Region(), core: e.Region().All(), keys: keys}
}

// peel removes every join that has the given yield, and that neither the rest nor the first keys of the order read.
// Sort keys that a removed table equates with the core's columns are restated on those. It reports whether it removed
// any.
func (p *peeling) peel(order *logical.Ordering, keep int, want yield) bool {
	for before := (joinorder.Set{}); before != p.core; {
		before = p.core
		for i := len(p.Inputs) - 1; i >= 0; i-- {
			rest := p.core.Minus(joinorder.SetOf(i))
			if rest == p.core || !p.hasBase(rest) || p.isHeld(i, rest) {
				continue
			}
			if p.preserves(i, rest, (*order)[:keep].Cols(), want) || p.followsForeignKey(i, rest, order, keep) {
				p.core = rest
			}
		}
	}
	return p.core != p.All()
}

// hasBase reports whether some of the inputs is neither padded nor hidden.
func (p *peeling) hasBase(inputs joinorder.Set) bool {
	for i := range inputs.All() {
		if p.Edge(i) == nil {
			return true
		}
	}
	return false
}

// isHeld reports whether the rest of the core reads an input, other than by a class of equal columns.
func (p *peeling) isHeld(input int, rest joinorder.Set) bool {
	for i := range rest.All() {
		if p.Needs(i).Has(input) {
			return true
		}
	}
	return p.Owners(logical.Project{Items: p.keys}.Reads()).Has(input) ||
		slices.ContainsFunc(p.Conds, func(c logical.Cond) bool { return c.Needs.Has(input) })
}

// preserves reports whether an input is a single row, or the right side of a join that keeps all its left rows.
func (p *peeling) preserves(input int, rest joinorder.Set, sorted scalar.ColSet, want yield) bool {
	right, edge := p.Inputs[input].Props, p.Edge(input)
	switch {
	case p.Owners(sorted).Has(input):
		return false
	case edge == nil:
		return !p.Linked(rest, input) && isOneRow(right)
	case edge.Op.Kind != logical.LeftJoin:
		return edge.Op.Kind == logical.MarkJoin ||
			edge.Op.Kind == logical.InnerJoin && len(edge.Op.Conds) == 0 && isOneRow(right)
	case edge.Op.MatchesOnce(right):
		return true
	}
	p.multiplies = p.multiplies || want == atLeastOne
	return want == atLeastOne
}

func isOneRow(p *logical.Props) bool { return p.Facts().MinRows == 1 && p.Facts().MaxRows == 1 }

// followsForeignKey reports whether an input is a table that the rest refers to by a foreign key with no NULL, and that
// nothing else narrows. If so, it restates the order without the table's key.
func (p *peeling) followsForeignKey(input int, rest joinorder.Set, order *logical.Ordering, keep int) bool {
	scan, filter, ok := implement.TableOf(p.Inputs[input])
	if !ok || p.Edge(input) != nil {
		return false
	}
	var notNull scalar.ColSet
	for i := range rest.All() {
		notNull = notNull.Union(p.Inputs[i].Props.NotNull)
	}
	own, conds := scan.Group().Props.Cols, p.Between(p.b.Columns, rest, joinorder.SetOf(input))
	from, key := p.b.Columns.ForeignKey(scan.Op, scalar.ColsOf(conds...).Intersect(own), &p.Classes, notNull)
	if key == nil || len(key) != len(conds) {
		return false
	}
	referring := func(col scalar.ColID) scalar.ColID {
		if k := slices.Index(key, col); k >= 0 {
			return from[k]
		}
		return col
	}
	restated := renamed(*order, referring)
	if restated[:keep].Cols().Intersects(own) {
		return false
	}
	// A filter that was inferred from the referring side drops no row that is looked up.
	_, known, _ := implement.TableOf(p.Inputs[p.Owner(from[0])])
	for _, cond := range filter {
		referringRef := func(ref *scalar.Expr) *scalar.Expr { return p.b.Columns.Ref(referring(ref.Col())) }
		moved := cond.Substitute(own, referringRef)
		if !cond.Op().IsComparison() && cond.Op() != scalar.OpIn ||
			logical.TellsApart(cond, own) && cond.Arg(0).Col() == 0 ||
			!slices.ContainsFunc(known, moved.Equal) {
			return false
		}
	}
	*order = restated
	return true
}

// coreGroup returns the group of what has not been peeled.
func (p *peeling) coreGroup() *group.Group {
	g := p.b.Join(p.Region, p.core)
	if len(p.keys) == 0 {
		return g
	}
	return p.b.Add(logical.Project{Pass: g.Props.Cols, Items: p.keys}, g)
}

// restore puts the peeled joins back on top of g.
func (p *peeling) restore(g *group.Group) *group.Group {
	return p.b.JoinTo(g, p.Region, p.core, p.All().Minus(p.core))
}

// sides splits the region into parts with no condition between them.
func (p *peeling) sides() (sides []joinorder.Set) {
	link := func(inputs joinorder.Set) {
		sides = slices.DeleteFunc(sides, func(side joinorder.Set) bool {
			linked := side.Intersects(inputs)
			if linked {
				inputs = inputs.Union(side)
			}
			return linked
		})
		if !inputs.Empty() {
			sides = append(sides, inputs)
		}
	}
	for i := range p.Inputs {
		if edge := p.Edge(i); edge != nil && p.Needs(i).Empty() {
			link(edge.Left.With(i))
		} else {
			link(p.Needs(i).With(i))
		}
	}
	for class := range p.Classes.Len() {
		link(p.Equated(class))
	}
	for _, cond := range p.Conds {
		link(cond.Needs)
	}
	slices.SortFunc(sides, func(a, b joinorder.Set) int { return a.First() - b.First() })
	return sides
}
