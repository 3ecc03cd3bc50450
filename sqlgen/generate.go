package sqlgen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// ErrUnsupported reports a plan that a dialect cannot express.
var ErrUnsupported = errors.New("cannot be written as SQL")

// Generate returns a plan as SQL. Params are the values of $1, $2 and so on; a parameter without one stays a parameter.
func Generate(plan *physical.Plan, dialect *Dialect, params ...scalar.Value) (Statement, error) {
	return GenerateContext(context.Background(), plan, dialect, params...)
}

// GenerateContext is Generate, but returns the context's error once it is cancelled.
func GenerateContext(
	ctx context.Context, plan *physical.Plan, dialect *Dialect, params ...scalar.Value,
) (statement Statement, err error) {
	defer recoverAsError(&err)
	if plan == nil || plan.Root == nil || dialect == nil {
		return Statement{}, errors.New("there is no plan or no dialect")
	}
	g := &generator{ctx: ctx, dialect: dialect, plan: plan, params: params}
	statement, err = g.statement()
	if err == nil && g.narrow {
		// If this one cannot be written, there is only the overflow to report.
		wider, _ := (&generator{ctx: ctx, dialect: dialect, plan: plan, params: params, wide: true}).statement()
		statement.Wider = wider.Query
	}
	return statement, err
}

func (g *generator) statement() (Statement, error) {
	plan, dialect := g.plan, g.dialect
	g.holdsRows, g.spread = holdsRows(plan), map[scalar.ColID]string{}
	g.pinsLoops = dialect.fence != "" && !leavesJoins(plan) && !g.holdsRows
	g.taken, g.ctes = map[string]bool{}, map[logical.ID]*stored{}
	for n := range plan.Root.All() {
		if scan, ok := scanOf(n.Op); ok {
			g.taken[strings.ToLower(scan.Table.Name)] = true
		}
	}
	root := g.whole(plan.Root)
	if root.change == "" {
		root = g.ordered(root, plan.Order)
	}
	statement := Statement{Settings: dialect.settingsFor(plan), Types: []scalar.Type{}}
	var list []item
	for _, out := range plan.Output {
		list = append(list, item{g.result(root, out.Col), g.quote(cmp.Or(out.Name, "?column?"))})
		statement.Types = append(statement.Types, g.typeOf(out.Col))
	}
	text := root.render(list)
	text = with(g.declaringParams(g.hoisted, text)) + text
	if g.err != nil {
		return Statement{}, g.err
	}
	statement.Query = layOut(text)
	return statement, nil
}

// generator holds the state of one translation. After an error it goes on, and what it writes is thrown away.
type generator struct {
	ctx     context.Context
	dialect *Dialect
	plan    *physical.Plan
	params  []scalar.Value
	err     error
	// pinsLoops says that a join which the plan runs for each row is written so that it can run in no other way.
	pinsLoops bool
	// holdsRows says that the plan changes or locks rows, and locks counts the locks above.
	holdsRows bool
	locks     int
	// spread has a subquery that gives a row, as one that gives its fields.
	spread map[scalar.ColID]string
	// taken holds the names of the tables, which a CTE must not hide.
	taken   map[string]bool
	aliases int
	// outer lists the blocks whose rows the subquery that is being written may read.
	outer []*block
	// repeated counts the enclosing subplans that are evaluated more than once. Outside all of them, CTEs are hoisted.
	repeated int
	hoisted  []string
	ctes     map[logical.ID]*stored
	// openMarks has the mark joins that share a SELECT with those above them, and the columns that those read.
	openMarks map[*physical.Node]scalar.ColSet
	// staged are the columns that the generator has made. Once there are any, ownsPlan says that plan is a copy.
	// Of those, onlyDivided are operands of a division.
	staged, onlyDivided scalar.ColSet
	ownsPlan            bool
	// inUTC is nil until the session has been asked.
	inUTC *bool
	// intervals holds the first constant of each length.
	intervals map[scalar.Hash]scalar.Value
	// narrow records that a product may overflow the engine's narrow decimals, and wide asks for none such.
	narrow, wide bool
	// care is what the value that is being written needs. Uses are found when they are first asked for.
	care care
	uses *uses
	// evened holds the floating columns that are exact where they come out even.
	evened scalar.ColSet
}

func (g *generator) unsupported(format string, args ...any) term {
	if g.err == nil {
		g.err = fmt.Errorf("%s %w for %s", fmt.Sprintf(format, args...), ErrUnsupported, g.dialect.name)
	}
	return term{sql: "NULL"}
}

func (g *generator) typeOf(col scalar.ColID) scalar.Type { return g.plan.Columns.Get(col).Type() }

// text passes on what the user wrote, which must not be mistaken for the marks of layout.
func (g *generator) text(s string) string {
	if strings.Contains(s, mark) {
		return g.unsupported("a NUL character").sql
	}
	return s
}

func (g *generator) quote(name string) string { return g.text(g.dialect.Quote(name)) }

// alias returns a new name for a relation.
func (g *generator) alias(hint string) string {
	for {
		g.aliases++
		if name := plainName(hint, g.aliases); !g.taken[name] {
			return name
		}
	}
}

// columnName returns the name of a column in a subquery's select list.
func (g *generator) columnName(col scalar.ColID) string {
	return plainName(g.plan.Columns.Get(col).Name, int(col))
}

// plainName returns a name that recalls hint, needs no quotes, and is short enough that no engine cuts off its number.
func plainName(hint string, number int) string {
	name := strings.TrimLeft(strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '_' {
			return r
		}
		return -1
	}, strings.ToLower(hint)), "0123456789_")
	return cmp.Or(name[:min(len(name), 40)], "v") + "_" + strconv.Itoa(number)
}

func scanOf(op physical.Operator) (logical.Scan, bool) {
	switch op := op.(type) {
	case physical.TableScan:
		return op.Scan, true
	case physical.IndexScan:
		return op.Scan, true
	case physical.IndexLookupJoin:
		return op.Scan, true
	case physical.IndexRangeScan:
		return op.Scan, true
	case physical.IndexSkipScan:
		return op.Scan, true
	case physical.IndexRangeJoin:
		return op.Scan, true
	case physical.SampleScan:
		return op.Scan, true
	case physical.Modify:
		return op.Target, true
	}
	return logical.Scan{}, false
}

// node returns the SELECT that yields the rows of n.
func (g *generator) node(n *physical.Node) *block {
	g.noteMarks(n)
	b := g.operator(n)
	if _, open := g.openMarks[n]; b.marked && !open {
		b.stage = sealed
	}
	g.poll()
	if effects := unreadEffects(n); !effects.Empty() {
		b.needed = n.Cols.Union(effects)
		b = g.nest(b)
	}
	b.needed = n.Cols
	if _, joins := n.Op.(physical.Joiner); joins {
		b.joins++
		return g.inPortions(b, n)
	}
	return b
}

func (g *generator) operator(n *physical.Node) *block {
	if j, ok := g.isGated(n); ok {
		return g.gated(j, n.Inputs[0], n.Inputs[1])
	}
	if s, ok := g.worthSetOperation(n); ok {
		return g.setOperation(s)
	}
	switch op := n.Op.(type) {
	case physical.TableScan:
		return g.scan(op.Scan)
	case physical.IndexScan:
		return g.filter(g.scan(op.Scan), op.Seek)
	case physical.IndexRangeScan:
		return g.rangeScan(op)
	case physical.IndexSkipScan:
		return g.skipScan(op, n)
	case physical.IndexRangeJoin:
		return g.rangeLookup(op, g.streamed(n.Inputs[0]))
	case physical.Filter:
		return g.guardedFilter(n.Inputs[0], op.Conds)
	case physical.GroupingSets:
		return g.groupingSets(g.unmerged(n.Inputs[0]), op.GroupingSets)
	case physical.Values:
		return g.values(op.Values)
	case physical.Series:
		return g.series(op.Series)
	case physical.SampleScan:
		return g.sample(op.Sample)
	case physical.Modify:
		return g.changeInCTE(n)
	case physical.Lock:
		return g.lock(op.Lock, n)
	case physical.TableFunction:
		return g.tableFunction(op.TableFunction)
	case physical.HashJoin:
		return g.hashJoin(op, n.Inputs[0], n.Inputs[1])
	case physical.PartitionwiseJoin:
		return g.hashJoin(physical.HashJoin{Join: op.Join}, n.Inputs[0], n.Inputs[1])
	case physical.MergeJoin:
		return g.join(op.Join, g.node(n.Inputs[0]), g.node(n.Inputs[1]), false)
	case physical.NestedLoopJoin:
		return g.join(op.Join, g.looped(n.Inputs[0], n.Inputs[1]), g.looped(n.Inputs[1], n.Inputs[0]), false)
	case physical.IndexLookupJoin:
		return g.lookup(op, g.streamed(n.Inputs[0]))
	case physical.Apply:
		return g.probe(op.Join, g.asking(n.Inputs[0], n.Inputs[1]), func() *block { return g.node(n.Inputs[1]) })
	case physical.UnionAll:
		return g.union(op.UnionAll, n.Inputs)
	case physical.Sequence:
		return g.sequence(n.Inputs[0], n.Inputs[1])
	case physical.CTEConsumer:
		return g.read(op.CTE, op.Cols, op.From)
	case physical.RecursiveUnion:
		g.checkEnds(n)
		return g.recursive(op.Recursive, n.Inputs[0], n.Inputs[1])
	case physical.WorkTableScan:
		return g.read(op.CTE, op.Cols, nil)
	}
	if len(n.Inputs) == 1 {
		return g.unary(n.Op, g.node(n.Inputs[0]))
	}
	g.unsupported("the operator %s", n.Op.Name())
	return &block{cols: terms{}}
}

func (g *generator) unary(op physical.Operator, b *block) *block {
	switch op := op.(type) {
	case physical.Sort, physical.Exchange:
		return b
	case physical.Project:
		return g.project(b, op.Project)
	case physical.HashAggregate:
		return g.aggregate(b, op.Aggregate)
	case physical.PartitionwiseAggregate:
		return g.aggregate(b, op.Aggregate)
	case physical.StreamAggregate:
		return g.aggregate(b, op.Aggregate)
	case physical.TopNAggregate:
		return g.limit(g.filter(g.aggregate(b, op.Aggregate), op.Having), op.Limit)
	case physical.Window:
		return g.window(b, op.Window)
	case physical.Limit:
		return g.limit(b, op.Limit)
	case physical.TopN:
		return g.limit(b, op.Limit)
	case physical.PartitionTopN:
		return g.ranked(b, op.Ranking, op.Partition, op.Order, "<= "+strconv.FormatInt(op.Count, 10))
	}
	g.unsupported("the operator %s", op.Name())
	return b
}
