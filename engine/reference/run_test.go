package reference_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// bench builds plans by hand, the wrong ones too.
type bench struct {
	*testing.T
	columns logical.Columns
	engine  reference.Engine
	workers int
}

func node(op physical.Operator, col scalar.ColID, inputs ...*physical.Node) *physical.Node {
	return &physical.Node{Op: op, Cols: scalar.Cols(col), Inputs: inputs}
}

func number(n int64) *scalar.Expr { return scalar.Const(scalar.IntValue(n), scalar.BigInt) }

func (b *bench) values(numbers ...int64) (*physical.Node, scalar.ColID) {
	col := b.columns.New("v", scalar.BigInt)
	op := logical.Values{Cols: []scalar.ColID{col}}
	for _, n := range numbers {
		op.Rows = append(op.Rows, []*scalar.Expr{number(n)})
	}
	return node(physical.Values{Values: op}, col), col
}

func (b *bench) series(start, stop int64) (*physical.Node, scalar.ColID) {
	col := b.columns.New("n", scalar.BigInt)
	return node(physical.Series{Series: logical.Series{Col: col, Start: number(start), Stop: number(stop), Step: number(1)}}, col), col
}

func (b *bench) run(ctx context.Context, root *physical.Node, params ...scalar.Value) (*reference.Result, error) {
	plan := &physical.Plan{Root: root, Columns: &b.columns, Workers: b.workers, Output: []logical.Output{{Col: root.Cols.First()}}}
	return b.engine.Run(ctx, plan, params...)
}

func (b *bench) answer(root *physical.Node, params ...scalar.Value) string {
	result, err := b.run(b.Context(), root, params...)
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(result.Rows)
}

func TestOperatorsTrustTheirInputsOrder(t *testing.T) {
	b := &bench{T: t}
	input, v := b.values(2, 1, 2)
	order := logical.Ordering{logical.Asc(v)}
	first := logical.Limit{Count: logical.Rows(1), Order: order}
	assert.Equal(t, "[[2]]", b.answer(node(physical.Limit{Limit: first}, v, input)))
	assert.Equal(t, "[[1]]", b.answer(node(physical.TopN{Limit: first}, v, input)))

	distinct := logical.Aggregate{Keys: scalar.Cols(v)}
	assert.Equal(t, "[[2] [1] [2]]", b.answer(node(physical.StreamAggregate{Aggregate: distinct, Sorted: order}, v, input)))
	assert.Equal(t, "[[2] [1]]", b.answer(node(physical.HashAggregate{Aggregate: distinct}, v, input)))

	right, w := b.values(1, 2)
	join := logical.Join{Conds: []*scalar.Expr{scalar.Eq(b.columns.Ref(v), b.columns.Ref(w))}}
	assert.Equal(t, "[[2] [2]]", b.answer(node(physical.MergeJoin{Join: join, Left: order, Right: logical.Ordering{logical.Asc(w)}}, v, input, right)))
	assert.Equal(t, "[[2] [1] [2]]", b.answer(node(physical.HashJoin{Join: join}, v, input, right)))
}

func TestColumnThatIsNotProvidedFails(t *testing.T) {
	b := &bench{T: t}
	input, _ := b.values(1)
	assert.Contains(t, b.answer(node(physical.Filter{}, b.columns.New("stray", scalar.Int), input)), "(stray) where it is not provided")
}

func TestEachWorkerSeesOnlyItsPartition(t *testing.T) {
	table := &catalog.Table{Name: "t", Columns: []catalog.Column{{Name: "k", Type: scalar.BigInt}}}
	store := reference.NewStore(nil)
	require.NoError(t, store.Insert(table, ints([]int{1}, []int{1}, []int{2}, []int{2})))
	b := &bench{T: t, engine: reference.Engine{Source: store}, workers: 2}
	k := b.columns.New("k", scalar.BigInt)
	scan := node(physical.TableScan{Scan: logical.Scan{Table: table, Cols: []scalar.ColID{k}, Ordinals: []int{0}}}, k)
	distinct := func(input *physical.Node) *physical.Node {
		groups := node(physical.HashAggregate{Aggregate: logical.Aggregate{Keys: scalar.Cols(k)}}, k, input)
		gathered := node(physical.Exchange{To: physical.Distribution{Kind: physical.Single}}, k, groups)
		return node(physical.Sort{Order: logical.Ordering{logical.Asc(k)}}, k, gathered)
	}
	assert.Equal(t, "[[1] [2]]", b.answer(scan), "the root is read on the first worker")
	assert.Equal(t, "[[1] [1] [2] [2]]", b.answer(distinct(scan)))
	byK := physical.Exchange{To: physical.Distribution{Kind: physical.Hashed, Cols: []scalar.ColID{k}}}
	assert.Equal(t, "[[1] [2]]", b.answer(distinct(node(byK, k, scan))))
	table.DistributedBy = []int{0}
	assert.Equal(t, "[[1] [2]]", b.answer(distinct(scan)))
}

func TestLimitStopsItsInput(t *testing.T) {
	b := &bench{T: t}
	series, n := b.series(1, math.MaxInt64)
	result, err := b.run(t.Context(), node(physical.Limit{Limit: logical.Limit{Count: logical.Rows(2), Offset: logical.Rows(3)}}, n, series))
	require.NoError(t, err)
	assert.Equal(t, ints([]int{4}, []int{5}), result.Rows)
	assert.EqualValues(t, 5, result.Actual[series])
}

func TestCountsAtTheirExtremes(t *testing.T) {
	b := &bench{T: t}
	input, v := b.values(3, 1, 2)
	top := node(physical.TopN{Limit: logical.Limit{
		Count: logical.CountOf(scalar.Param(1, scalar.BigInt)), Offset: logical.CountOf(scalar.Param(2, scalar.BigInt)),
		Order: logical.Ordering{logical.Asc(v)},
	}}, v, input)
	most, one := scalar.IntValue(math.MaxInt64), scalar.IntValue(1)
	assert.Equal(t, "[[2] [3]]", b.answer(top, most, one))
	assert.Equal(t, "[]", b.answer(top, most, most))
	assert.Equal(t, "[[1] [2] [3]]", b.answer(top, scalar.Null, scalar.Null))
	assert.Equal(t, "LIMIT must not be negative", b.answer(top, scalar.IntValue(-1), one))
	assert.Equal(t, "OFFSET must not be negative", b.answer(top, one, scalar.IntValue(-1)))
	assert.Equal(t, "no value was given for parameter $2", b.answer(top, one))

	last, _ := b.series(math.MaxInt64-1, math.MaxInt64)
	assert.Equal(t, "[[9223372036854775806] [9223372036854775807]]", b.answer(last))
}

func TestTopNKeepsTiesPastWorseRows(t *testing.T) {
	b := &bench{T: t}
	input, v := b.values(3, 3, 1, 1, 5, 1)
	ties := logical.Limit{Count: logical.Rows(1), Ties: true, Order: logical.Ordering{logical.Asc(v)}}
	assert.Equal(t, "[[1] [1] [1]]", b.answer(node(physical.TopN{Limit: ties}, v, input)))
}

// calling passes its input on, and calls a function for each row.
type calling struct {
	physical.Filter
	each func() error
}

func runCalling(step *reference.Step, yield func(*reference.Row) bool) error {
	op, ok := step.Node.Op.(calling)
	if !ok {
		return errors.ErrUnsupported
	}
	for row := range step.Inputs[0] {
		if err := op.each(); err != nil || !yield(row) {
			return err
		}
	}
	return nil
}

func TestEndlessRunCanBeStopped(t *testing.T) {
	b := &bench{T: t}
	series, n := b.series(1, math.MaxInt64)
	ctx, cancel := context.WithCancel(t.Context())
	cancelling := node(calling{each: func() error { cancel(); return nil }}, n, series)
	assert.Contains(t, b.answer(cancelling), "no extension")

	b.engine.Extensions = []reference.Extension{runCalling}
	_, err := b.run(ctx, cancelling)
	assert.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, "broken", b.answer(node(calling{each: func() error { return errors.New("broken") }}, n, series)))

	b.engine.MaxRows = 100
	_, err = b.run(t.Context(), series)
	assert.ErrorIs(t, err, reference.ErrTooManyRows)
}
