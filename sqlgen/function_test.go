//go:build cgo && unix

package sqlgen_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

const functionNames = `+ - * / % ^ & | # ~ >> << || !~ ~* !~* ~~ ~~* abs acos age ascii asin atan atan2 bit_length btrim cbrt ceil ceiling
	char_length chr concat concat_ws cos cot date date_part date_trunc degrees div exp extract floor gcd greatest initcap least left length
	limit_need ln log log10 lower lpad ltrim make_date md5 mod nullif octet_length overlay position power radians regexp_like repeat
	replace reverse right round rpad rtrim sign sin single_row split_part sqrt starts_with strpos substr substring translate trim trunc upper
	width_bucket`

var samples = map[scalar.Type][]string{
	scalar.Bool: {"t", "f"}, scalar.SmallInt: {"-7", "2"}, scalar.Int: {"-7", "-1", "0", "1", "2", "3"}, scalar.BigInt: {"-7", "1", "2"},
	scalar.Decimal: {"-2.5", "0.3", "0.1", "7", "1.005"}, scalar.Real: {"1.5", "-2.5"}, scalar.Double: {"2.5", "-0.5", "3", "3.5"},
	scalar.Text: {"", "a", "H€llo, it's a", " a_ ", `a\_`, "a%", "l"}, scalar.Date: {"2024-01-31", "1969-12-28"}, scalar.Time: {"01:02:03.5"},
	scalar.Timestamp: {"2024-02-29 01:02:03.5", "1999-12-31 00:00:00"}, scalar.TimestampTZ: {"2024-02-29 23:02:03+02"},
	scalar.Interval: {"1 month", "3 days", "-90 minutes"},
}

func sample(r *rand.Rand, t scalar.Type) *scalar.Expr {
	if r.IntN(12) == 0 {
		return scalar.Const(scalar.Null, t)
	}
	v, _ := scalar.Parse(samples[t][r.IntN(len(samples[t]))], t)
	return scalar.Const(v, t)
}

// expressions returns calls of every overload, and every cast, on sample values.
func expressions(draws int) (all []*scalar.Expr) {
	r := rand.New(rand.NewPCG(1, 2))
	types := []scalar.Type{scalar.Bool, scalar.Int, scalar.Decimal, scalar.Text, scalar.Date, scalar.Double, scalar.Timestamp, scalar.Interval}
	fields := strings.Fields("year quarter month week day hour minute second dow doy epoch")
	add := func(e *scalar.Expr, err error) {
		if err == nil && !e.Traits().Has(scalar.Stable) {
			all = append(all, e)
		}
	}
	for name := range strings.FieldsSeq(functionNames) {
		for _, f := range scalar.Overloads(name) {
			for range draws {
				params, generic := f.Params, types[r.IntN(len(types))]
				if f.Variadic {
					params = append(params[:len(params):len(params)], params[len(params)-1])
				}
				args := make([]*scalar.Expr, len(params))
				for i, t := range params {
					if t == scalar.AnyType {
						t = generic
					}
					args[i] = sample(r, t)
				}
				if strings.HasPrefix(name, "date_") || name == "extract" {
					args[0] = scalar.Const(scalar.TextValue(fields[r.IntN(len(fields))]), scalar.Text)
				}
				add(scalar.Apply(name, args))
			}
		}
	}
	for _, format := range []string{`YYYY-MM-DD"T"HH24:MI:SS`, `YY/DDD 100% IYYY-IW`, `FMDay, FMMonth DD (Dy Mon) HH12 AM`, `YYYY-"Q"Q`, `Q`, `Month`, `DDth`, `SSSS`} {
		for range draws {
			add(scalar.Apply("to_char", []*scalar.Expr{sample(r, scalar.Timestamp), scalar.Literal(scalar.TextValue(format))}))
		}
	}
	for _, from := range types {
		for _, to := range append(types, scalar.Type{Kind: scalar.KindDecimal, Precision: 5, Scale: 2}, scalar.Type{Kind: scalar.KindText, Precision: 2},
			scalar.Type{Kind: scalar.KindText, Padded: true, Precision: 3}) {
			for range draws {
				add(scalar.Cast(sample(r, from), to))
			}
		}
	}
	return all
}

// planOf returns a plan that computes e and has not been simplified.
func planOf(e *scalar.Expr) *physical.Plan {
	columns := &logical.Columns{}
	col := columns.New("v", e.Type())
	values := physical.Values{Values: logical.Values{Cols: []scalar.ColID{col}, Rows: [][]*scalar.Expr{{e}}}}
	return &physical.Plan{Root: &physical.Node{Op: values, Cols: scalar.Cols(col)}, Columns: columns, Output: []logical.Output{{Name: "v", Col: col}}}
}

func nearly(want, got scalar.Value) bool {
	inexact := want.Kind() >= scalar.KindDecimal && want.Kind() <= scalar.KindDouble && !got.IsNull()
	tolerance := 1e-13
	if want.Kind() == scalar.KindReal {
		tolerance = 1e-6
	}
	return want.Compare(got) == 0 || inexact && math.Abs(want.Float()-got.Float()) <= tolerance*math.Abs(want.Float())
}

// checkFunctions demands of each expression that it has Weir's value on the engine, or is refused.
func checkFunctions(t *testing.T, db engine.Database, draws int) {
	ran, refused := 0, 0
	for _, e := range expressions(draws) {
		want, err := scalar.Eval(e, nil)
		if err != nil {
			continue
		}
		statement, err := sqlgen.Generate(planOf(e), db.Dialect())
		if errors.Is(err, sqlgen.ErrUnsupported) {
			refused++
			continue
		}
		require.NoError(t, err)
		ran++
		if rows, err := engine.Collect(db.Run(t.Context(), statement)); err != nil {
			t.Errorf("%s: %.150s", statement.Query, strings.ReplaceAll(fmt.Sprint(err), "\n", " "))
		} else if !nearly(want, rows[0][0]) {
			t.Errorf("%s gives %q, and %s is %q", statement.Query, rows[0][0], e, want)
		}
	}
	t.Logf("%d expressions ran and %d were refused", ran, refused)
	assert.Less(t, refused, ran/2)
}
