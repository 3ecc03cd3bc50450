package stats

import (
	"math"

	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// RowEstimator is an outside operator that can estimate its output.
// One that cannot is taken to yield as many rows as its largest input, within its row bounds.
type RowEstimator interface {
	EstimateRows(inputs []Relation) float64
}

// TableReader is an outside operator that yields every row of a scan, perhaps with columns of its own.
type TableReader interface {
	TableScan() logical.Scan
}

// FuncEstimator estimates conditions that call functions which it knows. It must be safe for concurrent use.
type FuncEstimator interface {
	// Selectivity returns the fraction of rows for which call is TRUE, or false to leave the call to others.
	// The function column returns the statistics of a column, or nil.
	Selectivity(call *scalar.Expr, column func(scalar.ColID) *Column) (float64, bool)
}

// New returns an Estimator that works from source, or from defaults alone if that is nil.
func New(source Source, funcs ...FuncEstimator) Estimator { return &estimator{source, funcs} }

type estimator struct {
	source Source
	funcs  []FuncEstimator
}

// Begin implements Estimator.
func (e *estimator) Begin(columns *logical.Columns) Estimation {
	if columns == nil {
		return &estimation{estimator: e}
	}
	return &estimation{estimator: e, expected: columns.Expected}
}

type estimation struct {
	*estimator
	expected []scalar.Value
	spare    []cachedColumn
	scratch  bitmaps
}

// Derive implements Estimation.
func (e *estimation) Derive(op logical.Operator, p *logical.Props, inputs []Relation) Relation {
	input := func(i int) *relation { return e.own(inputs[i], nil) }
	if e.expected != nil {
		op = op.Remap(logical.Mapper{ExprFunc: e.likely})
	}
	switch written := op; op := op.(type) {
	case logical.Scan:
		return e.newScan(op, p)
	case TableReader:
		table := e.newScan(op.TableScan(), logical.Derive(op.TableScan()))
		return e.resize(p, table.Rows(), table)
	case logical.Sample:
		table := e.newScan(op.Scan, logical.Derive(op.Scan))
		return e.resize(p, max(table.Rows()*shareOf(op), 1), table)
	case logical.Modify:
		return e.resize(p, e.changedRows(op, input(0)), input(0))
	case logical.Lock:
		passing := attach(e, p, &filter{conds: op.Where, input: input(0)})
		return e.resize(p, rowsOf(op.Limit, p, []Relation{passing}), input(0))
	case logical.Filter:
		return attach(e, p, &filter{conds: op.Conds, input: input(0)})
	case logical.Project:
		if len(op.Items) == 0 {
			return inputs[0]
		}
		return attach(e, p, &project{items: op.Items, input: input(0)})
	case logical.Join:
		return attach(e, p, &join{op: written, sides: [2]*relation{input(0), input(1)}})
	case logical.Apply:
		return e.newApply(op, p, input(0), input(1))
	case logical.Aggregate:
		return attach(e, p, &aggregate{keys: op.Keys, calls: op.Calls, input: input(0)})
	case logical.GroupingSets:
		return attach(e, p, &groupingSets{op: op, input: input(0)})
	case logical.Window:
		return attach(e, p, &window{op: op, input: input(0)})
	case logical.Sort, logical.Fence:
		return inputs[0]
	case logical.With:
		return inputs[1]
	case logical.Consumer:
		return attach(e, p, &union{cols: op.Cols, from: [][]scalar.ColID{op.From}, inputs: e.ownAll(inputs)})
	case logical.UnionAll:
		return attach(e, p, &union{cols: op.Cols, from: op.From, inputs: e.ownAll(inputs)})
	case logical.Values:
		return attach(e, p, &values{op: op})
	}
	return e.resize(p, rowsOf(op, p, inputs), e.ownAll(inputs)...)
}

// recursionRounds is how often the step of a recursive query is taken to run.
const recursionRounds = 10

// rowsOf sizes the operators that say nothing new about their columns.
func rowsOf(op logical.Operator, p *logical.Props, inputs []Relation) float64 {
	rows := 0.0
	switch op := op.(type) {
	case logical.Limit:
		rows = inputs[0].Rows()
		rows -= op.Offset.Guess(rows)
		if op.Count.IsSet() {
			rows = min(rows, op.Count.Guess(rows))
		}
		if n, ok := op.Count.Const(); ok && n == 0 {
			return 0
		}
		return max(rows, 1)
	case logical.PartitionLimit:
		return max(1, min(inputs[0].Rows(), inputs[0].Distinct(op.Partition)*float64(op.Count)))
	case logical.Recursive:
		return max(1, inputs[0].Rows()+recursionRounds*inputs[1].Rows())
	case logical.WorkTable:
		return recursionRounds
	case logical.Series:
		return seriesRows(op)
	case logical.TableFunction:
		rows = functionRows(op)
	case RowEstimator:
		rows = op.EstimateRows(inputs)
	default:
		if len(inputs) == 0 {
			rows = defaultRows
		}
		for _, input := range inputs {
			rows = max(rows, input.Rows())
		}
	}
	facts := p.Facts()
	return min(clamp(rows, max(1, float64(facts.MinRows)), maxRows), float64(facts.MaxRows))
}

func seriesRows(s logical.Series) float64 {
	args := [3]float64{2: 1}
	for i, arg := range [...]*scalar.Expr{s.Start, s.Stop, s.Step} {
		if arg == nil {
			continue
		}
		if arg = estimatedConstant(arg); arg.Op() != scalar.OpConst {
			return defaultRows
		}
		args[i] = arg.Value().Float()
	}
	return clamp(math.Floor((args[1]-args[0])/args[2])+1, 1, 1<<63)
}

// functionRows is the number of values of the function that has the most.
func functionRows(op logical.TableFunction) (rows float64) {
	for _, call := range op.Calls {
		own := call.Func.Rows
		if call.Func.Name == function.UnnestName {
			own = lengthOf(call.Args[0])
		}
		rows = max(rows, own)
	}
	return rows
}

// lengthOf estimates how many elements an array has.
func lengthOf(array *scalar.Expr) float64 {
	if elements, ok := function.Elements(estimatedConstant(array)); ok {
		return float64(len(elements))
	}
	return function.UsualLength
}
