package frontend

import (
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

const (
	seriesName = "generate_series"
	unnestName = "unnest"
)

// tableFunction binds a call in FROM: generate_series, unnest, or a scalar function, which gives one row.
func (b *binder) tableFunction(s *scope, f *ast.RangeFunction) *logical.Node {
	n := f.Functions[0].GetList().Items[0]
	if len(f.Functions) > 1 || f.Coldeflist != nil {
		unsupported(b.here(), "ROWS FROM or a column definition list")
	}
	it := &item{name: outputName(n)}
	name := it.name
	if f.Alias != nil {
		name = f.Alias.Aliasname
	}
	var r relation
	var step *scalar.Expr
	call, called := n.GetFuncCall(), ""
	if call != nil {
		called = b.functionName(writtenName(call.Funcname))
	}
	if called == unnestName || called == seriesName {
		if _, own, _ := b.kindOf(writtenName(call.Funcname), nil, len(call.Args)); own {
			unsupported(b.pos(call.Location), "the database's own "+called)
		}
	}
	switch called {
	case unnestName:
		r = b.unnested(s, call, name, f.Ordinality)
	case seriesName:
		series := b.series(call, b.exprs(s, call.Args), name)
		r = relation{node: logical.New(series), outputs: []logical.Output{{Name: name, Col: series.Col}}}
		step = series.Step
	default:
		e := b.typed(b.expr(s, n))
		if b.resolver != nil && isOpaque(e) {
			unsupported(b.here(), "in FROM, a function that may return a row")
		}
		r = b.valuesOf([]string{name}, []scalar.Type{e.Type()}, [][]*scalar.Expr{{e}})
	}
	if f.Ordinality && called != unnestName {
		b.addOrdinality(&r, step)
	}
	it.outputs = r.outputs
	b.addItem(s, it, f.Alias)
	return r.node
}

// elementRows returns a row for each element of the array in a call of unnest, and their type.
func (b *binder) elementRows(s *scope, call *ast.FuncCall) ([][]*scalar.Expr, scalar.Type) {
	pos := b.pos(call.Location)
	if len(call.Args) != 1 {
		unsupported(pos, "unnest of other than one array")
	}
	var rows [][]*scalar.Expr
	for _, e := range b.arrayElements(s, call.Args[0]) {
		rows = append(rows, []*scalar.Expr{e})
	}
	if rows == nil {
		unsupported(pos, "unnest of an empty array")
	}
	t, err := b.unifyColumn(rows, 0)
	check(pos, err)
	return rows, t
}

func (b *binder) unnested(s *scope, call *ast.FuncCall, name string, numbered bool) relation {
	rows, t := b.elementRows(s, call)
	if !numbered {
		return b.valuesOf([]string{name}, []scalar.Type{t}, rows)
	}
	for i := range rows {
		rows[i] = append(rows[i], scalar.Const(scalar.IntValue(int64(i+1)), scalar.BigInt))
	}
	return b.valuesOf([]string{name, "ordinality"}, []scalar.Type{t, scalar.BigInt}, rows)
}

// addOrdinality numbers the rows of a series in the direction of its step. Without a step there is one row.
func (b *binder) addOrdinality(r *relation, step *scalar.Expr) {
	key := logical.Asc(r.outputs[0].Col)
	if step != nil {
		value, err := scalar.Eval(step, nil)
		if err != nil {
			unsupported(b.here(), "WITH ORDINALITY over a step that is not constant")
		}
		if zero, err := scalar.Parse("0", step.Type()); err == nil && !value.IsNull() && value.Compare(zero) < 0 {
			key = key.Reverse()
		}
	}
	number := logical.Call{Col: b.columns.New("ordinality", scalar.BigInt), Func: scalar.Builtin("row_number")}
	calls := []logical.WindowCall{{Call: number, Frame: logical.DefaultFrame}}
	r.node = logical.New(logical.Window{Order: logical.Ordering{key}, Calls: calls}, r.node)
	r.outputs = append(r.outputs, logical.Output{Name: "ordinality", Col: number.Col})
}

func (b *binder) series(call *ast.FuncCall, args []*scalar.Expr, name string) logical.Series {
	pos := b.pos(call.Location)
	if len(args) != 2 && len(args) != 3 || call.AggDistinct || call.AggOrder != nil || call.FuncVariadic {
		fail(pos, "generate_series takes a start, a stop and an optional step")
	}
	t, err := scalar.CommonType(args[0].Type(), args[1].Type())
	check(pos, err)
	stepType := scalar.Interval
	t = t.Base()
	switch {
	case len(args) == 3 &&
		(t == scalar.Date || args[0].Type() == scalar.Unknown && args[2].Type() == scalar.Interval && t == scalar.Text):
		t = scalar.TimestampTZ
	case (t.Kind == scalar.KindTimestamp || t == scalar.TimestampTZ) && len(args) == 3:
	case t.IsInteger() || t == scalar.Decimal || t == scalar.Text && args[0].Type() == scalar.Unknown:
		args = append(args, scalar.Literal(scalar.IntValue(1)))
		t, err = scalar.CommonType(args[0].Type(), args[1].Type(), args[2].Type(), scalar.Int)
		check(pos, err)
		t, stepType = t.Base(), t.Base()
	default:
		fail(pos, "generate_series takes integers, decimals, or timestamps and an interval, not %s", t)
	}
	return logical.Series{
		Col: b.columns.New(name, t), Start: b.coerce(args[0], t), Stop: b.coerce(args[1], t),
		Step: b.coerce(args[2], stepType),
	}
}

// selectedSeries binds generate_series or unnest in a select list, where it repeats each row.
func (b *binder) selectedSeries(s *scope, call *ast.FuncCall, name string) *scalar.Expr {
	pos := b.pos(call.Location)
	if s.clause != inSelect {
		fail(pos, "set-returning functions are not allowed in %s", s.clause)
	}
	if len(s.guards) > 0 {
		fail(pos, "set-returning functions are not allowed in CASE or COALESCE")
	}
	if name == seriesName {
		return b.repeatRows(s, b.series(call, b.finishAll(s, b.exprs(s, call.Args)), name), pos)
	}
	rows, t := b.elementRows(s, call)
	at := b.repeatRows(s, b.series(call, []*scalar.Expr{integer(1), integer(int64(len(rows)))}, name), pos)
	var arms []*scalar.Expr
	for i, row := range rows {
		arms = append(arms, scalar.Eq(at, integer(int64(i+1))), row[0])
	}
	return scalar.New(scalar.OpCase, t, append(arms, null(t))...)
}

func (b *binder) repeatRows(s *scope, series logical.Series, pos int) *scalar.Expr {
	if s.series != nil {
		unsupported(pos, "a second set-returning function in a select list")
	}
	s.series = &series
	return b.columns.Ref(series.Col)
}
