package implement

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// filterRule passes on any requirement that its input meets by itself. A sort or an exchange below it would handle more
// rows than one above.
var filterRule = rules.Implement("Filter", func(b *rules.Implementer, filter rules.Match[logical.Filter]) {
	if required, ok := PassOn(b, filter.Input(0)); ok {
		input := rules.Stream(filter.Input(0), required)
		input.Unenforced = true
		b.Offer(physical.Filter{Filter: filter.Op}, input)
	}
}).Doc("Drop the rows that fail a condition")

// projectRule passes on any requirement that is not on a computed column.
var projectRule = rules.Implement("Project", func(b *rules.Implementer, project rules.Match[logical.Project]) {
	if required, ok := PassOn(b, project.Input(0)); ok {
		b.Offer(physical.Project{Project: project.Op}, rules.StreamEvenly(project.Input(0), required))
	}
}).Doc("Compute columns")

// fence has done its work once the plan is chosen, so it needs no operator.
var fence = rules.Implement("Fence", func(b *rules.Implementer, m rules.Match[logical.Fence]) {
	if required, ok := PassOn(b, m.Input(0)); ok {
		b.Offer(physical.Project{}, rules.StreamEvenly(m.Input(0), required))
	}
}).Offers().Doc("Pass rows on, past the place where conditions that can fail must stop")

// unionAll appends its inputs on each worker. Hashed inputs give a hashed result; clustered ones might cluster
// differently.
var unionAll = rules.Implement("UnionAll", func(b *rules.Implementer, union rules.Match[logical.UnionAll]) {
	kind := b.Distribution.Kind
	if len(b.Order) > 0 || kind == physical.Clustered || kind == physical.Replicated {
		return
	}
	inputs := make([]rules.Input, 0, 4)
	for i, input := range union.Expr.Inputs {
		cols := scalar.Map(b.Distribution.Cols, func(col scalar.ColID) scalar.ColID {
			return union.Op.From[i][slices.Index(union.Op.Cols, col)]
		})
		spread := physical.Distribution{Kind: kind, Cols: cols}
		inputs = append(inputs, rules.StreamEvenly(input, physical.Required{Distribution: spread}))
	}
	b.Offer(physical.UnionAll{UnionAll: union.Op}, inputs...)
}).Doc("Append the rows of several inputs")

// windowRule sorts by the partition and the order, starting the way that the parent wants if it can.
var windowRule = rules.Implement("Window", func(b *rules.Implementer, window rules.Match[logical.Window]) {
	sorted := append(sortOn(b.Context, window.Op.Partition, b.Order), window.Op.Order...)
	spread, ok := clusteredBy(b, window.Op.Partition)
	if ok && b.Group.Props.Satisfies(sorted, b.Order) {
		// A function may read to the end of its partition, so no row goal passes.
		b.Offer(physical.Window{Window: window.Op, Sorted: sorted},
			rules.Drain(window.Input(0), physical.Required{Order: sorted, Distribution: spread}))
	}
}).Doc("Compute window functions over sorted rows")

// recursiveUnion runs on one worker.
var recursiveUnion = rules.Implement("RecursiveUnion", implementRecursiveUnion).
	Doc("Evaluate a recursive CTE round by round")

func implementRecursiveUnion(b *rules.Implementer, union rules.Match[logical.Recursive]) {
	const rounds = 10
	if b.Accepts(nil, single) {
		b.Offer(physical.RecursiveUnion{Recursive: union.Op},
			rules.Drain(union.Input(0), b.Single(nil)), rules.Repeat(rounds, union.Input(1), b.Single(nil)))
	}
}

// workTableScan reads the last round.
var workTableScan = rules.Implement("WorkTableScan", func(b *rules.Implementer, table rules.Match[logical.WorkTable]) {
	if b.Accepts(nil, single) {
		b.Offer(physical.WorkTableScan{WorkTable: table.Op})
	}
}).Doc("Read the last round of a recursive CTE")
