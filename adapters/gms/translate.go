package gms

import (
	"slices"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// translator turns one of the engine's bound queries into a logical one.
type translator struct {
	ctx      *sql.Context
	planner  *Planner
	analyzer *analyzer.Analyzer
	flags    *sql.QueryFlags

	columns *logical.Columns
	types   typeMap
	tables  []*table
	ctes    ctes
	hints   []hint.Hint
}

func newTranslator(ctx *sql.Context, p *Planner, a *analyzer.Analyzer, flags *sql.QueryFlags) *translator {
	// The engine's rules set flags, which must not outlast a refusal.
	own := &sql.QueryFlags{Flags: flags.Flags.Copy()}
	return &translator{ctx: ctx, planner: p, analyzer: a, flags: own, columns: &logical.Columns{}, types: typeMap{}}
}

func (t *translator) query(n sql.Node) *logical.Query {
	if t.flags.IsSet(sql.QFlagRelSubquery) {
		t.ctes.countReads(n)
	}
	r := t.block(n, nil)
	dropLooseForeignKeys(t.tables)
	q := &logical.Query{Root: t.ctes.around(r.node), Columns: t.columns, Order: r.order, Hints: t.hints}
	for _, f := range r.fields {
		q.Output = append(q.Output, logical.Output{Name: t.columns.Get(f.col).Name, Col: f.col})
	}
	return q
}

// block translates a whole SELECT.
func (t *translator) block(n sql.Node, outer *scope) relation {
	return t.relation(t.check(t.planner.checks.late, n), outer)
}

func (t *translator) relation(n sql.Node, outer *scope) relation {
	var r relation
	switch n := n.(type) {
	case *plan.ResolvedTable:
		r = t.stored(n, n.Name())
	case *plan.TableAlias:
		r = t.aliased(n, outer)
	case *plan.EmptyTable:
		cols := t.newColumns(n.Schema(t.ctx))
		r = relation{node: logical.New(logical.Values{Cols: cols}), fields: numbered(cols, sql.ColSet{})}
	case *plan.SubqueryAlias:
		r = t.derived(n, outer)
	case *plan.Filter:
		r = t.filter(n.Expression, n.Child, outer)
	case *plan.Having:
		r = t.filter(n.Cond, n.Child, outer)
	case *plan.Project:
		r = t.project(n, outer)
	case *plan.Sort:
		r = t.sorted(t.relation(n.Child, outer), n.SortConditions, outer)
	case *plan.Limit:
		r = t.limit(n, outer)
	case *plan.JoinNode:
		r = t.join(n, outer)
	case *plan.GroupBy:
		r = t.groupBy(n, outer)
	case *plan.Distinct:
		r = t.distinct(t.relation(n.Child, outer))
	case *plan.Window:
		r = t.window(n, outer)
	case *plan.SetOp:
		r = t.setOp(n, outer)
	case *plan.RecursiveCte:
		r = t.recursive(n, outer)
	case *plan.RecursiveTable:
		r = t.workTable(n)
	default:
		r = t.foreign(n)
	}
	r.from = n
	if named, ok := n.(sql.Nameable); ok {
		r.names = []name{nameOf(named)}
	}
	return r
}

func (t *translator) newColumns(schema sql.Schema) []scalar.ColID {
	cols := make([]scalar.ColID, len(schema))
	for i, col := range schema {
		cols[i] = t.columns.New(col.Name, t.types.weir(col.Type))
	}
	return cols
}

func (t *translator) stored(n *plan.ResolvedTable, alias string) relation {
	if plan.IsDualTable(n.Table) {
		cols := t.newColumns(n.Schema(t.ctx))
		null := scalar.Const(scalar.Null, t.columns.Get(cols[0]).Type())
		row := logical.Values{Cols: cols, Rows: [][]*scalar.Expr{{null}}}
		return relation{node: logical.New(row), fields: numbered(cols, sql.ColSet{})}
	}
	return t.scan(t.table(n), alias, n.Columns())
}

func (t *translator) scan(from *table, alias string, ids sql.ColSet) relation {
	read := t.columns.ReadTable(&from.Table, strings.ToLower(alias))
	cols := make([]scalar.ColID, len(from.Columns))
	for i := range cols {
		cols[i] = read.Col(i)
	}
	return relation{node: read.Node, fields: numbered(cols, ids)}
}

func (t *translator) aliased(n *plan.TableAlias, outer *scope) relation {
	if stored, ok := n.Child.(*plan.ResolvedTable); ok {
		return t.stored(stored, n.Name())
	}
	r := t.relation(n.Child, outer)
	if _, ok := n.Child.(sql.TableFunction); ok {
		r.fields = numbered(r.cols(), n.Columns())
	}
	return r
}

// foreign makes a table of a source of rows that needs no planning, such as VALUES or a table function.
func (t *translator) foreign(n sql.Node) relation {
	var ids sql.ColSet
	rows := float64(unknownRows)
	switch n := n.(type) {
	case *plan.ValueDerivedTable:
		ids, rows = n.Columns(), float64(len(n.ExpressionTuples))
	case *plan.JSONTable:
		ids = n.Columns()
	case *plan.TableCountLookup:
		ids, rows = sql.NewColSet(n.Id()), 1
	case sql.TableFunction:
	default:
		refuse("the node %T", n)
	}
	varies := func(_ *sql.Context, e sql.Expression) bool { return isHole(e) || traitsOf(e).Has(scalar.Volatile) }
	if computed, ok := n.(sql.Expressioner); ok {
		for _, e := range computed.Expressions() {
			if e != nil && transform.InspectExpr(t.ctx, e, varies) {
				refuse("a table function or VALUES whose arguments vary")
			}
		}
	}
	if len(n.Children()) > 0 {
		refuse("a table function with an input")
	}
	made := describeRows(catalog.Name{Name: "rows"}, n.Schema(t.ctx), t.types)
	made.node, made.stats.Rows = n, rows
	return t.scan(t.register(made), "", ids)
}

func (t *translator) filter(cond sql.Expression, input sql.Node, outer *scope) relation {
	r := t.relation(input, outer)
	conds := scalar.AppendConjuncts(nil, t.condition(cond, &scope{r, outer}))
	if slices.ContainsFunc(expression.SplitConjunction(t.ctx, cond), t.differsFromSubquery) {
		refuse("<> with a subquery that may be empty")
	}
	return r.then(logical.Filter{Conds: conds})
}

// differsFromSubquery spots x <> (SELECT ...) and its like, which the engine plans as anti joins. If the subquery is
// empty, the engine keeps a row that SQL would drop.
func (t *translator) differsFromSubquery(cond sql.Expression) bool {
	not, ok := cond.(*expression.Not)
	if !ok {
		return false
	}
	comparison, ok := not.Child.(expression.Comparer)
	if !ok {
		return false
	}
	subquery, ok := comparison.Right().(*plan.Subquery)
	return ok && subquery.Correlated().Empty() && t.subquery(subquery, nil).node.Props().Facts().MinRows == 0
}

// extension adds computed columns to a relation. It drops none: Weir prunes them.
type extension struct {
	t     *translator
	in    *scope
	items []logical.Item
}

func (t *translator) extend(r relation, outer *scope) *extension {
	return &extension{t: t, in: &scope{r, outer}}
}

// column returns a column of the extended relation that holds e.
func (x *extension) column(e sql.Expression) scalar.ColID {
	name := "value"
	if alias, ok := e.(*expression.Alias); ok {
		name = alias.Name()
	}
	return x.holding(name, x.t.value(e, x.in))
}

func (x *extension) holding(name string, value *scalar.Expr) scalar.ColID {
	if x.in.node.Props().Cols.Has(value.Col()) {
		return value.Col()
	}
	item := logical.Item{Col: x.t.columns.New(name, value.Type()), Expr: value}
	x.items = append(x.items, item)
	return item.Col
}

// ordering returns the keys of a sort. MySQL's NULL is less than any value.
func (x *extension) ordering(conditions sql.SortConditions) logical.Ordering {
	var order logical.Ordering
	for _, c := range conditions {
		if c.NullOrdering != sql.NullsFirst {
			refuse("an order of NULLs other than MySQL's")
		}
		desc := c.Order == sql.Descending
		order = append(order, logical.SortKey{Col: x.column(c.Expr), Desc: desc, NullsFirst: !desc})
	}
	return order
}

func (x *extension) done() relation {
	if len(x.items) == 0 {
		return x.in.relation
	}
	return x.in.then(logical.Project{Pass: x.in.node.Props().Cols, Items: x.items})
}

func (t *translator) project(n *plan.Project, outer *scope) relation {
	x := t.extend(t.relation(n.Child, outer), outer)
	fields := make([]field, len(n.Projections))
	for i, e := range n.Projections {
		fields[i] = field{idOf(e), x.column(e)}
	}
	r := x.done()
	r.fields = fields
	return r
}

// sorted adds no operator: in Weir, an order belongs to the limit or the query that needs it.
func (t *translator) sorted(r relation, conditions sql.SortConditions, outer *scope) relation {
	x := t.extend(r, outer)
	order := x.ordering(conditions)
	r = x.done()
	r.order = order
	return r
}

func (t *translator) limit(n *plan.Limit, outer *scope) relation {
	if n.CalcFoundRows {
		refuse("SQL_CALC_FOUND_ROWS")
	}
	if offset, ok := n.Child.(*plan.Offset); ok {
		return limited(t.relation(offset.Child, outer), n.Limit, offset.Offset)
	}
	return limited(t.relation(n.Child, outer), n.Limit, nil)
}

func limited(r relation, count, offset sql.Expression) relation {
	if count == nil && offset == nil {
		return r
	}
	return r.then(logical.Limit{Count: countOf(count), Offset: countOf(offset), Order: r.order})
}

func countOf(e sql.Expression) logical.Count {
	if e == nil {
		return logical.Count{}
	}
	if literal, ok := e.(*expression.Literal); ok {
		if n, ok := literal.Value().(int64); ok && n >= 0 {
			return logical.Rows(n)
		}
	}
	refuse("a limit that is not a number")
	return logical.Count{}
}

func (t *translator) join(n *plan.JoinNode, outer *scope) relation {
	t.hints = append(t.hints, hintsOf(n)...)
	var op logical.Join
	switch n.Op {
	case plan.JoinTypeInner, plan.JoinTypeCross, plan.JoinTypeLateralInner, plan.JoinTypeLateralCross:
	case plan.JoinTypeLeftOuter, plan.JoinTypeLateralLeft:
		op.Kind = logical.LeftJoin
	case plan.JoinTypeFullOuter:
		op.Kind = logical.FullJoin
	default:
		refuse("the join %s", n.Op)
	}
	left := t.relation(n.Left(), outer)
	seen := outer
	if n.Op.IsLateral() {
		seen = &scope{left, outer}
	}
	right := t.relation(n.Right(), seen)
	for _, name := range right.names {
		if slices.ContainsFunc(left.names, name.clashes) {
			refuse("a fault in the query")
		}
	}
	r := relation{fields: slices.Concat(left.fields, right.fields), from: n}
	r.names = slices.Concat(left.names, right.names)
	if n.Filter != nil {
		op.Conds = scalar.AppendConjuncts(nil, t.condition(n.Filter, &scope{r, outer}))
	}
	if n.Op.IsLateral() {
		r.node = logical.New(logical.Apply{Join: op}, left.node, right.node)
	} else {
		r.node = logical.New(op, left.node, right.node)
	}
	return r
}
