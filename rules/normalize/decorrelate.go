package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// apply joins left to a right input that may read its rows: by a Join if it can, and otherwise by an Apply.
func (z *normalizer) apply(op logical.Join, left, right *logical.Node) *logical.Node {
	z.needsPush, z.hasPadding = true, true
	outer := right.Props().Outer.Intersect(left.Props().Cols)
	if outer.Empty() {
		z.needsSimplify = z.needsSimplify || needsTidying(left) || needsTidying(right)
		return logical.New(op, left, right)
	}
	volatile := right.Props().Traits.Has(scalar.Volatile) ||
		op.Kind == logical.LeftJoin && slices.ContainsFunc(op.Conds, isVolatile)
	if !volatile && z.Enabled(decorrelate) {
		d := decorrelator{normalizer: z, left: left, right: right, outer: outer}
		if p := d.pull(z.placedIfFallible(right)); !d.failed {
			z.Fire(decorrelate)
			return d.finish(op, p)
		}
	}
	return logical.New(logical.Apply{Join: op}, left, right)
}

// placedIfFallible moves the conditions of a subquery that can fail to their tables, which shows what guards what.
func (z *normalizer) placedIfFallible(n *logical.Node) *logical.Node {
	if !n.Props().Traits.Has(scalar.Fallible) || !z.Enabled(pushFilter) {
		return n
	}
	outer := z.outer
	z.outer = n.Props().Outer
	defer func() { z.outer = outer }()
	return z.push(n, nil, scalar.ColSet{})
}

// needsTidying reports whether simplifyJoin could make something of this input.
func needsTidying(input *logical.Node) bool {
	_, ok := liftable(input, false)
	return ok || isEmpty(input) || isOneRow(input)
}

// decorrelator removes the references to one left input from a subquery.
//
// It pulls what reads the left row up through the subquery, until it can stand in or above a join. An operator that
// works on groups of rows lets equalities pass, by grouping on their inner sides too. Whatever else cannot pass is
// evaluated on the spot, for all distinct values of the outer columns at once: see bind.
type decorrelator struct {
	*normalizer
	left, right *logical.Node
	outer       scalar.ColSet
	// source is the CTE that domains read. Once it is set, left reads it too, and lacks its With.
	source *shared
	// bound holds the CTEs whose definitions were correlated, with their domains.
	bound  map[logical.ID]boundCTE
	failed bool
}

// pulled is a correlated relation as an uncorrelated node and what remains to be done for each outer row:
// keep the rows of its domain that pass conds, and compute items.
type pulled struct {
	node   *logical.Node
	domain *domain
	conds  []*scalar.Expr
	items  []logical.Item
	// single marks an aggregate with no keys. One row of node at most passes conds, and a row of NULLs stands in for a
	// missing one. That row must then pass having. All of the relation's columns are items.
	single bool
	having []*scalar.Expr
}

func (d *decorrelator) correlated(e *scalar.Expr) bool { return e.Cols().Intersects(d.outer) }

func (d *decorrelator) outerOf(n *logical.Node) scalar.ColSet {
	return n.Props().Outer.Intersect(d.outer)
}

func (d *decorrelator) fail(n *logical.Node) pulled {
	d.failed = true
	return pulled{node: n}
}

func (d *decorrelator) finish(op logical.Join, p pulled) *logical.Node {
	if d.source == nil {
		n := d.attach(op, d.left, p)
		_, isJoin := n.Op.(logical.Join)
		d.needsSimplify = d.needsSimplify || !isJoin || needsTidying(d.left) || needsTidying(p.node)
		return n
	}
	d.needsSimplify = true
	d.Fire(decorrelateByDomain)
	return d.source.around(d.attach(op, d.left, p))
}

// attach joins a pulled relation to the rows that it reads.
func (d *decorrelator) attach(op logical.Join, left *logical.Node, p pulled) *logical.Node {
	defs := define(p.items)
	conds, test := defs.inlineAll(op.Conds), defs.inline(op.Test)
	if p.single {
		on, inner := d.allConds(p), p.node.Props().Cols
		if op.Kind == logical.LeftJoin {
			// A row that fails these needs no group, and padding alone may give it its NULLs.
			gates := physical.Gates(op, defs.cols.Union(inner))
			hasValue := func(item logical.Item) bool { return !nullWhenPadded(item.Expr, inner) }
			on = concat(on, gates)
			if len(gates) == len(conds) && !slices.ContainsFunc(p.items, hasValue) {
				conds = nil
			}
		}
		joined := logical.New(logical.Join{Kind: logical.LeftJoin, Conds: on}, left, p.node)
		if (itemTraits(p.items) | scalar.TraitsOf(p.having...)).Has(scalar.Fallible) {
			joined = d.fenced(joined) // the groups that no outer row asks for end here
		}
		return attachSingle(op, joined, concat(p.having, conds), test, p.items)
	}
	op.Conds, op.Test = concat(d.allConds(p), conds), test
	if op.Kind == logical.LeftJoin {
		p = d.paddable(p, op.Conds)
	}
	joined := logical.New(op, left, p.node)
	if !op.Kind.KeepsRight() {
		return joined
	}
	return extend(joined, p.items...)
}

// attachSingle does a join's work where each left row already stands beside its one candidate.
func attachSingle(
	op logical.Join, joined *logical.Node, conds []*scalar.Expr, test *scalar.Expr, items []logical.Item,
) *logical.Node {
	matches := scalar.And(conds...)
	switch {
	case op.Kind == logical.SemiJoin:
		return filter(joined, conds...)
	case op.Kind == logical.AntiJoin:
		return filter(joined, notTrue(matches))
	case op.Kind == logical.MarkJoin && test == nil:
		return extend(joined, logical.Item{Col: op.Mark, Expr: both(matches, scalar.True)})
	case op.Kind == logical.MarkJoin:
		return extend(joined, logical.Item{Col: op.Mark, Expr: both(matches, test)})
	case op.Kind == logical.LeftJoin && len(conds) > 0:
		return extend(joined, mapItems(items, func(e *scalar.Expr) *scalar.Expr { return when(matches, e) })...)
	}
	return extend(filter(joined, conds...), items...)
}

// paddable makes p's items NULL in the rows that a left join on conds pads.
func (d *decorrelator) paddable(p pulled, conds []*scalar.Expr) pulled {
	cols := p.node.Props().Cols
	if !slices.ContainsFunc(p.items, func(item logical.Item) bool { return !nullWhenPadded(item.Expr, cols) }) {
		return p
	}
	witness := p.node.Props().NotNull.Union(logical.NullRejected(conds)).Intersect(cols).First()
	if witness == 0 {
		p.node, witness = d.compute(p.node, "present", scalar.True)
	}
	present := scalar.Not(scalar.IsNull(d.Columns.Ref(witness)))
	p.items = mapItems(p.items, func(e *scalar.Expr) *scalar.Expr {
		if nullWhenPadded(e, cols) {
			return e
		}
		return when(present, e)
	})
	return p
}

func (d *decorrelator) pull(n *logical.Node) pulled {
	d.poll()
	if d.failed || d.outerOf(n).Empty() {
		return pulled{node: n}
	}
	switch op := n.Op.(type) {
	case logical.Filter:
		return d.pullFilter(d.pull(n.Inputs[0]), op.Conds)
	case logical.Fence:
		p := d.pull(n.Inputs[0])
		p.node = d.fenced(p.node)
		return p
	case logical.Project:
		return d.pullProject(d.pull(n.Inputs[0]), op.Items)
	case logical.Join:
		return d.pullJoin(n, op)
	case logical.Apply:
		return d.pullApply(n, op)
	case logical.Aggregate:
		return d.pullAggregate(n, op)
	case logical.GroupingSets:
		return d.pullGroupingSets(n, op)
	case logical.Window:
		return d.pullWindow(n, op)
	case logical.PartitionLimit:
		p, keys, inside := d.partitioned(n)
		op = inside.(logical.PartitionLimit)
		op.Partition = op.Partition.Union(keys)
		p.node = logical.New(op, p.node)
		return p
	case logical.Limit:
		return d.pullLimit(n, op)
	case logical.UnionAll:
		return d.pullUnion(n, op)
	case logical.Values:
		return d.pullValues(op)
	case logical.With:
		return d.pullWith(n, op)
	case logical.Consumer:
		return d.pullConsumer(n, op)
	}
	return d.fail(n)
}

func (d *decorrelator) pullFilter(p pulled, conds []*scalar.Expr) pulled {
	defs := define(p.items)
	if !defs.canInlineAll(conds) {
		p = d.bind(p, scalar.ColSet{})
	} else {
		conds = defs.inlineAll(conds)
	}
	if p.single {
		p.having = concat(p.having, conds)
		return p
	}
	var guarded []*scalar.Expr
	for _, cond := range logical.InOrder(conds) {
		switch {
		case canFail(cond) && (guarded != nil || d.awaits(cond, p)):
			guarded = append(guarded, cond)
		case d.correlated(cond):
			p.conds = append(slices.Clip(p.conds), cond)
		default:
			p.node = filter(p.node, cond)
		}
	}
	if guarded != nil {
		p.conds = append(slices.Clip(p.conds), both(scalar.And(d.allConds(p)...), scalar.And(guarded...)))
	}
	return p
}

// awaits reports whether a condition that can fail must wait for those that p holds back, so as not to meet rows that
// no outer row asks for. The outer side of an equality waits only for conditions on the outer row.
func (d *decorrelator) awaits(cond *scalar.Expr, p pulled) bool {
	inner := p.node.Props().Cols
	if eq, ok := logical.EqualityBetween(cond, d.outer, inner); ok && !canFail(eq.Right) {
		return logical.Guarded(eq.Left, p.conds, inner)
	}
	if p.domain == nil && cond.Cols().Intersects(inner) && d.correlated(cond) && !hidesJoin(p.node) {
		// Between the same two tables, the conditions end up beside each other.
		outer := cond.Cols().Union(scalar.ColsOf(p.conds...)).Minus(inner).Slice()
		read := d.Columns.Get(outer[0]).Read
		ofOtherRead := func(col scalar.ColID) bool { return d.Columns.Get(col).Read != read }
		if read != 0 && !slices.ContainsFunc(outer, ofOtherRead) {
			_, isKey := logical.EqualityBetween(cond, d.outer, inner)
			return isKey && len(p.conds) > 0
		}
	}
	return len(p.conds) > 0 || p.domain != nil
}

func (d *decorrelator) pullProject(p pulled, items []logical.Item) pulled {
	defs := define(p.items)
	if slices.ContainsFunc(items, func(item logical.Item) bool { return !defs.canInline(item.Expr) }) {
		p = d.bind(p, scalar.ColSet{})
	} else {
		items = mapItems(items, defs.inline)
	}
	// An item that may fail waits until the rows that no outer row asks for are gone.
	later, now := partition(items, func(item logical.Item) bool {
		return p.single || d.correlated(item.Expr) || len(p.conds) > 0 && canFail(item.Expr)
	})
	if asked := d.allConds(p); len(asked) > 0 && !p.single {
		later = mapItems(later, func(e *scalar.Expr) *scalar.Expr {
			if canFail(e) {
				return when(scalar.And(asked...), e)
			}
			return e
		})
	}
	p.node, p.items = extend(p.node, now...), concat(p.items, later)
	return p
}

func (d *decorrelator) pullValues(op logical.Values) pulled {
	row := func(cols []scalar.ColID, exprs []*scalar.Expr) *logical.Node {
		items := make([]logical.Item, len(cols))
		for i, col := range cols {
			items[i] = logical.Item{Col: col, Expr: exprs[i]}
		}
		return extend(oneRow(), items...)
	}
	if len(op.Rows) == 1 {
		return d.pull(row(op.Cols, op.Rows[0]))
	}
	union, inputs := logical.UnionAll{Cols: op.Cols}, make([]*logical.Node, len(op.Rows))
	for i, exprs := range op.Rows {
		cols := scalar.Map(op.Cols, d.Columns.Like)
		union.From, inputs[i] = append(union.From, cols), row(cols, exprs)
	}
	return d.pull(logical.New(union, inputs...))
}

// rows returns n pulled as a plain set of rows, which a join can take.
func (d *decorrelator) rows(n *logical.Node) pulled {
	p := d.pull(n)
	if p.single {
		return d.bind(p, scalar.ColSet{})
	}
	return p
}

// askedFor drops the rows of p that no outer row asks for, before a join whose conditions can fail meets them.
func (d *decorrelator) askedFor(p pulled) pulled {
	if len(p.conds) > 0 || len(p.items) > 0 {
		p = d.bind(p, scalar.ColSet{})
		p.node = d.fenced(p.node)
	}
	return p
}

func (d *decorrelator) pullJoin(n *logical.Node, op logical.Join) pulled {
	switch op.Kind {
	case logical.InnerJoin:
		left, right := d.rows(n.Inputs[0]), d.rows(n.Inputs[1])
		var own logical.Join
		if slices.ContainsFunc(op.Conds, canFail) && !slices.ContainsFunc(op.Conds, d.correlated) {
			left, right, own, op = d.askedFor(left), d.askedFor(right), op, logical.Join{}
		}
		left.node = logical.New(own, left.node, right.node)
		left.conds, left.items = concat(left.conds, d.allConds(right)), concat(left.items, right.items)
		return d.pullFilter(left, op.Conds)
	case logical.FullJoin:
		return d.pullFullJoin(n, op)
	}
	left, needs := d.rows(n.Inputs[0]), op.Reads().Union(n.Inputs[1].Props().Outer)
	if slices.ContainsFunc(op.Conds, canFail) {
		left = d.askedFor(left)
	}
	if !needs.Intersects(d.outer) && !needs.Intersects(define(left.items).cols) {
		left.node = logical.New(op, left.node, n.Inputs[1])
		return left
	}
	// The left input's own domain supplies the outer values, for which the right input is a subquery like any other.
	left = d.bind(left, needs)
	right, inside := d.pull(n.Inputs[1]), d.inside(left.domain)
	right.conds, right.domain = inside.Exprs(d.allConds(right)), nil
	right.items, right.having = mapItems(right.items, inside.Expr), inside.Exprs(right.having)
	left.node = d.attach(op.Remap(inside).(logical.Join), left.node, right)
	return left
}

// pullApply passes an Apply that had to stay, provided that only its left input is correlated.
func (d *decorrelator) pullApply(n *logical.Node, op logical.Apply) pulled {
	left, needs := d.rows(n.Inputs[0]), op.Reads().Union(n.Inputs[1].Props().Outer)
	if needs.Intersects(d.outer) {
		return d.fail(n)
	}
	if n.Inputs[1].Props().Traits.Has(scalar.Fallible) || slices.ContainsFunc(op.Conds, canFail) {
		left = d.askedFor(left)
	}
	if needs.Intersects(define(left.items).cols) {
		left = d.bind(left, scalar.ColSet{})
	}
	left.node = logical.New(op, left.node, n.Inputs[1])
	return left
}
