package scalar_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/scalar"
)

func TestComparisonsKeepColumnsBare(t *testing.T) {
	col := func(typeName string) *scalar.Expr { return scalar.Column(1, typeOf(typeName)) }
	for want, operands := range map[string][2]*scalar.Expr{
		"@1 = @2":                   {col("smallint"), scalar.Column(2, scalar.BigInt)},
		"@1 = @3":                   {col("numeric(5,2)"), scalar.Column(3, typeOf("numeric(9)"))},
		"@1 = @4":                   {col("varchar(3)"), scalar.Column(4, scalar.Text)},
		"@1 = 5000000000":           {col("int"), integer(5e9)},
		"2 = @1":                    {constant("2.0::numeric"), col("int")},
		"@1 = DATE '1998-09-02'":    {col("date"), call("-", constant("1998-12-01::date"), constant("90 days::interval"))},
		"CAST(@1 AS numeric) = 2.5": {col("int"), constant("2.5::numeric")},

		"CAST(@1 AS timestamp) = TIMESTAMP '2000-01-01 10:00:00'": {col("date"), constant("2000-01-01 10:00::timestamp")},
		"CAST(@1 AS timestamptz) = now()":                         {col("date"), call("now")},
	} {
		assert.Equal(t, want, must(scalar.Comparison(scalar.OpEq, operands[0], operands[1])).String())
	}
	assert.Equal(t, "@1 IN (1, 5000000000, 3)", must(scalar.In(col("smallint"), integer(1), integer(5e9), constant("3"))).String())
}

func TestTypeErrorsNameTheTypes(t *testing.T) {
	n, day := scalar.Column(1, scalar.Int), scalar.Column(2, scalar.Date)
	message := func(_ *scalar.Expr, err error) string {
		require.Error(t, err)
		return err.Error()
	}
	assert.Equal(t, "operator does not exist: integer < date", message(scalar.Comparison(scalar.OpLt, n, day)))
	assert.Equal(t, "CASE: expected type boolean, not integer", message(scalar.Case(n, day)))
	assert.Equal(t, "COALESCE: types integer and date cannot be matched", message(scalar.Coalesce(n, day)))
	assert.Equal(t, "cannot cast type date to integer", message(scalar.Cast(day, scalar.Int)))
	assert.Equal(t, "a column of type date cannot take an expression of type integer", message(scalar.Assign(n, scalar.Date)))
	assert.Equal(t, `invalid input syntax for type integer: "x"`, message(scalar.Coerce(constant("x"), scalar.Int)))
}

func TestFailingCastOfAConstantWaits(t *testing.T) {
	guarded := must(scalar.Case(scalar.False, must(scalar.Cast(integer(1e6), scalar.SmallInt))))
	assert.Equal(t, scalar.Null, must(scalar.Eval(guarded, nil)))
}

func TestOnlyFallibleCastsFail(t *testing.T) {
	names := append(slices.Collect(maps.Keys(samples)), "numeric(5,0)", "numeric(10,0)", "numeric(19,0)", "numeric(3,2)", "varchar(1)")
	for _, from := range names {
		for _, to := range names {
			e, err := scalar.Cast(scalar.Column(1, typeOf(from)), typeOf(to))
			if err != nil || e.Traits().Has(scalar.Fallible) {
				continue
			}
			for _, v := range samplesOf(typeOf(from)) {
				if v, err = scalar.Convert(v, typeOf(from)); err == nil {
					_, err = scalar.Eval(e, row{v})
					assert.NoError(t, err, "%s from %s to %s", v, from, to)
				}
			}
		}
	}
	for _, pair := range [][2]string{{"int", "bigint"}, {"int", "numeric(12,2)"}, {"numeric(15,2)", "float8"}, {"date", "timestamp"}} {
		assert.Zero(t, must(scalar.Cast(scalar.Column(1, typeOf(pair[0])), typeOf(pair[1]))).Traits(), "%v", pair)
	}
}
