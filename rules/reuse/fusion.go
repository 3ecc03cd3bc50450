package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/rules/internal/partial"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

// A fusion is one aggregate that serves several twins.
type fusion struct {
	columns *logical.Columns
	// keys and calls are over the columns of the cover.
	keys       []logical.Item
	calls      []logical.Call
	readings   []reading
	definition *logical.Node
}

// A style is where the conditions go that the twins do not share.
type style bool

const (
	byFilters style = false
	byKeys    style = true
)

// A reading is how a twin gets its rows from those of a fusion.
type reading struct {
	twin
	// cols[i] is the twin's name for the fusion's column from[i].
	cols, from []scalar.ColID
	// conds, over the fusion's columns, pick the groups that have rows of the twin.
	conds []*scalar.Expr
	// merging is nil if the twin has all the keys.
	merging *partial.Phases
}

// maxColumns keeps a fusion narrower than the 1,664 columns that PostgreSQL allows a select list.
const maxColumns = 1000

// newFusion returns nil if some twin cannot be served.
func newFusion(b *rules.Builder, c *cover, twins []twin, style style) *fusion {
	f := &fusion{columns: b.Columns}
	shares := make([]*share, len(twins))
	for i, t := range twins {
		shares[i] = t.share
		for _, key := range t.keys(b.Columns) {
			f.key(key)
		}
	}
	rows, left := c.narrowed(shares)
	if style == byKeys && !f.addKeys(b, c, scalar.ColsOf(slices.Concat(left...)...)) {
		return nil
	}
	for i, t := range twins {
		if !f.add(t, left[i], style) || len(f.keys)+len(f.calls) > maxColumns {
			return nil
		}
	}
	rows.tables = slices.Clone(c.tables)
	for _, t := range rows.tables {
		if cond := anyOf(t, left); cond != nil && t.kind == logical.InnerJoin && isSelective(b, t, cond) {
			rows.conds = append(rows.conds, cond)
		}
	}
	agg := logical.Aggregate{Calls: f.calls}
	var computed []logical.Item
	for _, key := range f.keys {
		agg.Keys = agg.Keys.With(key.Col)
		if key.Expr.Col() == 0 {
			computed = append(computed, key)
		}
	}
	tree := logical.New(agg, extend(rows.tree(), computed))
	f.definition = normalize.Subtree(b.Context, tree, tree.Props().Cols)
	return f
}

// isSelective reports whether a condition that is only implied saves more than it costs.
func isSelective(b *rules.Builder, t table, cond *scalar.Expr) bool {
	scan := b.Add(t.Scan)
	return implement.FilteredRows(b.Context, scan, []*scalar.Expr{cond}) < scan.Rows()/2
}

// key returns the fusion's column for a key, which it adds if it is new.
func (f *fusion) key(e *scalar.Expr) scalar.ColID {
	if i := slices.IndexFunc(f.keys, func(key logical.Item) bool { return key.Expr.Equal(e) }); i >= 0 {
		return f.keys[i].Col
	}
	col := e.Col()
	if col == 0 {
		col = f.columns.New("key", e.Type())
	}
	f.keys = append(f.keys, logical.Item{Col: col, Expr: e})
	return col
}

// addKeys groups by some more columns, unless those of one table alone would leave about as many groups as rows.
func (f *fusion) addKeys(b *rules.Builder, c *cover, cols scalar.ColSet) bool {
	for col := range cols.All() {
		f.key(f.columns.Ref(col))
	}
	largest, most := 0.0, 0.0
	for _, t := range c.tables {
		table := b.Add(t.Scan)
		largest, most = max(largest, table.Rows()), max(most, table.Estimate().Distinct(cols))
	}
	// The one row of an aggregate without keys is no group that a condition may drop.
	return len(f.keys) > 0 && (b.Exhaustive || 2*most < largest)
}

// add gives the fusion the calls that a twin needs, on the rows that pass its own conditions, if it can.
func (f *fusion) add(t twin, own []*scalar.Expr, style style) bool {
	agg, r := t.Op.(logical.Aggregate), reading{twin: t}
	for i, key := range t.keys(f.columns) {
		// A key is computed for the other twins' rows too, and one of theirs may stand for the group.
		if len(own) > 0 && (key.Traits().Has(scalar.Fallible) || !key.Type().EqualMeansSame()) {
			return false
		}
		r.cols, r.from = append(r.cols, agg.Keys.Slice()[i]), append(r.from, f.key(key))
	}
	calls := logical.Aggregate{Calls: agg.Calls}.Remap(logical.Mapper{ExprFunc: t.restate}).(logical.Aggregate).Calls
	if style == byKeys {
		fails := func(c logical.Call) bool {
			return (scalar.TraitsOf(c.Args...) | scalar.TraitsOf(c.Filter)).Has(scalar.Fallible)
		}
		tellsApart := func(cond *scalar.Expr) bool { return logical.TellsApart(cond, cond.Cols()) }
		if len(own) > 0 && slices.ContainsFunc(calls, fails) || slices.ContainsFunc(own, tellsApart) {
			return false
		}
		r.conds, own = own, nil
	}
	for i, call := range calls {
		calls[i].Filter, calls[i].Enough = conjunction(own, call.Filter), 0
	}
	if len(own) > 0 && !agg.Keys.Empty() {
		rows := partial.Define(f.columns, &f.calls, "rows_", partial.CountRows(conjunction(own, nil)))
		r.conds = []*scalar.Expr{scalar.Compare(scalar.OpGt, rows, logical.Rows(0).Expr())}
	}
	switch {
	case scalar.Cols(r.from...).Len() == len(f.keys):
		for _, call := range calls {
			r.cols, r.from = append(r.cols, call.Col), append(r.from, partial.Define(f.columns, &f.calls, "", call).Col())
		}
	case partial.Splittable(calls...):
		phases := partial.Split(f.columns, calls, f.calls...)
		f.calls, r.merging = phases.Partial, &phases
	default:
		return false
	}
	f.readings = append(f.readings, r)
	return true
}

// conjunction returns the AND of conds and then last, which may be nil, or nil if there is nothing.
func conjunction(conds []*scalar.Expr, last *scalar.Expr) *scalar.Expr {
	if len(conds) == 0 {
		return last
	}
	if last != nil {
		conds = append(slices.Clip(conds), last)
	}
	return scalar.And(conds...)
}

// saving returns by how much the twins cost more than computing the fusion, and reading it once for each.
func (f *fusion) saving(b *rules.Builder) float64 {
	costOf := func(n *logical.Node) float64 { return b.Cost(rules.Drain(b.AddTree(n), physical.Required{})) }
	rows, saving := b.AddTree(f.definition).Flow(), -costOf(f.definition)
	for _, r := range f.readings {
		reading := b.Price(physical.CTEConsumer{}, rows)
		if r.merging != nil {
			reading += b.Price(physical.HashAggregate{}, b.AddTree(r.Node).Flow(), rows)
		}
		saving += costOf(r.Node) - reading/float64(b.Workers)
	}
	return saving
}

// enter returns a new CTE of the fusion, and notes what reads it in place of each twin.
func (f *fusion) enter(c *rules.Context, readers map[*logical.Node]*logical.Node) *logical.CTE {
	cte := c.Columns.NewCTE("fused", f.definition)
	cte.Materialization = logical.Materialized
	for _, r := range f.readings {
		readers[r.Node] = r.of(c.Columns, cte)
		c.AddTree(readers[r.Node]).SetRows(c.AddTree(r.Node).Rows())
	}
	return cte
}

// of returns the twin's rows as they are read from the CTE.
func (r reading) of(columns *logical.Columns, cte *logical.CTE) *logical.Node {
	read := logical.Consumer{CTE: cte, Read: columns.NewRead(), Cols: slices.Clone(r.cols), From: slices.Clone(r.from)}
	column := func(stored *scalar.Expr) *scalar.Expr {
		if !slices.Contains(read.From, stored.Col()) {
			read.Cols, read.From = append(read.Cols, columns.Like(stored.Col())), append(read.From, stored.Col())
		}
		return columns.Ref(read.Cols[slices.Index(read.From, stored.Col())])
	}
	own := func(e *scalar.Expr) *scalar.Expr { return e.Substitute(e.Cols(), column) }
	conds := scalar.Map(r.conds, own)
	if r.merging == nil {
		return filter(logical.New(read), conds)
	}
	merge := logical.Aggregate{Calls: r.merging.Merge}.Remap(logical.Mapper{ExprFunc: own}).(logical.Aggregate)
	merge.Keys = scalar.Cols(r.cols...)
	return extend(logical.New(merge, filter(logical.New(read), conds)), r.merging.Finish)
}
