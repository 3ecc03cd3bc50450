package reference

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Source supplies the rows of tables.
type Source interface {
	// Rows returns every row of a table, cut to the columns at the given ordinals, of which there may be none.
	// The engine does not change the result.
	Rows(ctx context.Context, table *catalog.Table, ordinals []int) ([][]scalar.Value, error)
}

// Engine runs plans over a Source. It is safe for concurrent use if its fields are.
type Engine struct {
	Source Source
	// Extensions are offered, in turn, each operator that the engine does not know.
	Extensions []Extension
	// Settings are the session's time zone and styles. Without them it is in UTC.
	Settings *scalar.Settings
	// MaxRows, unless zero, fails a run with ErrTooManyRows once its operators have yielded or paired that many rows.
	MaxRows int64
	// DropsBlanks lets a result have a char of no one length, without its trailing blanks. Otherwise that is an error.
	DropsBlanks bool
	// Inspect, if set, sees an operator's output each time it is read to its end. It is not called with several
	// workers.
	Inspect func(operator string, p *logical.Props, cols scalar.ColSet, rows []*Row) error
}

// ErrTooManyRows reports a run that passed Engine.MaxRows.
var ErrTooManyRows = errors.New("the query computes too many rows")

// Result is the answer to a query.
type Result struct {
	// Rows have a value for each of the query's output columns.
	Rows [][]scalar.Value
	// Actual is how many rows each node of a physical plan yielded, over all workers and evaluations.
	Actual map[*physical.Node]int64
	// Measured has the same counts, with how often each node ran and whether it was read to its end.
	Measured map[*physical.Node]physical.Measurement
}

// Run runs a plan. The parameters must have the types that the query gives them. If it changes tables, the Source must
// be a Writer, and has all the changes once it ends, or none.
func (e *Engine) Run(ctx context.Context, plan *physical.Plan, params ...scalar.Value) (*Result, error) {
	x := e.begin(ctx, plan.Columns, plan.Workers, params)
	result, err := x.answer(plan.Output, func(s *scope) Rows {
		s.requireOrders(plan.Order)
		return s.open(plan.Root)(0)
	})
	if err != nil {
		return nil, err
	}
	result.Actual, result.Measured = map[*physical.Node]int64{}, map[*physical.Node]physical.Measurement{}
	for n := range plan.Root.All() {
		state := stateOf(x.physical, n, n.Cols)
		result.Actual[n] = state.yielded
		result.Measured[n] = physical.Measurement{
			Rows: state.yielded, Runs: state.runs, Stopped: state.ended < state.runs, Dropped: state.dropped,
		}
	}
	return result, nil
}

// Interpret evaluates a query without optimizing it.
func (e *Engine) Interpret(ctx context.Context, q *logical.Query, params ...scalar.Value) (*Result, error) {
	return e.begin(ctx, q.Columns, 1, params).answer(q.Output, func(s *scope) Rows {
		s.requireOrders(q.Order)
		return sorted(s.interpret(q.Root), q.Order)
	})
}

// execution is the state of one run.
type execution struct {
	*Engine
	ctx      context.Context
	columns  *logical.Columns
	workers  int
	params   []scalar.Value
	now      time.Time
	settings *scalar.Settings
	work     int64
	physical map[*physical.Node]*nodeState
	logical  map[*logical.Node]*nodeState
	drafts   []*draft
	// published has what the latest evaluation of each node publishes, by its number.
	published map[int]publication
}

// nodeState outlasts one evaluation of a node.
type nodeState struct {
	cols    []scalar.ColID
	yielded int64
	// dropped counts the rows that its run-time filters have held back.
	dropped int64
	table   *table
	// byPartition has the rows of table for each partition, if the scan prunes.
	byPartition map[*catalog.Partition][]placedRow
	// runs counts the evaluations that were begun, and ended those that were read to their end.
	runs, ended int64
}

func stateOf[N comparable](states map[N]*nodeState, n N, cols scalar.ColSet) *nodeState {
	if states[n] == nil {
		states[n] = &nodeState{cols: cols.Slice()}
	}
	return states[n]
}

func (e *Engine) begin(ctx context.Context, columns *logical.Columns, workers int, params []scalar.Value) *execution {
	return &execution{
		Engine: e, ctx: ctx, columns: columns, workers: max(workers, 1), params: params, now: time.Now(),
		settings: cmp.Or(e.Settings, &scalar.Settings{}), // which remember the zones that the query names
		physical: map[*physical.Node]*nodeState{}, logical: map[*logical.Node]*nodeState{},
		published: map[int]publication{},
	}
}

func (x *execution) answer(output []logical.Output, root func(*scope) Rows) (result *Result, err error) {
	defer func() {
		if failed := failureOf(recover()); failed != nil {
			result, err = nil, failed
		}
	}()
	check(x.ctx.Err())
	cols := make([]scalar.ColID, len(output))
	for i, out := range output {
		cols[i] = out.Col
		if x.columns.Get(out.Col).Type().IsBpchar() && !x.DropsBlanks {
			failf("column %q is a bpchar, whose trailing blanks the reference engine does not keep; "+
				"cast it to text or char(n)", out.Name)
		}
	}
	result = &Result{}
	for row := range (&scope{execution: x}).nested(nil, root) {
		result.Rows = append(result.Rows, row.pick(cols))
	}
	x.commit()
	return result, nil
}

// tick counts one row of work.
func (x *execution) tick() {
	x.work++
	if x.work%1024 == 0 {
		check(x.ctx.Err())
	}
	if x.MaxRows > 0 && x.work > x.MaxRows {
		check(ErrTooManyRows)
	}
}

// failure unwinds a run as a panic, which spares every operator the passing on of errors. It never leaves the package.
type failure struct{ error }

// failureOf returns the error for what a deferred call has recovered, if anything.
func failureOf(recovered any) error {
	switch cause := recovered.(type) {
	case nil:
		return nil
	case failure:
		return cause.error
	}
	return fmt.Errorf("internal error in the reference engine: %v", recovered)
}

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func failf(format string, args ...any) { check(fmt.Errorf(format, args...)) }

func must[T any](v T, err error) T {
	check(err)
	return v
}
