package validate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// stream is a node with what is known of how its rows are arranged. Every one of the orders and spreads holds.
type stream struct {
	*physical.Node
	orders  []logical.Ordering
	spreads []physical.Distribution
	// ordered is the input whose order the node keeps, if any. It may know dependencies that the node's own group does not.
	ordered *stream
	// same is the node again, with the properties of its own group in place of those that its parent sees.
	same *stream
}

func (s *stream) keepOrderOf(input *stream) { s.orders, s.ordered = input.orders, input }

func (s *stream) isSorted(want logical.Ordering) bool {
	satisfies := func(have logical.Ordering) bool { return s.Props.Satisfies(have, want) }
	if satisfies(nil) || slices.ContainsFunc(s.orders, satisfies) {
		return true
	}
	if s.ordered == nil || !want.Cols().SubsetOf(s.Props.Cols) {
		return false
	}
	want = s.Props.Reduce(want)
	restated := s.Props.OrderOn(want, s.ordered.Props.Cols)
	return len(restated) == len(want) && s.ordered.isSorted(restated)
}

var (
	anywhere   = physical.Distribution{}
	single     = physical.Distribution{Kind: physical.Single}
	replicated = physical.Distribution{Kind: physical.Replicated}
)

func hashed(cols []scalar.ColID) physical.Distribution {
	if len(cols) == 0 || slices.Contains(cols, 0) {
		return anywhere
	}
	return physical.Distribution{Kind: physical.Hashed, Cols: cols}
}

func clustered(cols scalar.ColSet) physical.Distribution {
	if cols.Empty() {
		return single
	}
	return physical.Distribution{Kind: physical.Clustered, Cols: cols.Slice()}
}

func (s *stream) lies(want physical.Distribution) bool {
	return slices.ContainsFunc(s.spreads, func(have physical.Distribution) bool { return have.Satisfies(want, s.Props) }) ||
		s.same != nil && s.same.lies(want)
}

func (c *checker) spread(s *stream, want physical.Distribution) error {
	if c.Workers <= 1 || s.lies(want) {
		return nil
	}
	return fmt.Errorf("the rows of %s are not known to be %s %v", s.Op.Name(), want.Kind, want.Cols)
}

func (c *checker) sorted(s *stream, want logical.Ordering) error {
	if s.isSorted(want) {
		return nil
	}
	return fmt.Errorf("the rows of %s are not known to be sorted by %+v", s.Op.Name(), want)
}

// grouped checks that rows which agree on cols are neighbors, and sorted among themselves by within.
func (c *checker) grouped(s *stream, order logical.Ordering, cols scalar.ColSet, within logical.Ordering) error {
	facts, n := s.Props.Facts(), 0
	for n < len(order) && facts.Closure(cols).Has(order[n].Col) {
		n++
	}
	if !cols.Intersect(s.Props.Cols).SubsetOf(facts.Closure(order[:n].Cols())) {
		return fmt.Errorf("order %+v does not bring together the rows that agree on %v", order, cols.Slice())
	}
	return c.sorted(s, slices.Concat(order[:n], within))
}

// derive returns how an operator arranges its output, and an error if its inputs are not as it needs them.
func (c *checker) derive(n *physical.Node, in []*stream) (*stream, error) {
	out := &stream{Node: n, spreads: []physical.Distribution{anywhere}}
	if len(in) > 0 {
		out.spreads = in[0].spreads
	}
	var err error
	switch op := n.Op.(type) {
	case physical.TableScan:
		out.spreads[0] = placement(op.Scan)
	case physical.IndexScan:
		out.spreads[0], out.orders = placement(op.Scan), []logical.Ordering{op.Order()}
	case physical.IndexRangeScan:
		out.spreads[0], out.orders = placement(op.Scan), []logical.Ordering{op.Order()}
	case physical.SourceScan:
		out.spreads[0], out.orders = placement(op.Scan), []logical.Ordering{op.Order()}
	case physical.Values, physical.Series, physical.TableFunction, physical.WorkTableScan, physical.IndexSkipScan,
		physical.SourceQuery:
		out.spreads[0] = single
	case physical.CTEConsumer:
		out.spreads = append(out.spreads, c.consumed(op)...)
	case physical.Filter, physical.Project, physical.IndexLookupJoin, physical.IndexRangeJoin:
		out.keepOrderOf(in[0])
	case physical.CTEProducer:
		err = c.spread(in[0], anywhere)
	case physical.Sequence:
		out.keepOrderOf(in[1])
		out.spreads = in[1].spreads
	case physical.Exchange:
		out.orders, out.spreads = []logical.Ordering{op.Order}, []physical.Distribution{op.To}
		err = errors.Join(c.sorted(in[0], op.Order), c.spread(in[0], anywhere))
	case physical.UnionAll:
		out.spreads, err = c.united(n, op, in)
	case physical.Apply:
		out.keepOrderOf(in[0])
		err = errors.Join(c.spread(in[0], single), c.spread(in[1], single))
	case physical.RecursiveUnion:
		out.spreads, err = []physical.Distribution{single}, errors.Join(c.spread(in[0], single), c.spread(in[1], single))
	case physical.HashJoin:
		err = c.join(out, op.Join, op.BuildLeft, in[0], in[1])
	case physical.PartitionwiseJoin:
		out.spreads, err = []physical.Distribution{anywhere}, pairedPartitions(op)
		if op.Kind != logical.FullJoin {
			out.spreads = append(out.spreads, clustered(scalar.Cols(op.Left.Cols...)))
		}
	case physical.PartitionwiseAggregate:
		out.spreads, err = []physical.Distribution{clustered(scalar.Cols(op.By.Cols...))}, wholeGroups(op)
	case physical.NestedLoopJoin:
		err = c.join(out, op.Join, false, in[0], in[1])
	case physical.MergeJoin:
		err = errors.Join(c.join(out, op.Join, false, in[0], in[1]), c.merged(op, in[0], in[1]))
	default:
		err = c.deriveRanked(out, in)
	}
	return out, err
}

// deriveRanked is derive for the operators that sort, limit or group one input.
func (c *checker) deriveRanked(out *stream, in []*stream) error {
	switch op := out.Op.(type) {
	case physical.Sort:
		out.orders = []logical.Ordering{op.Order}
		return c.sorted(in[0], op.Order[:op.Presorted])
	case physical.Limit:
		out.keepOrderOf(in[0])
		out.orders = append(slices.Clip(out.orders), op.Order)
		return errors.Join(c.sorted(in[0], op.Order), c.phased(in[0], op.Phase, scalar.ColSet{}))
	case physical.TopN:
		out.orders = []logical.Ordering{op.Order}
		return c.phased(in[0], op.Phase, scalar.ColSet{})
	case physical.PartitionTopN:
		return c.spread(in[0], clustered(op.Partition))
	case physical.Window:
		out.keepOrderOf(in[0])
		return errors.Join(c.grouped(in[0], op.Sorted, op.Partition, op.Order), c.spread(in[0], clustered(op.Partition)))
	case physical.HashAggregate:
		if op.Keys.Empty() {
			return errors.New("it has no keys")
		}
		return c.phased(in[0], op.Phase, op.Keys)
	case physical.StreamAggregate:
		out.orders, out.ordered = []logical.Ordering{op.Sorted}, in[0]
		if op.Keys.Empty() && op.Phase == logical.Local {
			out.spreads = []physical.Distribution{anywhere}
		}
		return errors.Join(c.sorted(in[0], op.Sorted), c.grouped(in[0], op.Sorted, op.Keys, nil), c.phased(in[0], op.Phase, op.Keys))
	case physical.TopNAggregate:
		out.orders = []logical.Ordering{op.Limit.Order}
		return errors.Join(c.spread(in[0], clustered(op.Aggregate.Keys)), c.phased(in[0], op.Limit.Phase, scalar.ColSet{}))
	case physical.GroupingSets:
		common := scalar.Cols(op.Keys...)
		for _, set := range op.Sets {
			common = common.Intersect(set)
		}
		if !in[0].lies(single) {
			out.spreads = []physical.Distribution{anywhere}
		}
		return c.spread(in[0], clustered(common))
	}
	out.orders, out.spreads = []logical.Ordering{out.Required.Order}, []physical.Distribution{out.Required.Distribution}
	return nil
}

// phased checks the input of an operator that must see all rows that agree on keys, unless it is Local.
func (c *checker) phased(in *stream, phase logical.Phase, keys scalar.ColSet) error {
	if phase == logical.Local {
		return c.spread(in, anywhere)
	}
	return c.spread(in, clustered(keys))
}

func placement(scan logical.Scan) physical.Distribution {
	var cols []scalar.ColID
	for _, ordinal := range scan.Table.DistributedBy {
		cols = append(cols, scan.Col(ordinal))
	}
	return hashed(cols)
}

// translated returns, for each of cols, the column of to at the place that it has in from, or zero.
func translated(cols, from, to []scalar.ColID) []scalar.ColID {
	return scalar.Map(cols, func(col scalar.ColID) scalar.ColID {
		if i := slices.Index(from, col); i >= 0 {
			return to[i]
		}
		return 0
	})
}

func (c *checker) consumed(op physical.CTEConsumer) (spreads []physical.Distribution) {
	if producer := c.producers[op.CTE.ID]; producer != nil {
		for _, spread := range producer.spreads {
			if spread.Cols = translated(spread.Cols, op.From, op.Cols); !slices.Contains(spread.Cols, 0) {
				spreads = append(spreads, spread)
			}
		}
	}
	return spreads
}

// united finds a union Single, or hashed as required, if all its inputs are.
func (c *checker) united(n *physical.Node, op physical.UnionAll, in []*stream) (spreads []physical.Distribution, err error) {
	wanted, allSingle, allHashed := n.Required.Distribution.Cols, true, true
	for i, input := range in {
		err = errors.Join(err, c.spread(input, anywhere))
		allSingle = allSingle && input.lies(single)
		allHashed = allHashed && input.lies(hashed(translated(wanted, op.Cols, op.From[i])))
	}
	spreads = append(spreads, anywhere)
	if allSingle {
		spreads = append(spreads, single)
	}
	if allHashed && scalar.Cols(wanted...).SubsetOf(scalar.Cols(op.Cols...)) {
		spreads = append(spreads, hashed(wanted))
	}
	return spreads, err
}
