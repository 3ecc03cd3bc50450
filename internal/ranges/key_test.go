package ranges_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/internal/ranges"
	"github.com/weir/weir/scalar"
)

// pair has the key's column, and then any other.
type pair [2]scalar.Value

func (p pair) Column(id scalar.ColID) scalar.Value { return p[id-1] }
func (pair) Param(int) (scalar.Value, error)       { return scalar.IntValue(2), nil }

// conditionsOn returns tests of an operand against some values, and their negations.
func conditionsOn(operand *scalar.Expr, values ...*scalar.Expr) []*scalar.Expr {
	conds := []*scalar.Expr{scalar.IsNull(operand)}
	for _, value := range values {
		conds = append(conds, scalar.New(scalar.OpIn, scalar.Bool, operand, values[0], value))
		for _, op := range []scalar.Op{scalar.OpEq, scalar.OpNe, scalar.OpLt, scalar.OpGe, scalar.OpNotDistinct} {
			conds = append(conds, scalar.Compare(op, operand, value), scalar.Compare(op, value, operand))
		}
	}
	return append(conds, scalar.Map(conds, scalar.Not)...)
}

// checkSets demands that the sets of a condition have the key of every row that passes it, or that a CHECK admits.
func checkSets(t *testing.T, key ranges.Key, cond *scalar.Expr, values []scalar.Value) {
	passing, checked := key.Passing([]*scalar.Expr{cond}), key.Checked(cond)
	for _, v := range values {
		only := ranges.Set{Null: true}
		if !v.IsNull() {
			only = ranges.Set{Spans: []ranges.Span{{From: ranges.Cut{Value: v}, To: ranges.Cut{Value: v, After: true}}}}
		}
		lacks := func(set ranges.Set) bool { return set.Intersect(only, key.Expr.Type()).IsEmpty() }
		for _, other := range values {
			truth, err := scalar.Eval(cond, pair{v, other})
			require.NoError(t, err)
			if truth.Bool() && lacks(passing) || (truth.Bool() || truth.IsNull()) && lacks(checked) {
				t.Fatalf("%s is %s for the key %s beside %s, which its set lacks", format(cond), truth, v, other)
			}
		}
	}
}

func TestASetHasTheKeyOfEveryRowThatPasses(t *testing.T) {
	col, other := scalar.Column(1, scalar.Int), scalar.Column(2, scalar.Int)
	key := ranges.Key{Expr: col, Row: scalar.Cols(1, 2)}
	values := []scalar.Value{scalar.Null, scalar.IntValue(1), scalar.IntValue(2), scalar.IntValue(3)}
	one, null := scalar.Const(values[1], scalar.Int), scalar.Const(scalar.Null, scalar.Int)

	conds := conditionsOn(col, one, scalar.Const(values[3], scalar.BigInt), null, scalar.Param(1, scalar.Int), other)
	conds = append(conds, conditionsOn(other, one)...)
	conds = append(conds, conditionsOn(one, one, null)...)
	for _, operand := range []*scalar.Expr{col, other} {
		widened := scalar.New(scalar.OpCast, scalar.Decimal, operand)
		conds = append(conds, conditionsOn(widened, scalar.Const(scalar.DecimalValue(15, 1), scalar.Decimal),
			scalar.Const(scalar.Null, scalar.Decimal), scalar.New(scalar.OpCast, scalar.Decimal, other))...)
	}
	second := scalar.Eq(col, scalar.Const(values[2], scalar.Int))
	for _, cond := range conds {
		both, either := scalar.And(cond, second), scalar.Or(cond, second)
		for _, whole := range []*scalar.Expr{cond, both, either, scalar.Not(both), scalar.Not(either)} {
			checkSets(t, key, whole, values)
		}
	}
}

func TestALooseRangeIsNotNegated(t *testing.T) {
	at := scalar.Column(1, scalar.Timestamp)
	instant := scalar.New(scalar.OpCast, scalar.TimestampTZ, at)
	before := scalar.Compare(scalar.OpLt, instant, scalar.Const(scalar.TimestampTZValue(0), scalar.TimestampTZ))
	key := ranges.Key{Expr: at, Row: at.Cols(), Env: pair{}}
	assert.False(t, key.Passing([]*scalar.Expr{before}).HasAnyValue())
	assert.True(t, key.Passing([]*scalar.Expr{scalar.Not(before)}).HasAnyValue())
}

func TestAnOrderThatOnlyTheEngineKnowsConfinesNothing(t *testing.T) {
	caseless, icu := &scalar.Collation{Name: "caseless"}, &scalar.Collation{Name: "icu", Deterministic: true}
	for _, c := range []struct {
		key ranges.Key
		op  scalar.Op
	}{
		{ranges.Key{Expr: scalar.Column(1, scalar.Text), UnorderedText: true}, scalar.OpLt},
		{ranges.Key{Expr: scalar.Column(1, scalar.Text.Collated(icu))}, scalar.OpLt},
		{ranges.Key{Expr: scalar.Column(1, scalar.Text.Collated(caseless))}, scalar.OpEq},
		{ranges.Key{Expr: scalar.Column(1, scalar.Opaque("inet"))}, scalar.OpEq},
	} {
		c.key.Row = scalar.Cols(1)
		cond := scalar.Compare(c.op, c.key.Expr, scalar.Const(scalar.TextValue("a"), c.key.Expr.Type()))
		assert.True(t, c.key.Passing([]*scalar.Expr{cond}).HasAnyValue(), "%s of %s", format(cond), c.key.Expr.Type())
	}
}

func TestAValueThatMayChangeConfinesNothing(t *testing.T) {
	col := scalar.Column(1, scalar.Double)
	key := ranges.Key{Expr: col, Row: col.Cols(), Env: pair{}}
	assert.True(t, key.Passing([]*scalar.Expr{scalar.Eq(col, scalar.Call(scalar.Builtin("random")))}).HasAnyValue())
}

func TestOnlyACastThatChangesNothingIsDropped(t *testing.T) {
	varchar, _ := scalar.TypeNamed("varchar", 3)
	char, _ := scalar.TypeNamed("bpchar", 3)
	sized, _ := scalar.TypeNamed("numeric", 4, 2)
	for _, c := range []struct {
		from, to scalar.Type
		dropped  bool
	}{
		{varchar, scalar.Text, true},
		{scalar.Text, varchar, false},
		{char, char.Unsized(), false},
		{scalar.Int, scalar.Text, false},
		{sized, scalar.Decimal, false},
		{scalar.Text, scalar.Text.Collated(scalar.BuiltinCollation("C")), false},
	} {
		col := scalar.Column(1, c.from)
		assert.Equal(t, c.dropped, ranges.Bare(scalar.New(scalar.OpCast, c.to, col)) == col, "%s to %s", c.from, c.to)
	}
}
