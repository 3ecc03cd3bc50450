package limit

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/group"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
)

// yield is how many rows a join must give for each row of the core, to be peeled.
type yield bool

const (
	exactlyOne yield = true
	atLeastOne yield = false
)

// peel removes every join that has the given yield, and that neither the rest nor the first keep keys of the order read.
// Sort keys that a removed table equates with the core's columns are restated on those.
func (l *joinList) peel(order *logical.Ordering, keep int, want yield) {
	for i := len(l.Inputs) - 1; i >= 0; i-- {
		held := logical.Project{Items: l.keys}.Reads()
		for _, semi := range l.semis {
			held = held.Union(semi.op.Reads())
		}
		if l.peelPreserving(i, held.Union((*order)[:keep].Cols()), want) || l.peelForeignKey(i, held, order, keep) {
			i = len(l.Inputs)
		}
	}
}

// peelPreserving removes an input that is a single row, or the right side of an input that keeps all its left rows.
func (l *joinList) peelPreserving(i int, held scalar.ColSet, want yield) bool {
	g := l.Inputs[i]
	held = held.Union(scalar.ColsOf(l.Conds...))
	if len(l.Inputs) > 1 && !g.Props.Cols.Intersects(held) && isOneRow(g) {
		l.Inputs = slices.Delete(l.Inputs, i, i+1)
		l.peeled = append(l.peeled, step{logical.Join{}, g})
		return true
	}
	e := g.Exprs[0]
	if g == l.top.Group {
		e = l.top
	}
	join, ok := writtenJoin(e)
	if !ok || g.Props.Cols.Minus(e.Inputs[0].Props.Cols).Intersects(held) {
		return false
	}
	right := e.Inputs[1]
	lookup := join.Kind == logical.MarkJoin || join.Kind == logical.LeftJoin && join.MatchesOnce(right.Props) ||
		join.Kind == logical.InnerJoin && len(join.Conds) == 0 && isOneRow(right)
	if !lookup && (want == exactlyOne || join.Kind != logical.LeftJoin) {
		return false
	}
	l.Inputs = slices.Delete(l.Inputs, i, i+1)
	l.add(e.Inputs[0].Exprs[0])
	l.peeled, l.onlyLookups = append(l.peeled, step{e.Op, right}), l.onlyLookups && lookup
	return true
}

func isOneRow(g *group.Group) bool {
	return g.Props.Facts().MinRows == 1 && g.Props.Facts().MaxRows == 1
}

// peelForeignKey removes a table that another input refers to by a foreign key with no NULL, if nothing else narrows it.
func (l *joinList) peelForeignKey(i int, held scalar.ColSet, order *logical.Ordering, keep int) bool {
	g := l.Inputs[i]
	scan, filter, ok := implement.TableOf(g)
	if !ok || scan.Op.Table.HidesRows() || g.Props.Cols.Intersects(held) {
		return false
	}
	ref, ok := l.reference(scan.Op, scalar.ColsOf(l.Conds...).Intersect(g.Props.Cols), g)
	if !ok {
		return false
	}
	restated := renamed(*order, ref.referring)
	if restated[:keep].Cols().Intersects(g.Props.Cols) {
		return false
	}
	// A filter that was inferred from the referring side drops no row that is looked up.
	for _, cond := range filter {
		_, known, _ := implement.TableOf(ref.from)
		if moved, ok := ref.restate(cond, g.Props.Cols, l.b.Columns); !ok || !slices.ContainsFunc(known, moved.Equal) {
			return false
		}
	}
	var conds []*scalar.Expr
	for _, cond := range l.Conds {
		moved, ok := ref.restate(cond, g.Props.Cols, l.b.Columns)
		if !ok {
			return false
		}
		if a, b, ok := moved.EquatedCols(); !ok || a != b || moved == cond {
			conds = append(conds, moved)
		}
	}
	var lookup logical.Join
	for k, key := range ref.key {
		lookup.Conds = append(lookup.Conds, scalar.Eq(l.b.Columns.Ref(ref.cols[k]), l.b.Columns.Ref(key)))
	}
	l.Inputs, l.Conds, *order = slices.Delete(l.Inputs, i, i+1), conds, restated
	l.peeled = append(l.peeled, step{lookup, g})
	return true
}

// reference is a foreign key that the conditions follow: cols, of the input from, equal key.
type reference struct {
	from      *group.Group
	cols, key []scalar.ColID
}

// reference finds a foreign key onto exactly the joined columns of a table.
func (l *joinList) reference(table logical.Scan, joined scalar.ColSet, own *group.Group) (reference, bool) {
	for col := range l.equalTo(joined.First()).Minus(own.Props.Cols).All() {
		origin := l.b.Columns.Get(col)
		from := slices.IndexFunc(l.Inputs, func(g *group.Group) bool { return g.Props.NotNull.Has(col) })
		if origin.Table == nil || from < 0 {
			continue
		}
		for _, fk := range origin.Table.ForeignKeys {
			if fk.References != table.Table.FullName() {
				continue
			}
			if ref, ok := l.follow(fk, origin.Read, l.Inputs[from], table); ok && scalar.Cols(ref.key...) == joined {
				return ref, true
			}
		}
	}
	return reference{}, false
}

// follow finds, for each column of the foreign key, the column of the given read that the conditions equate with it.
func (l *joinList) follow(fk catalog.ForeignKey, read logical.ID, from *group.Group, table logical.Scan) (reference, bool) {
	ref := reference{from: from}
	for k, name := range fk.Referenced {
		key := table.Col(table.Table.Ordinal(name))
		for col := range l.equalTo(key).Intersect(from.Props.NotNull).All() {
			if origin := l.b.Columns.Get(col); origin.Table != nil && origin.Read == read && int(origin.Ordinal) == fk.Columns[k] {
				ref.cols, ref.key = append(ref.cols, col), append(ref.key, key)
				break
			}
		}
	}
	return ref, len(ref.key) == len(fk.Columns)
}

// equalTo returns the columns that the conditions equate with col, directly or not.
func (l *joinList) equalTo(col scalar.ColID) scalar.ColSet {
	if col == 0 {
		return scalar.ColSet{}
	}
	class := scalar.Cols(col)
	for before := (scalar.ColSet{}); class != before; {
		before = class
		for _, cond := range l.Conds {
			if _, _, ok := cond.EquatedCols(); ok && cond.Cols().Intersects(class) {
				class = class.Union(cond.Cols())
			}
		}
	}
	return class
}

// referring maps a column of the key to the one that refers to it, and any other to itself.
func (r reference) referring(col scalar.ColID) scalar.ColID {
	if k := slices.Index(r.key, col); k >= 0 {
		return r.cols[k]
	}
	return col
}

// restate rewrites a condition without the table's columns, if it only compares the key. Other functions might tell
// equal values apart.
func (r reference) restate(cond *scalar.Expr, table scalar.ColSet, columns *logical.Columns) (*scalar.Expr, bool) {
	if !cond.Cols().Intersects(table) {
		return cond, true
	}
	moved := cond.MapArgs(func(arg *scalar.Expr) *scalar.Expr {
		if arg.Col() == 0 {
			return arg
		}
		return columns.Ref(r.referring(arg.Col()))
	})
	return moved, (cond.Op().IsComparison() || cond.Op() == scalar.OpIn) && !moved.Cols().Intersects(table)
}
