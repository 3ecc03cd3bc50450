package frontend

import (
	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

const seriesName = "generate_series"

// tableFunction binds a call in FROM: generate_series, or a scalar function, which gives one row.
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
	if call := n.GetFuncCall(); call != nil && dottedName(call.Funcname).String() == seriesName {
		series := b.series(call, b.exprs(s, call.Args), name)
		r, step = relation{node: logical.New(series), outputs: []logical.Output{{Name: name, Col: series.Col}}}, series.Step
	} else {
		e := b.typed(b.expr(s, n))
		r = b.valuesOf([]string{name}, []scalar.Type{e.Type()}, [][]*scalar.Expr{{e}})
	}
	if f.Ordinality {
		b.addOrdinality(&r, step)
	}
	it.outputs = r.outputs
	b.addItem(s, it, f.Alias)
	return r.node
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
	switch t = t.Base(); {
	case t == scalar.Date && len(args) == 3:
		t = scalar.TimestampTZ
	case (t == scalar.Timestamp || t == scalar.TimestampTZ) && len(args) == 3:
	case t.IsInteger() || t == scalar.Decimal || t == scalar.Text && args[0].Type() == scalar.Unknown:
		args = append(args, scalar.Literal(scalar.IntValue(1)))
		t, err = scalar.CommonType(args[0].Type(), args[1].Type(), args[2].Type(), scalar.Int)
		check(pos, err)
		t, stepType = t.Base(), t.Base()
	default:
		fail(pos, "generate_series takes integers, decimals, or timestamps and an interval, not %s", t)
	}
	return logical.Series{Col: b.columns.New(name, t), Start: b.coerce(args[0], t), Stop: b.coerce(args[1], t), Step: b.coerce(args[2], stepType)}
}

// selectedSeries binds generate_series in a select list, where it repeats each row.
func (b *binder) selectedSeries(s *scope, call *ast.FuncCall) *scalar.Expr {
	pos := b.pos(call.Location)
	if s.clause != inSelect {
		fail(pos, "set-returning functions are not allowed in %s", s.clause)
	}
	series := b.series(call, b.finishAll(s, b.exprs(s, call.Args)), seriesName)
	if s.series != nil {
		unsupported(pos, "a second set-returning function in a select list")
	}
	s.series = &series
	return b.columns.Ref(series.Col)
}
