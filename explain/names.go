package explain

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// namer gives each column the shortest name that tells it from the others in one piece of output.
type namer struct {
	columns *logical.Columns
	used    []bool
	names   []string
}

// named calls show twice: once to learn which columns it mentions, and again with their names settled.
func named[T any](columns *logical.Columns, show func(*namer) T) T {
	n := &namer{columns: columns, used: make([]bool, columns.Len()+1)}
	show(n)
	n.settle()
	return show(n)
}

// namedAfter is named for output that goes beyond what first has named. Those columns keep their names, and another
// that would get one of them gets a prime.
func namedAfter[T any](first *namer, show func(*namer) T) T {
	n := &namer{columns: first.columns, used: slices.Clone(first.used)}
	show(n)
	n.settle()
	taken := map[string]bool{}
	for _, name := range first.names {
		taken[name] = true
	}
	for col, name := range n.names {
		switch {
		case first.used[col]:
			n.names[col] = first.names[col]
		case n.used[col] && taken[name]:
			n.names[col] += "′"
		}
	}
	return show(n)
}

func (n *namer) name(col scalar.ColID) string {
	switch {
	case col <= 0 || int(col) >= len(n.used):
		return "@" + strconv.Itoa(int(col))
	case n.names == nil:
		n.used[col] = true
		return "?"
	}
	return n.names[col]
}

func (n *namer) settle() {
	n.names = make([]string, len(n.used))
	for col, used := range n.used {
		if used {
			n.names[col] = scalar.QuoteIdent(cmp.Or(n.columns.Get(scalar.ColID(col)).Name, "expr"))
		}
	}
	n.extendAmbiguous(func(col scalar.ColID, name string, _ int) string {
		if qualifier := n.columns.Get(col).Qualifier; qualifier != "" {
			return scalar.QuoteIdent(qualifier) + "." + name
		}
		return name
	})
	n.extendAmbiguous(func(_ scalar.ColID, name string, nth int) string { return name + "#" + strconv.Itoa(nth) })
}

// extendAmbiguous renames the columns that share a name; nth counts those with the same one.
func (n *namer) extendAmbiguous(extend func(col scalar.ColID, name string, nth int) string) {
	total, seen := map[string]int{}, map[string]int{}
	for _, name := range n.names {
		total[name]++
	}
	for col, name := range n.names {
		if name != "" && total[name] > 1 {
			seen[name]++
			n.names[col] = extend(scalar.ColID(col), name, seen[name])
		}
	}
}

// describe returns the details of an operator, a requirement or a demand.
func (n *namer) describe(subject any) *logical.Description {
	d := &logical.Description{ColName: n.name}
	if describer, ok := subject.(logical.Describer); ok {
		describer.Describe(d)
	}
	return d
}

// operator is what logical and physical operators have in common.
type operator interface{ Name() string }

// label returns an operator's name and details on one line.
func (n *namer) label(op operator) string { return joinWords(op.Name(), n.describe(op).String()) }
