package steer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/internal/suggest"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// names knows what a hint can name. A set of reads has a bit for each name, so a rule's copy of a read has its
// original's.
type names struct {
	numbers map[string]int
	all     []string

	// written has the bound query's reads by name, and defined counts its CTEs.
	written map[string][]logical.Operator
	defined map[string]int

	// The rest describes the normalized query. leaves has each read, under its filter if it has one.
	leaves     map[joinorder.Set]*logical.Node
	shared     map[string]bool
	aggregates map[joinorder.Set]bool
	// trees has the reads of each input, for each tree of joins.
	trees [][]joinorder.Set
	// own has the properties of its nodes, which their groups keep.
	own map[*logical.Props]bool
	// definitions names the CTE that some of those nodes define.
	definitions map[*logical.Props]string
}

// nameOf returns the name of a read of a table or CTE, or "" for any other operator.
func nameOf(op logical.Operator) string {
	switch op := op.(type) {
	case logical.Scan:
		return cmp.Or(op.Alias, op.Table.Name)
	case stats.TableReader:
		return nameOf(op.TableScan())
	case logical.Consumer:
		return cmp.Or(op.Alias, op.CTE.Name)
	}
	return ""
}

func (ns *names) set(name string) joinorder.Set {
	number, ok := ns.numbers[name]
	if !ok {
		number, ns.all = len(ns.all), append(ns.all, name)
		ns.numbers[name] = number
	}
	return joinorder.SetOf(number)
}

func (ns *names) list(reads joinorder.Set) string {
	var list []string
	for number := range reads.All() {
		list = append(list, ns.all[number])
	}
	slices.Sort(list)
	return "(" + strings.Join(list, " ") + ")"
}

func (ns *names) survey(bound, normalized *logical.Node) {
	*ns = names{
		numbers: map[string]int{}, written: map[string][]logical.Operator{}, defined: map[string]int{},
		leaves: map[joinorder.Set]*logical.Node{}, shared: map[string]bool{}, aggregates: map[joinorder.Set]bool{},
		own: map[*logical.Props]bool{}, definitions: map[*logical.Props]string{},
	}
	logical.Walk(bound, func(op logical.Operator) {
		if with, ok := op.(logical.With); ok {
			ns.defined[with.CTE.Name]++
		} else if name := nameOf(op); name != "" {
			ns.written[name] = append(ns.written[name], op)
			ns.set(name)
		}
	}, func(*scalar.Expr) {})
	ns.input(normalized)
}

// input surveys a node that no join tree continues into, and returns its reads.
func (ns *names) input(n *logical.Node) (reads joinorder.Set) {
	inputs := ns.appendInputs(nil, n)
	if len(inputs) > 1 {
		ns.trees = append(ns.trees, inputs)
	}
	for _, input := range inputs {
		reads = reads.Union(input)
	}
	return reads
}

// appendInputs surveys n, and appends the reads of the inputs that it gives a join tree.
func (ns *names) appendInputs(inputs []joinorder.Set, n *logical.Node) []joinorder.Set {
	ns.own[n.Props()] = true
	var reads joinorder.Set
	switch op := n.Op.(type) {
	case logical.Scan, stats.TableReader, logical.Consumer:
		reads = ns.set(nameOf(op))
		ns.leaves[reads] = n
	case logical.Join, logical.Apply:
		return ns.appendInputs(ns.appendInputs(inputs, n.Inputs[0]), n.Inputs[1])
	case logical.Project:
		return ns.appendInputs(inputs, n.Inputs[0])
	case logical.Filter:
		inputs = ns.appendInputs(inputs, n.Inputs[0])
		if name := nameOf(n.Inputs[0].Op); name != "" {
			ns.leaves[ns.set(name)] = n
		}
		return inputs
	case logical.With:
		ns.shared[op.CTE.Name], ns.definitions[n.Inputs[0].Props()] = true, op.CTE.Name
		ns.input(n.Inputs[0])
		return ns.appendInputs(inputs, n.Inputs[1])
	default:
		for _, input := range n.Inputs {
			reads = reads.Union(ns.input(input))
		}
		if groups(op) {
			ns.aggregates[reads] = true
		}
	}
	return append(inputs, reads)
}

// groups reports whether op is a whole aggregate.
func groups(op logical.Operator) bool {
	aggregate, ok := op.(logical.Aggregate)
	_, sets := op.(logical.GroupingSets)
	return sets || ok && aggregate.Phase == logical.Whole
}

// reads returns the read with a name. For a CTE that has been merged into its reader, it returns the reads within.
func (ns *names) reads(name string) (reads joinorder.Set, err error) {
	switch written := ns.written[name]; {
	case len(written) == 0:
		return reads, fmt.Errorf("the query has no table or alias %q%s", name, suggest.Hint(name, ns.all))
	case len(written) > 1:
		return reads, fmt.Errorf("%d reads are named %q: give each an alias", len(written), name)
	}
	reads = ns.surviving(ns.written[name][0], map[logical.ID]bool{})
	if reads.Empty() {
		return reads, fmt.Errorf("nothing reads %s once the query is simplified", name)
	}
	return reads, nil
}

func (ns *names) surviving(op logical.Operator, seen map[logical.ID]bool) (reads joinorder.Set) {
	if name := nameOf(op); name != "" && ns.leaves[ns.set(name)] != nil {
		return ns.set(name)
	}
	if read, ok := op.(logical.Consumer); ok && !seen[read.CTE.ID] {
		seen[read.CTE.ID] = true
		addReads := func(op logical.Operator) { reads = reads.Union(ns.surviving(op, seen)) }
		logical.Walk(read.CTE.Definition, addReads, func(*scalar.Expr) {})
	}
	return reads
}

func (ns *names) union(tables []string) (all joinorder.Set, err error) {
	for _, table := range tables {
		reads, err := ns.reads(table)
		if err != nil {
			return all, err
		}
		if reads.Intersects(all) {
			return all, fmt.Errorf("it names %s twice", ns.list(reads.Intersect(all)))
		}
		all = all.Union(reads)
	}
	return all, nil
}

// single returns one read that still stands in the normalized query.
func (ns *names) single(name string) (joinorder.Set, error) {
	reads, err := ns.reads(name)
	if err == nil && reads != ns.set(name) {
		err = merged(ns.written[name][0].(logical.Consumer).CTE.Name)
	}
	return reads, err
}

func merged(cte string) error {
	return fmt.Errorf("%s is merged into its reader: name what it reads, or add CTE(%[1]s shared)", cte)
}

func (ns *names) table(name string) (joinorder.Set, error) {
	reads, err := ns.reads(name)
	if err != nil {
		return reads, err
	}
	if _, ok := ns.written[name][0].(logical.Scan); !ok {
		return reads, fmt.Errorf("%s is not a table", name)
	}
	return reads, nil
}

func (ns *names) join(tables []string) (joinorder.Set, error) {
	reads, err := ns.union(tables)
	switch {
	case err != nil:
		return reads, err
	case len(tables) < 2:
		return reads, errors.New("a join has at least two tables")
	}
	return reads, ns.joinable(reads)
}

// joinable checks that the reads are those of two or more inputs of one join tree.
func (ns *names) joinable(reads joinorder.Set) error {
	if slices.ContainsFunc(ns.trees, func(inputs []joinorder.Set) bool {
		covered, found := cover(inputs, reads)
		return found == reads && covered.Len() > 1
	}) {
		return nil
	}
	return fmt.Errorf("no join has just %s: they lie in different subqueries, or in one that reads more",
		ns.list(reads))
}

// cover returns the positions of the inputs that have some of the reads, and all the reads of those inputs.
func cover(inputs []joinorder.Set, reads joinorder.Set) (positions, found joinorder.Set) {
	for i, input := range inputs {
		if input.Intersects(reads) {
			positions, found = positions.With(i), found.Union(input)
		}
	}
	return positions, found
}

func (ns *names) aggregate(tables []string) (joinorder.Set, error) {
	reads, err := ns.union(tables)
	if err == nil && !ns.aggregates[reads] {
		err = fmt.Errorf("no aggregate reads just %s", ns.list(reads))
	}
	return reads, err
}

func (ns *names) cte(name string) error {
	switch n := ns.defined[name]; {
	case n == 0:
		return fmt.Errorf("the query defines no CTE %q", name)
	case n > 1:
		return fmt.Errorf("%d CTEs are named %q", n, name)
	}
	return nil
}

func (ns *names) sharedCTE(list []string) (string, error) {
	if len(list) != 1 {
		return "", errors.New("it must name one CTE")
	}
	err := ns.cte(list[0])
	if err == nil && !ns.shared[list[0]] {
		err = merged(list[0])
	}
	return list[0], err
}
