package sqlgen

import (
	"cmp"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// DuckDB computes a subplan that a query repeats only once, but not when its join ordering is off. So the generator
// does it. Two subplans are the same if, written alone with aliases and columns numbered from one, they have the same
// SQL but for their select lists.

const (
	// maxCompared bounds the nodes that are written for comparison, which takes quadratic time at worst.
	maxCompared = 5000
	// minSaving is how many rows a subplan must scan for each that it yields. Storing more is no gain, as it also
	// keeps the joins above from filtering the scan.
	minSaving = 4
	// minScanned is the size below which sharing costs more than it saves.
	minScanned = 100_000
)

// common is a subplan that occurs several times.
type common struct {
	block *block
	// list has the terms that any occurrence needs.
	list []item
	// occurrences counts the nodes that have its text, and reads those that are in no larger common subplan.
	occurrences, reads int
	name               string
}

// occurrence is a node that reads a common subplan.
type occurrence struct {
	*common
	// at has the position in the list of each of its columns.
	at map[scalar.ColID]int
}

// outline is equal for subplans that may be the same.
type outline struct {
	nodes   int
	scanned float64
	shape   scalar.Hash
	// alone says that the subplan reads nothing from outside.
	alone bool
}

func outlineOf(n *physical.Node, all map[*physical.Node]outline) outline {
	o := outline{nodes: 1, shape: scalar.Hash(0).AddString(n.Op.Name()), alone: n.Props != nil && n.Props.Outer.Empty()}
	switch op := n.Op.(type) {
	case physical.TableScan:
		o.scanned, o.shape = n.Rows, o.shape.AddString(op.Table.Name)
	case physical.CTEConsumer, physical.CTEProducer, physical.WorkTableScan:
		o.alone = false
	}
	for _, input := range n.Inputs {
		below := outlineOf(input, all)
		o = outline{o.nodes + below.nodes, o.scanned + below.scanned, o.shape.Add(uint64(below.shape)), o.alone && below.alone}
	}
	all[n] = o
	return o
}

// findCommon returns the subplans that are worth computing once, and whose SQL another has too.
func (g *generator) findCommon() map[*physical.Node]occurrence {
	outlines, alike := map[*physical.Node]outline{}, map[outline]int{}
	outlineOf(g.plan.Root, outlines)
	for _, o := range outlines {
		alike[o]++
	}
	found, byText, budget := map[*physical.Node]occurrence{}, map[string]*common{}, maxCompared
	var visit func(n *physical.Node, above *common, stopsEarly bool)
	visit = func(n *physical.Node, above *common, stopsEarly bool) {
		o := outlines[n]
		if alike[o] > 1 && o.alone && !stopsEarly && o.scanned >= max(minScanned, minSaving*n.Rows) && n.Props.Repeatable() && budget > 0 {
			found[n], budget = g.compare(n, above, byText), budget-o.nodes
			above = cmp.Or(found[n].common, above)
		}
		limit, isLimit := n.Op.(physical.Limit)
		for _, input := range n.Inputs {
			visit(input, above, stopsEarly || isLimit && len(limit.Order) == 0)
		}
	}
	visit(g.plan.Root, nil, false)
	// What lies inside a shared subplan is not read again.
	var count func(n *physical.Node)
	count = func(n *physical.Node) {
		if o := found[n]; o.common != nil && o.occurrences > 1 {
			o.reads++
			return
		}
		for _, input := range n.Inputs {
			count(input)
		}
	}
	count(g.plan.Root)
	return found
}

// compare writes n alone, and adds it to the subplans with the same text. It is no second occurrence of the one
// above it, which has that text if it only adds to the select list.
func (g *generator) compare(n *physical.Node, above *common, byText map[string]*common) occurrence {
	alone := &generator{dialect: g.dialect, plan: g.plan, params: g.params, taken: g.taken, ctes: map[logical.ID]*stored{}, numbers: map[scalar.ColID]int{}}
	b := alone.node(n)
	if alone.err != nil {
		return occurrence{}
	}
	text := b.render(nil)
	c := cmp.Or(byText[text], &common{block: b})
	if c == above {
		return occurrence{}
	}
	byText[text] = c
	c.occurrences++
	o := occurrence{c, map[scalar.ColID]int{}}
	for col := range b.provides().All() {
		at := slices.IndexFunc(c.list, func(it item) bool { return it.sql == b.cols[col].sql })
		if at < 0 {
			at, c.list = len(c.list), append(c.list, item{b.cols[col], plainName(g.plan.Columns.Get(col).Name, len(c.list)+1)})
		}
		o.at[col] = at
	}
	return o
}

func (g *generator) readCommon(o occurrence) *block {
	if o.name == "" {
		o.name = g.alias("common")
		g.hoisted = append(g.hoisted, o.name+" AS MATERIALIZED "+enclose(o.block.render(o.list)))
	}
	alias := g.alias("common")
	b := &block{from: o.name + " AS " + alias, cols: terms{}}
	for col, at := range o.at {
		b.cols[col] = referTo(alias, o.list[at].name, o.list[at].scale)
	}
	return b
}
