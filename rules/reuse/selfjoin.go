package reuse

import (
	"cmp"
	"slices"

	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// A selfJoin is a join of a table or CTE to something made of a second read of it. It becomes one read, and mostly a
// window that finds each row's only possible partner.
type selfJoin struct {
	b    *rules.Builder
	join rules.Match[logical.Join]
	// reads are the two, and first and second the conditions on each.
	reads         [2]*group.Group
	first, second []*scalar.Expr
	// merged is the first read with all that the second reads, and twin maps the columns of the second to it.
	merged logical.Operator
	twin   logical.Mapper

	window logical.Window
	// items define the partner's columns, and exists, over those and the window's, says that it is there.
	items  []logical.Item
	exists []*scalar.Expr
}

// newSelfJoin returns nil unless one input of a join and another group read the same relation, perhaps filtered.
func newSelfJoin(b *rules.Builder, join rules.Match[logical.Join], input int, other *group.Group) *selfJoin {
	// Hints name both reads, and their join.
	if join.Expr.Superseded || len(b.Query.Hints) > 0 || join.Group().Props.Traits.Has(scalar.Volatile) {
		return nil
	}
	firstRead, first := unfiltered(join.Input(input))
	secondRead, second := unfiltered(other)
	if len(firstRead.Exprs[0].Inputs) > 0 || len(secondRead.Exprs[0].Inputs) > 0 {
		return nil
	}
	twins := map[scalar.ColID]scalar.ColID{}
	merged := mergeReads(b.Columns, firstRead.Exprs[0].Op, secondRead.Exprs[0].Op, twins)
	if merged == nil {
		return nil
	}
	s := &selfJoin{b: b, join: join, reads: [2]*group.Group{firstRead, secondRead}, first: first, second: second}
	s.merged = merged
	s.twin.ColFunc = func(col scalar.ColID) scalar.ColID { return cmp.Or(twins[col], col) }
	s.twin.ExprFunc = func(e *scalar.Expr) *scalar.Expr {
		return e.Substitute(e.Cols(), func(ref *scalar.Expr) *scalar.Expr { return b.Columns.Ref(s.twin.Col(ref.Col())) })
	}
	return s
}

// keepsOrPads reports whether a join gives each row of one input its partners, or at most NULLs in their place.
func keepsOrPads(join logical.Join, input int) bool {
	return join.Kind == logical.InnerJoin || join.Kind == logical.LeftJoin && input == 0
}

func unfiltered(g *group.Group) (*group.Group, []*scalar.Expr) {
	if filter, ok := rules.First[logical.Filter](g); ok {
		return filter.Input(0), filter.Op.Conds
	}
	return g, nil
}

// mergeReads returns the first read with a twin for each column of the second, or nil if they read different things.
func mergeReads(columns *logical.Columns, first, second logical.Operator, twins map[scalar.ColID]scalar.ColID,
) logical.Operator {
	switch read := first.(type) {
	case logical.Scan:
		if again, ok := second.(logical.Scan); ok && again.Table == read.Table {
			read.Cols, read.Ordinals = addTwins(columns, twins, read.Cols, read.Ordinals, again.Cols, again.Ordinals)
			return read
		}
	case logical.Consumer:
		if again, ok := second.(logical.Consumer); ok && again.CTE.ID == read.CTE.ID &&
			read.Variant == logical.Full && again.Variant == logical.Full {
			read.Cols, read.From = addTwins(columns, twins, read.Cols, read.From, again.Cols, again.From)
			read.Read = columns.NewRead()
			return read
		}
	}
	return nil
}

// addTwins extends a read's columns, and their sources, by those of another read that it lacks.
func addTwins[Source comparable](columns *logical.Columns, twins map[scalar.ColID]scalar.ColID,
	cols []scalar.ColID, sources []Source, others []scalar.ColID, theirs []Source,
) ([]scalar.ColID, []Source) {
	cols, sources = slices.Clone(cols), slices.Clone(sources)
	for i, other := range others {
		if !slices.Contains(sources, theirs[i]) {
			col := *columns.Get(other)
			col.Read = columns.NewRead()
			cols, sources = append(cols, columns.Add(col, col.Type())), append(sources, theirs[i])
		}
		twins[other] = cols[slices.Index(sources, theirs[i])]
	}
	return cols, sources
}

// equated returns the columns of the second read that the join equates with their twins.
func (s *selfJoin) equated() (cols scalar.ColSet) {
	for _, cond := range s.join.Op.Conds {
		switch a, b, ok := cond.EquatedCols(); {
		case ok && a != b && s.twin.Col(a) == b:
			cols = cols.With(a)
		case ok && a != b && s.twin.Col(b) == a:
			cols = cols.With(b)
		}
	}
	return cols
}

// compute adds a call to the window, and returns its result.
func (s *selfJoin) compute(call logical.Call) *scalar.Expr {
	call.Col = s.b.Columns.New(call.Func.Name, call.Func.Result)
	s.window.Calls = append(s.window.Calls, logical.WindowCall{Call: call, Frame: logical.DefaultFrame})
	return s.b.Columns.Ref(call.Col)
}

// yield tests the join's conditions on each row and its partner.
func (s *selfJoin) yield() {
	rows := filter(logical.New(s.window, logical.New(s.merged)), s.first)
	if s.join.Op.Kind == logical.InnerJoin {
		// Only a row that has a partner may meet the conditions of the join.
		s.b.YieldGroup(s.b.AddTree(filter(filter(extend(rows, s.items), s.exists), s.join.Op.Conds)))
		return
	}
	partner := block{items: s.items}
	matched := partner.inlined(scalar.And(slices.Concat(s.exists, s.join.Op.Conds)...))
	padded := scalar.Map(s.items, func(item logical.Item) logical.Item {
		t := item.Expr.Type()
		item.Expr = scalar.New(scalar.OpCase, t, matched, item.Expr, scalar.Const(scalar.Null, t))
		return item
	})
	s.b.YieldGroup(s.b.AddTree(extend(rows, padded)))
}
