package ranges_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/scalar"
)

// row has the column and the parameter.
type row struct {
	col, param scalar.Value
	settings   *scalar.Settings
}

func (r row) Column(scalar.ColID) scalar.Value { return r.col }
func (r row) Param(int) (scalar.Value, error)  { return r.param, nil }
func (r row) Settings() *scalar.Settings       { return r.settings }

// moments lie at the ends of time and of periods, and around changes of clocks: Samoa skipped 30 December 2011, and
// Alaska had a day of October 1867 twice.
var moments = []string{
	"-infinity", "infinity", "4713-01-01 BC", "0001-01-01", "275760-09-10", "1867-10-18 12:00", "1867-10-19 00:00",
	"1867-10-19 12:00", "2011-12-29 23:00", "2011-12-30 12:00", "2011-12-31 00:00", "2011-12-31 23:59:59.999999",
	"2012-01-01 00:00", "2012-01-01 11:00", "2024-01-31 00:00", "2024-02-29 23:30", "2024-03-10 02:30",
	"2024-03-10 07:00", "2024-11-03 05:30", "2024-11-03 06:30",
}

func valuesOf(t scalar.Type) []scalar.Value {
	texts := moments
	if t.IsNumeric() {
		texts = []string{"-1", "0", "1", "2011", "2011.5", "2012", "2024", "9999", "1e10", "NaN", "Infinity"}
	}
	values := []scalar.Value{scalar.Null}
	for _, text := range texts {
		if v, err := scalar.Parse(text, t); err == nil {
			values = append(values, v)
		}
	}
	return values
}

// call applies a function to a text and an expression.
func call(t *testing.T, name, first string, e *scalar.Expr) *scalar.Expr {
	made, err := scalar.Apply(name, []*scalar.Expr{scalar.Literal(scalar.TextValue(first)), e})
	require.NoError(t, err)
	return made
}

// operands returns the functions of a column of each type that have a range.
func operands(t *testing.T) []*scalar.Expr {
	all := []*scalar.Expr{scalar.New(scalar.OpCast, scalar.Decimal, scalar.Column(1, scalar.Int))}
	types := []scalar.Type{scalar.Date, scalar.Timestamp, scalar.TimestampTZ}
	for _, from := range types {
		col := scalar.Column(1, from)
		for _, to := range types {
			if to != from {
				all = append(all, scalar.New(scalar.OpCast, to, col))
			}
		}
		for _, unit := range []string{"hour", "day", "week", "month", "quarter", "YEAR"} {
			all = append(all, call(t, "date_trunc", unit, col))
		}
		all = append(all, call(t, "extract", "year", col), call(t, "date_part", "year", col),
			scalar.New(scalar.OpCast, scalar.Date, call(t, "timezone", "UTC", col)))
	}
	return all
}

func TestARangeHasEveryRowThatPassesInEveryZone(t *testing.T) {
	for _, zone := range []string{"UTC", "America/New_York", "Pacific/Apia", "America/Juneau"} {
		settings, err := scalar.NewSettings(zone, "ISO", "postgres")
		require.NoError(t, err)
		for _, operand := range operands(t) {
			require.NotNil(t, ranges.Column(operand), format(operand))
			for _, op := range []scalar.Op{scalar.OpEq, scalar.OpLt, scalar.OpLe, scalar.OpGt, scalar.OpGe} {
				for _, v := range valuesOf(operand.Type()) {
					env := row{param: v, settings: settings}
					check(t, scalar.Compare(op, operand, scalar.Const(v, operand.Type())), env)
					check(t, scalar.Compare(op, operand, scalar.Param(1, operand.Type())), env)
				}
			}
		}
	}
}

func check(t *testing.T, cond *scalar.Expr, env row) {
	r, ok := ranges.Of(cond.Op(), cond.Arg(0), cond.Arg(1))
	if !ok {
		return
	}
	bounds := scalar.And(r.Conds()...)
	for _, env.col = range valuesOf(r.Col.Type()) {
		passes, err := scalar.Eval(cond, env)
		if err != nil {
			continue
		}
		within, err := scalar.Eval(bounds, env)
		if err != nil || passes.Bool() && !within.Bool() || r.Exact && passes.Bool() != within.Bool() {
			t.Fatalf("for x = %s and $1 = %s in %s, %s is %s, but %s is %s (%v)",
				env.col, env.param, env.settings.Zone(), format(cond), passes, format(bounds), within, err)
		}
	}
}

func format(e *scalar.Expr) string { return scalar.Format(e, func(scalar.ColID) string { return "x" }) }

func TestWhatDoesNotRiseWithItsColumnHasNoRange(t *testing.T) {
	at, zone := scalar.Column(1, scalar.Timestamp), scalar.Literal(scalar.TextValue("UTC"))
	own := &scalar.Func{Name: "timezone", Params: []scalar.Type{scalar.Text, scalar.Timestamp}, Result: scalar.Timestamp}
	rounded, _ := scalar.TypeNamed("timestamp", 0)
	for _, operand := range []*scalar.Expr{
		call(t, "extract", "month", at),
		call(t, "extract", "year", scalar.Column(1, scalar.Interval)),
		call(t, "timezone", "America/New_York", at),
		scalar.Call(own, zone, at),
		scalar.New(scalar.OpCast, rounded, at),
		scalar.New(scalar.OpCast, scalar.Text, at),
		scalar.New(scalar.OpCast, scalar.Text, scalar.Column(1, scalar.Int)),
		scalar.New(scalar.OpCast, scalar.Decimal, scalar.Column(1, scalar.Real)),
		scalar.New(scalar.OpCast, scalar.SmallInt, scalar.Column(1, scalar.Int)),
	} {
		assert.Nil(t, ranges.Column(operand), format(operand))
	}

	day := scalar.New(scalar.OpCast, scalar.Date, at)
	for _, op := range []scalar.Op{scalar.OpNe, scalar.OpNotDistinct} {
		_, ok := ranges.Of(op, day, scalar.Const(scalar.DateValue(0), scalar.Date))
		assert.False(t, ok, op)
	}
}
