package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// duplicates says whether the operators above can tell how often a row occurs.
type duplicates bool

const (
	counted duplicates = false
	ignored duplicates = true
)

func (z *normalizer) pruneQuery(q *logical.Query) {
	z.needsSimplify = false
	clear(z.ctes)
	z.use(q.Needs())
	z.pruning = true
	q.Root = z.prune(q.Root, counted)
	z.pruning, z.IgnoresDuplicates = false, false
}

// use marks columns as live. Every reader of a column is visited before the operator that defines it.
func (z *normalizer) use(cols scalar.ColSet) {
	for col := range cols.All() {
		z.col(col).usedIn = z.round
	}
}

func (z *normalizer) useAll(exprs []*scalar.Expr) {
	for _, e := range exprs {
		z.use(e.Cols())
	}
}

func (z *normalizer) useList(cols []scalar.ColID) {
	for _, col := range cols {
		z.col(col).usedIn = z.round
	}
}

func (z *normalizer) isLive(col scalar.ColID) bool { return z.col(col).usedIn == z.round }

// Live implements rules.Walker.
func (z *normalizer) Live(cols scalar.ColSet) scalar.ColSet {
	if !z.pruning {
		return cols
	}
	live := make([]scalar.ColID, 0, 32)
	for col := range cols.All() {
		if z.isLive(col) {
			live = append(live, col)
		}
	}
	return scalar.Cols(live...)
}

// keeps reports whether a column, whose computation has the given traits, has to stay.
func (z *normalizer) keeps(col scalar.ColID, traits scalar.Traits) bool {
	if z.isLive(col) || traits.Has(scalar.SideEffects) || !z.prunes {
		return true
	}
	z.Fire(pruneColumns)
	return false
}

// kept appends the positions of the columns that have to stay.
func (z *normalizer) kept(positions []int, cols []scalar.ColID) []int {
	for i, col := range cols {
		if z.keeps(col, 0) {
			positions = append(positions, i)
		}
	}
	return positions
}

// prune returns n without the columns that are not live, and without the operators that only computed those.
func (z *normalizer) prune(n *logical.Node, dups duplicates) *logical.Node {
	z.poll()
	z.IgnoresDuplicates = bool(dups)
	n = z.rewrittenAbove(rules.Prune, n)
	if z.canFail && (hasFallibleConds(n.Op) || joinsOnFallible(n) || appliesFallible(n)) {
		z.dangers++
		defer func() { z.dangers-- }()
	}
	switch op := n.Op.(type) {
	case logical.Fence:
		if z.dangers > 0 {
			return withInputs(n, z.prune(n.Inputs[0], dups))
		}
		z.Again()
		return z.prune(n.Inputs[0], dups)
	case logical.Scan:
		if kept := z.kept(make([]int, 0, 32), op.Cols); len(kept) < len(op.Cols) {
			op.Cols, op.Ordinals = pick(op.Cols, kept), pick(op.Ordinals, kept)
			return logical.New(op)
		}
		return n
	case logical.Filter:
		z.useAll(op.Conds)
		return withInputs(n, z.prune(n.Inputs[0], dups.unless(scalar.TraitsOf(op.Conds...))))
	case logical.Project:
		return z.pruneProject(n, op, dups)
	case logical.Join:
		return z.pruneJoin(n, op, dups)
	case logical.Apply:
		z.use(op.Reads())
		right := z.prune(n.Inputs[1], counted)
		z.use(right.Props().Outer)
		z.needsSimplify = z.needsSimplify ||
			!isCorrelated(n.Inputs[0], right) && !right.Props().Traits.Has(scalar.Volatile)
		return withInputs(n, z.prune(n.Inputs[0], counted), right)
	case logical.Aggregate:
		return z.pruneAggregate(n, op)
	case logical.GroupingSets:
		op.Calls = z.keptCalls(op.Calls)
		return z.pruneInputs(n, op)
	case logical.Window:
		op.Calls, _ = partition(op.Calls, func(c logical.WindowCall) bool { return z.keeps(c.Col, c.Traits()) })
		if len(op.Calls) == 0 {
			z.Again()
			return z.prune(n.Inputs[0], dups)
		}
		return z.pruneInputs(n, op)
	case logical.UnionAll:
		return z.pruneUnion(n, op, dups)
	case logical.Values:
		return z.pruneValues(n, op)
	case logical.With:
		return z.pruneWith(n, op, dups)
	case logical.Consumer:
		return z.pruneConsumer(n, op, dups)
	case logical.Limit, logical.PartitionLimit, logical.Recursive:
	case logical.Host:
		return z.pruneHost(n)
	case logical.OutputPruner:
		pruned := logical.New(op.PruneOutput(z.Live(n.Props().Cols)))
		if pruned.Props().Cols != n.Props().Cols && z.prunes {
			z.Fire(pruneColumns)
			n = pruned
		}
	case logical.ColumnPruner:
		z.use(op.InputNeeds(z.Live(n.Props().Cols)))
	default:
		for _, input := range n.Inputs {
			z.use(input.Props().Cols)
		}
		z.use(op.Reads())
		return n.MapInputs(func(input *logical.Node) *logical.Node {
			return z.keepColumns(op, input, z.prune(input, counted))
		})
	}
	return z.pruneInputs(n, n.Op)
}

// unless returns counted if an expression with these traits gives each duplicate its own value.
func (d duplicates) unless(traits scalar.Traits) duplicates {
	if traits.Has(scalar.Volatile) {
		return counted
	}
	return d
}

func (z *normalizer) pruneInputs(n *logical.Node, op logical.Operator) *logical.Node {
	z.use(op.Reads())
	prune := func(input *logical.Node) *logical.Node { return z.prune(input, counted) }
	return rebuild(n, op, scalar.Map(n.Inputs, prune)...)
}

func (z *normalizer) pruneProject(n *logical.Node, op logical.Project, dups duplicates) *logical.Node {
	pass := z.Live(op.Pass)
	if !z.prunes {
		pass = op.Pass
		z.use(pass)
	}
	items, dropped := partition(op.Items, func(item logical.Item) bool { return z.keeps(item.Col, item.Expr.Traits()) })
	for _, item := range items {
		z.use(item.Expr.Cols())
	}
	input := z.prune(n.Inputs[0], dups.unless(itemTraits(items)))
	// What is left of the project may now merge or move, or its neighbors may once it is gone.
	z.needsSimplify = z.needsSimplify || len(dropped) > 0 && !isLeaf(input)
	switch {
	case len(items) == 0 && z.Enabled(removeRenames):
		z.Fire(removeRenames)
		return input
	case len(dropped) == 0 && pass == op.Pass:
		return withInputs(n, input)
	}
	return logical.New(logical.Project{Pass: pass, Items: items}, input)
}

func (z *normalizer) pruneJoin(n *logical.Node, op logical.Join, dups duplicates) *logical.Node {
	if op.Kind == logical.MarkJoin && !z.effects(n) && !z.keeps(op.Mark, 0) {
		z.Again()
		return z.prune(n.Inputs[0], dups)
	}
	z.use(op.Reads())
	// Only a read of a CTE is told that a join's duplicates are ignored. Another input would drop a DISTINCT that
	// keeps the join small.
	passes := dups == ignored && op.Movable() && (op.Kind == logical.InnerJoin || op.Kind == logical.SemiJoin)
	hidden := !op.Kind.KeepsRight() && op.Movable()
	left := z.prune(n.Inputs[0], duplicates(passes && is[logical.Consumer](n.Inputs[0])))
	return withInputs(n, left, z.prune(n.Inputs[1], duplicates(hidden || passes && is[logical.Consumer](n.Inputs[1]))))
}

func (z *normalizer) pruneAggregate(n *logical.Node, op logical.Aggregate) *logical.Node {
	calls := z.keptCalls(op.Calls)
	if len(calls) == 0 && op.Keys.Empty() && !z.effects(n) && z.prunes {
		z.Again()
		return oneRow()
	}
	if len(calls) < len(op.Calls) {
		op.Calls = calls
		n = logical.New(op, n.Inputs...)
	}
	z.use(op.Reads())
	counts := func(c logical.Call) bool {
		return !c.Distinct && !c.Func.IgnoresDuplicates || c.Traits().Has(scalar.Volatile)
	}
	return withInputs(n, z.prune(n.Inputs[0], duplicates(!slices.ContainsFunc(calls, counts))))
}

// isLeaf reports whether n has no inputs, or is a filter on such a node.
func isLeaf(n *logical.Node) bool {
	if is[logical.Filter](n) {
		n = n.Inputs[0]
	}
	return len(n.Inputs) == 0
}

func (z *normalizer) keptCalls(calls []logical.Call) []logical.Call {
	calls, _ = partition(calls, func(c logical.Call) bool { return z.keeps(c.Col, c.Traits()) })
	return calls
}

func (z *normalizer) pruneUnion(n *logical.Node, op logical.UnionAll, dups duplicates) *logical.Node {
	if kept := z.kept(nil, op.Cols); len(kept) < len(op.Cols) {
		op.Cols, op.From = pick(op.Cols, kept), slices.Clone(op.From)
		for i, from := range op.From {
			op.From[i] = pick(from, kept)
		}
	}
	inputs := make([]*logical.Node, len(n.Inputs))
	for i, input := range n.Inputs {
		z.useList(op.From[i])
		inputs[i] = z.prune(input, dups)
	}
	return rebuild(n, op, inputs...)
}

func (z *normalizer) pruneValues(n *logical.Node, op logical.Values) *logical.Node {
	if kept := z.kept(nil, op.Cols); len(kept) < len(op.Cols) && !z.effects(n) {
		op.Cols, op.Rows = pick(op.Cols, kept), slices.Clone(op.Rows)
		for i, row := range op.Rows {
			op.Rows[i] = pick(row, kept)
		}
		n = logical.New(op)
	}
	z.use(op.Reads())
	return n
}

// pruneWith prunes the body first, to learn what the consumers read. Until the definition is pruned too they see the
// old one, of which all that they can derive is still true.
func (z *normalizer) pruneWith(n *logical.Node, op logical.With, dups duplicates) *logical.Node {
	state := z.track(op.CTE)
	state.cte = redefined(op.CTE, n.Inputs[0])
	body := z.prune(n.Inputs[1], dups)
	// Only a join is told that no reader counts its rows: a DISTINCT keeps the stored rows few.
	state.cte.Definition = z.prune(n.Inputs[0], duplicates(!state.counted && isJoined(n.Inputs[0])))
	return logical.New(logical.With{CTE: state.cte}, state.cte.Definition, body)
}

func (z *normalizer) pruneConsumer(n *logical.Node, op logical.Consumer, dups duplicates) *logical.Node {
	state := z.ctes[op.CTE.ID]
	if state == nil {
		return n
	}
	state.counted = state.counted || dups == counted
	kept := z.kept(make([]int, 0, 32), op.Cols)
	op.CTE, op.Cols, op.From = state.cte, pick(op.Cols, kept), pick(op.From, kept)
	z.useList(op.From)
	return logical.New(op)
}
