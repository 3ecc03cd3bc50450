package normalize

import (
	"slices"

	"github.com/weir/weir/hint"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// maxCopied is how many operators the copies of NOT MATERIALIZED definitions may have in all.
const maxCopied = 500

// cteState is what one walk knows of a CTE whose With it has passed.
type cteState struct {
	// cte holds the rewritten definition.
	cte *logical.CTE
	// order is the order in which the definition was written.
	order logical.Ordering
	reads int
	// loops is the number of subqueries and recursive steps around the With, and inLoop says that a read lies in more.
	loops  int
	inLoop bool
	// moved and copied say how readers get the definition, if they do not share it.
	moved, copied bool
	// counted says that some reader can tell how often a row occurs.
	counted bool
}

func (z *normalizer) track(cte *logical.CTE) *cteState {
	if z.ctes == nil {
		z.ctes = map[logical.ID]*cteState{}
	}
	state := &cteState{}
	z.ctes[cte.ID] = state
	return state
}

// redefined returns the same CTE with another definition, leaving the old one to the plan that has it.
func redefined(cte *logical.CTE, definition *logical.Node) *logical.CTE {
	fresh := *cte
	fresh.Definition = definition
	return &fresh
}

// countReads counts the readers of each CTE that is defined in n, leaving out those in unread definitions.
func (z *normalizer) countReads(n *logical.Node, loops int) {
	z.poll()
	switch op := n.Op.(type) {
	case logical.With:
		state := z.track(op.CTE)
		state.loops = loops
		z.countReads(n.Inputs[1], loops)
		if z.hasEffects && logical.Writes(n.Inputs[0]) {
			state.reads++ // by the statement itself
		}
		if state.reads > 0 || !z.Enabled(dropUnreadCTE) {
			z.countReads(n.Inputs[0], loops)
		}
		return
	case logical.Consumer:
		if state := z.ctes[op.CTE.ID]; state != nil {
			state.reads++
			state.inLoop = state.inLoop || loops > state.loops
		}
	}
	if z.hasSubqueries && n.Props().Traits.Has(scalar.HasSubquery) {
		eachExpr(n.Op, func(e *scalar.Expr) { z.countReadsIn(e, loops+1) })
	}
	for i, input := range n.Inputs {
		if i == 1 && logical.RepeatsInput(n.Op, i) {
			loops++
		}
		z.countReads(input, loops)
	}
}

func (z *normalizer) countReadsIn(e *scalar.Expr, loops int) {
	if !hasSubquery(e) {
		return
	}
	if isSubquery(e) {
		z.countReads(relation(e), loops)
	}
	for _, arg := range e.Args() {
		z.countReadsIn(arg, loops)
	}
}

func (z *normalizer) simplifyWith(n *logical.Node, op logical.With) (*logical.Node, logical.Ordering) {
	if z.ctes[op.CTE.ID] == nil {
		z.countReads(n, 0)
	}
	state := z.ctes[op.CTE.ID]
	if state.reads == 0 && z.Enabled(dropUnreadCTE) {
		z.Fire(dropUnreadCTE)
		return z.simplify(n.Inputs[1])
	}
	definition, order := z.simplify(n.Inputs[0])
	state.cte, state.order = redefined(op.CTE, definition), order
	if h, ok := z.Query.Supply(op.CTE); ok && h.Supply != hint.Inline {
		state.cte.Materialization = logical.Materialized
	}
	z.chooseInlining(state)
	body, order := z.simplify(n.Inputs[1])
	if state.moved || state.copied {
		z.needsPush = true
		return body, order
	}
	return logical.New(logical.With{CTE: state.cte}, definition, body), order
}

func (z *normalizer) chooseInlining(state *cteState) {
	switch cte := state.cte; {
	case cte.Materialization == logical.Materialized || z.effects(cte.Definition):
	case state.reads == 1 && (!state.inLoop || cte.Inlinable()) && z.Enabled(inlineSingleRead):
		z.Fire(inlineSingleRead)
		state.moved = true
	case cte.Materialization == logical.NotMaterialized && state.reads > 1 && z.Enabled(inlineRequested):
		if size := state.reads * countNodes(cte.Definition); z.copied+size <= maxCopied && cte.Inlinable() {
			z.Fire(inlineRequested)
			state.copied, z.copied = true, z.copied+size
		}
	}
}

func countNodes(n *logical.Node) int {
	count := 1
	for _, input := range n.Inputs {
		count += countNodes(input)
	}
	return count
}

func (z *normalizer) simplifyConsumer(n *logical.Node, op logical.Consumer) (*logical.Node, logical.Ordering) {
	state := z.ctes[op.CTE.ID]
	if state == nil {
		return n, nil
	}
	op.CTE, op.From = state.cte, z.mapper.Cols(op.From)
	definition, order := state.cte.Definition, state.order
	switch {
	case state.copied:
		copier := logical.NewCopier(z.Columns, definition.Props().Outer)
		definition, op.From = copier.Node(definition), scalar.Map(op.From, copier.Col)
		order = logical.Mapper{ColFunc: copier.Col}.Order(order)
	case !state.moved:
		return z.readInOrder(op, order)
	}
	read := renaming(z.Columns, op.Cols, op.From)
	read.Pass = order.Cols()
	return z.project(z.withoutRenames(read, definition), definition), order
}

// readInOrder returns a read of a shared CTE that has the columns of the definition's order, and that order in them.
func (z *normalizer) readInOrder(op logical.Consumer, order logical.Ordering) (*logical.Node, logical.Ordering) {
	order = slices.Clone(order)
	for i, key := range order {
		if !slices.Contains(op.From, key.Col) {
			op.Cols, op.From = append(slices.Clip(op.Cols), z.Columns.Like(key.Col)), append(slices.Clip(op.From), key.Col)
		}
		order[i].Col = op.Cols[slices.Index(op.From, key.Col)]
	}
	return logical.New(op), order
}

// shared is a relation that is evaluated once, as a new CTE, for several readers.
type shared struct {
	cte  *logical.CTE
	cols []scalar.ColID
	// copier maps the relation's columns to the definition's, which leaves the former free for a reader.
	copier *logical.Copier
}

func (z *normalizer) share(n *logical.Node, name string) *shared {
	copier := logical.NewCopier(z.Columns, n.Props().Outer)
	return &shared{z.Columns.NewCTE(name, copier.Node(n)), n.Props().Cols.Slice(), copier}
}

// read returns a consumer whose cols[i] holds the shared relation's column from[i].
func (z *normalizer) read(s *shared, cols, from []scalar.ColID) *logical.Node {
	readID := z.Columns.NewRead()
	consumer := logical.Consumer{CTE: s.cte, Read: readID, Cols: cols, From: scalar.Map(from, s.copier.Col)}
	return logical.New(consumer)
}

// readWhole returns a consumer that takes the shared relation's place.
func (z *normalizer) readWhole(s *shared) *logical.Node { return z.read(s, s.cols, s.cols) }

func (s *shared) around(body *logical.Node) *logical.Node {
	return logical.New(logical.With{CTE: s.cte}, s.cte.Definition, body)
}
