package duckdb

import (
	"slices"
	"strconv"

	"github.com/weir/weir/cost"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// shareSubplans makes a CTE of a subplan that the plan repeats, as DuckDB does itself only when it orders the joins.
// It works on the finished plan, since most such twins are made by join ordering and by the rules that copy a join.
//
//	UnionAll                     Sequence
//	├─ min(a) of X               ├─ CTEProducer: min(a), max(b) of X
//	└─ max(b) of X        →      └─ UnionAll of two CTEConsumers
var shareSubplans = rules.Switch("ShareSubplans").
	Doc("DuckDB: compute once, as a CTE, a subplan that the plan repeats")

// maxForms is how many different subplans with one hash a twin is compared with, which keeps the work linear.
const maxForms = 16

// shared is a subplan that does the work of all its readers.
type shared struct {
	definition *physical.Node
	readers    []reader
}

// reader is a twin, and the definition's column for each of its own.
type reader struct {
	*physical.Node
	from renaming
}

type sharer struct {
	*rules.Context
	plan *physical.Plan
	// replaced has the consumer for each reader. Its nil entries are for the nodes below one.
	replaced  map[*physical.Node]*physical.Node
	producers []*physical.Node
}

func shareTwins(c *rules.Context, plan *physical.Plan) {
	if !c.Enabled(shareSubplans) {
		return
	}
	s := &sharer{Context: c, plan: plan, replaced: map[*physical.Node]*physical.Node{}}
	for _, twins := range findTwins(plan) {
		for _, form := range s.unite(twins) {
			if len(form.readers) > 1 {
				s.share(form)
			}
		}
	}
	if len(s.producers) == 0 {
		return
	}
	root := s.rewrite(plan.Root)
	for _, producer := range slices.Backward(s.producers) {
		sequence := *root
		sequence.Op, sequence.Inputs = physical.Sequence{}, []*physical.Node{producer, root}
		sequence.Cost += producer.Cost
		root = &sequence
	}
	plan.Root = root
}

// unite sorts subplans with one hash into those that are really the same. It skips what a larger one has replaced.
func (s *sharer) unite(twins []*physical.Node) []*shared {
	var forms []*shared
	for _, n := range twins {
		if _, gone := s.replaced[n]; gone || !n.Props.Repeatable() {
			continue
		}
		admitted := slices.ContainsFunc(forms, func(form *shared) bool { return form.admit(n) })
		if !admitted && len(forms) < maxForms {
			forms = append(forms, &shared{definition: n, readers: []reader{{Node: n}}})
		}
	}
	return forms
}

// admit makes n a reader, if it is the same subplan.
func (s *shared) admit(n *physical.Node) bool {
	from := renaming{}
	merged := merge(s.definition, n, from)
	if merged != nil {
		s.definition, s.readers = merged, append(s.readers, reader{n, from})
	}
	return merged != nil
}

// share makes a producer and its consumers, if they cost less than the readers do apart.
func (s *sharer) share(form *shared) {
	definition := form.definition
	definition.Times = 1
	cte := s.Columns.NewCTE("common"+strconv.Itoa(len(s.producers)+1), logicalTree(definition))
	producer := &physical.Node{
		Op:     physical.CTEProducer{CTE: cte, Kind: "full", Cols: definition.Cols},
		Inputs: []*physical.Node{definition},
		Cols:   definition.Cols, Rows: definition.Rows, Props: definition.Props, Group: definition.Group,
	}
	producer.Cost = definition.Cost + s.price(producer)
	report, consumers := physical.CTEReport{CTE: cte}, map[*physical.Node]*physical.Node{}
	together, apart := producer.Cost, 0.0
	for _, r := range form.readers {
		cols := r.Cols.Slice()
		read := logical.Consumer{CTE: cte, Read: s.Columns.NewRead(), Cols: cols, From: scalar.Map(cols, r.from.col)}
		consumer := *r.Node
		consumer.Op, consumer.Inputs = physical.CTEConsumer{Consumer: read}, nil
		consumer.Cost = s.price(&consumer)
		together, apart = together+consumer.Cost, apart+r.Cost
		consumers[r.Node] = &consumer
		report.Consumers = append(report.Consumers, physical.ConsumerReport{Consumer: read})
	}
	if together >= apart {
		return
	}
	s.Fire(shareSubplans)
	for _, r := range form.readers {
		for n := range r.All() {
			s.replaced[n] = consumers[n]
		}
	}
	report.Producers = []physical.ProducerReport{
		{Kind: "full", Rows: producer.Rows, Cost: together, Chosen: true},
		{Kind: "inline", Cost: apart},
	}
	s.producers, s.plan.CTEs = append(s.producers, producer), append(s.plan.CTEs, report)
}

// price returns the cost of a producer or a consumer alone.
func (s *sharer) price(n *physical.Node) float64 {
	flow := cost.Flow{Rows: n.Rows, Width: float64(max(n.Cols.Len(), 1))}
	size := &cost.Size{Flow: flow, Inputs: slices.Repeat([]cost.Flow{flow}, len(n.Inputs))}
	return s.CostModel.Cost(n.Op, size) / float64(s.plan.Workers)
}

// rewrite puts the consumers in place, and takes what they save off the costs above them.
func (s *sharer) rewrite(n *physical.Node) *physical.Node {
	if consumer := s.replaced[n]; consumer != nil {
		return consumer
	}
	for i, input := range n.Inputs {
		before := input.Cost
		n.Inputs[i] = s.rewrite(input)
		n.Cost = max(n.Cost+(n.Inputs[i].Cost-before)*max(input.Times, 1), 0)
	}
	return n
}
