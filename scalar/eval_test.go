package scalar_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/weir/weir/internal/seeded"
	"github.com/weir/weir/scalar"
)

func TestGuardsAreLazy(t *testing.T) {
	fails := scalar.Eq(call("/", integer(1), integer(0)), integer(1))
	for _, e := range []*scalar.Expr{
		scalar.Not(scalar.And(scalar.False, fails)), scalar.Or(scalar.True, fails),
		must(scalar.Case(scalar.False, fails, scalar.True)), must(scalar.Coalesce(scalar.True, fails)),
	} {
		assert.True(t, must(scalar.Eval(e, nil)).Bool(), "%s", e)
	}
}

func TestWhatCannotBeEvaluated(t *testing.T) {
	one := func([]scalar.Value) (scalar.Value, error) { return scalar.IntValue(1), nil }
	json := must(scalar.Cast(constant("{}"), scalar.Opaque("jsonb")))
	for _, e := range []*scalar.Expr{
		scalar.Call(&scalar.Func{Name: "score", Traits: scalar.Unbound, Eval: one}),
		scalar.Call(&scalar.Func{Name: "opaque", Strict: true}, constant("NULL")),
		scalar.Column(1, scalar.Int), scalar.Param(1, scalar.Int), scalar.Eq(json, json),
	} {
		_, err := scalar.Eval(e, nil)
		assert.Error(t, err, "%s", e)
	}
}

type stoppedClock struct{ row }

func (stoppedClock) Now() time.Time { return time.Date(2020, 3, 1, 10, 0, 0, 0, time.UTC) }

func TestClockComesFromEnv(t *testing.T) {
	assert.Equal(t, "2020-03-01", must(scalar.Eval(call("current_date"), stoppedClock{})).String())
	assert.Equal(t, "2 mons", must(scalar.Eval(call("age", constant("2020-01-01::date")), stoppedClock{})).String())
}

func TestLongInList(t *testing.T) {
	list := []*scalar.Expr{scalar.Column(2, scalar.Int)}
	for n := range int64(1000) {
		list = append(list, integer(2000-2*n))
	}
	e := must(scalar.In(scalar.Column(1, scalar.Int), list...))
	find := func(e *scalar.Expr, n int64, other scalar.Value) string {
		return must(scalar.Eval(e, row{scalar.IntValue(n), other})).String()
	}
	seven := scalar.IntValue(7)
	assert.Equal(t, []string{"t", "t", "f", "NULL"}, []string{find(e, 8, scalar.Null), find(e, 7, seven), find(e, 9, seven), find(e, 9, scalar.Null)})
	assert.True(t, e.Equal(e.WithArgs(e.Args()...)))
	assert.Equal(t, "f", find(e.WithArgs(e.Args()[:100]...), 8, seven), "a changed list is searched anew")
}

func TestLikeMatchesRegexp(t *testing.T) {
	asRegexp := strings.NewReplacer(`\%`, "%", `\\`, `\\`, "%", ".*", "_", ".")
	seeded.Check(t, func(t *rapid.T) {
		pattern := rapid.StringMatching(`(a|é|%|%|_|\\%|\\\\){0,6}`).Draw(t, "pattern")
		re := regexp.MustCompile("^" + asRegexp.Replace(pattern) + "$")
		prefix, _ := scalar.LikePrefix(pattern)
		for _, text := range rapid.SliceOfN(rapid.StringMatching(`[aéè%\\]{0,6}`), 30, 30).Draw(t, "texts") {
			matched := must(scalar.Eval(must(scalar.Like(constant(text), constant(pattern))), nil)).Bool()
			require.Equal(t, re.MatchString(text), matched, text)
			require.True(t, !matched || strings.HasPrefix(text, prefix), text)
		}
	})
	hard := must(scalar.Like(constant(strings.Repeat("a", 5000)), constant(strings.Repeat("%a", 100)+"b")))
	assert.False(t, must(scalar.Eval(hard, nil)).Bool())
}

func BenchmarkEval(b *testing.B) {
	price, name := scalar.Column(1, scalar.Decimal), scalar.Column(2, scalar.Text)
	e := scalar.And(
		must(scalar.Comparison(scalar.OpLt, call("*", price, call("-", integer(1), price)), integer(24))),
		must(scalar.Like(call("substr", name, integer(2)), constant("%special%requests%"))))
	var env scalar.Env = row{scalar.DecimalValue(1050, 2), scalar.TextValue("some very special and pending requests")}
	b.ReportAllocs()
	for b.Loop() {
		_, _ = scalar.Eval(e, env)
	}
}
