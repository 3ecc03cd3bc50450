// Nearest adds a nearest-neighbour top-k to Weir: a type, a function, an operator, a physical property and their rules.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/implement"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

var point = scalar.Opaque("point") // written 'x y'

var distance = &catalog.Function{Func: &scalar.Func{
	Name: "distance", Params: []scalar.Type{point, point}, Result: scalar.Double, Strict: true, NeverNull: true,
	Eval: func(args []scalar.Value) (scalar.Value, error) {
		var x1, y1, x2, y2 float64
		_, err := fmt.Sscan(args[0].Text()+" "+args[1].Text(), &x1, &y1, &x2, &y2)
		return scalar.DoubleValue(math.Hypot(x1-x2, y1-y2)), err
	},
}}

// nearestFirst is the physical property: rows come in the order of a call of distance.
type nearestFirst struct{ call *scalar.Expr }

func (p nearestFirst) String() string                  { return "nearest to " + p.call.Arg(1).String() + " first" }
func (p nearestFirst) Reads() scalar.ColSet            { return p.call.Cols() }
func (p nearestFirst) Describe(d *logical.Description) { d.Add("by", d.Expr(p.call)) }

// nearest keeps the k nearest rows. It is a logical operator, and also the physical one that reads them nearest first.
type nearest struct {
	nearestFirst
	k int64
}

func (nearest) Name() string                                     { return "Nearest" }
func (nearest) Derive(p *logical.Props, inputs []*logical.Props) { p.Pass(inputs[0]) }
func (n nearest) Hash() scalar.Hash                              { return scalar.Hash(n.k).AddExprs(n.call) }
func (n nearest) Equal(other logical.Operator) bool              { return other == logical.Operator(n) }
func (n nearest) EstimateRows(inputs []stats.Relation) float64 {
	return min(float64(n.k), inputs[0].Rows())
}
func (n nearest) Describe(d *logical.Description) { d.Add("", fmt.Sprint(n.k)) }
func (n nearest) Remap(m logical.Mapper) logical.Operator {
	return nearest{nearestFirst{m.Expr(n.call)}, n.k}
}

// treeScan supplies the property from a k-d tree, and can stop early.
type treeScan struct {
	nearestFirst
	scan logical.Scan
}

func (treeScan) Name() string { return "TreeScan" }
func (treeScan) Cost(p *cost.Profile, size *cost.Size) float64 {
	return p.IndexLookups(size.Rows, size.Figures[0], 1)
}

// distanceSort enforces the property on any input.
type distanceSort struct{ nearestFirst }

func (distanceSort) Name() string { return "DistanceSort" }
func (distanceSort) Cost(p *cost.Profile, size *cost.Size) float64 {
	return p.Sort(size.Inputs[0], size.Inputs[0].Rows)
}

func allRules() []*rules.Rule {
	return append(weir.DefaultRules(),
		// Limit k by d (Project d = distance(column, constant) (X))  →  Project d (Nearest k (X))
		rules.Explore2("FindNearest", func(b *rules.Builder, limit rules.Match[logical.Limit], project rules.Match[logical.Project]) {
			k, counted := limit.Op.Count.Const()
			for _, item := range project.Op.Items {
				if call := item.Expr; counted && !limit.Op.Ties && !limit.Op.Offset.IsSet() && distance.Is(call.Func()) &&
					slices.Equal(limit.Op.Order, logical.Ordering{logical.Asc(item.Col)}) &&
					project.Input(0).Props.NotNull.Has(call.Arg(0).Col()) && call.Arg(1).Op() == scalar.OpConst {
					b.Yield(project.Op, b.Add(nearest{nearestFirst{call}, k}, project.Input(0)))
				}
			}
		}),
		rules.Implement("Nearest", func(b *rules.Implementer, m rules.Match[nearest]) {
			if required := b.Single(nil); b.Accepts(nil, required.Distribution) {
				required.Property = m.Op.nearestFirst
				b.Offer(m.Op, rules.ReadFirst(float64(m.Op.k), m.Input(0), required))
			}
		}),
		rules.Implement("TreeScan", func(b *rules.Implementer, scan rules.Match[logical.Scan]) {
			wanted, ok := b.Property.(nearestFirst)
			if ok && b.Accepts(nil, implement.Placement(b.Context, scan.Op)) && slices.ContainsFunc(scan.Op.Table.Indexes, func(i *catalog.Index) bool {
				return i.Method == "kdtree" && scan.Op.Col(i.Columns[0].Ordinal) == wanted.call.Arg(0).Col()
			}) {
				b.Offer(treeScan{wanted, scan.Op}, rules.Figure(b.Group.Rows()))
			}
		}).TakesProperty(),
		rules.Implement("FilterNearestFirst", func(b *rules.Implementer, filter rules.Match[logical.Filter]) {
			if _, ok := b.Property.(nearestFirst); ok {
				b.Offer(physical.Filter{Filter: filter.Op}, rules.Stream(filter.Input(0), b.Required))
			}
		}).TakesProperty().Offers("Filter"),
		rules.Enforce("DistanceSort", func(b *rules.Implementer) {
			if wanted, ok := b.Property.(nearestFirst); ok && len(b.Order) == 0 {
				b.Offer(distanceSort{wanted}, rules.Drain(b.Group, physical.Required{Distribution: b.Distribution}))
			}
		}).TakesProperty(),
	)
}

// run executes the new operators on the reference engine, which needs them right and not fast.
func run(step *reference.Step, yield func(*reference.Row) bool) (err error) {
	sorted := func(rows reference.Rows, by nearestFirst) []*reference.Row {
		return slices.SortedStableFunc(rows, func(a, b *reference.Row) int {
			x, errA := scalar.Eval(by.call, a)
			y, errB := scalar.Eval(by.call, b)
			err = errors.Join(err, errA, errB)
			return x.Compare(y)
		})
	}
	var rows []*reference.Row
	switch op := step.Node.Op.(type) {
	case nearest:
		rows = slices.Collect(step.Inputs[0])
		rows = rows[:min(len(rows), int(op.k))]
	case treeScan:
		rows = sorted(step.Scan(op.scan)[step.Worker], op.nearestFirst)
	case distanceSort:
		rows = sorted(step.Inputs[0], op.nearestFirst)
	default:
		return errors.ErrUnsupported
	}
	slices.Values(rows)(yield)
	return err
}

func main() {
	shops := &catalog.Table{
		Name: "shops", Columns: []catalog.Column{{Name: "id", Type: scalar.Int}, {Name: "place", Type: point, NotNull: true}},
		Indexes: []*catalog.Index{{Name: "by_place", Method: "kdtree", Columns: []catalog.IndexColumn{{Ordinal: 1}}}},
	}
	cat := catalog.NewMemory(shops)
	cat.PutFunction(distance)
	store := reference.NewStore(cat)
	for id := range int64(1000) {
		check(store.Insert(shops, [][]scalar.Value{{scalar.IntValue(id), scalar.TextValue(fmt.Sprint(id%40, id/40))}}))
	}
	query, err := logical.From("shops").
		Extend(logical.Fn("distance", logical.Col("place"), logical.Lit("7.1 3.3")).As("away")).
		Sort(logical.Col("away")).Limit(3).Project(logical.Col("id"), logical.Col("place")).Build(cat)
	check(err)
	optimizer, err := weir.New(weir.Options{Rules: allRules()})
	check(err)
	plan, err := optimizer.Optimize(context.Background(), query)
	check(err)
	fmt.Print(explain.Text(plan, explain.Options{HideRows: true, HideCosts: true}))
	result, err := (&reference.Engine{Source: store, Extensions: []reference.Extension{run}}).Run(context.Background(), plan)
	check(err)
	fmt.Println(result.Rows)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
