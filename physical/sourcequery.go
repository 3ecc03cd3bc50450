package physical

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// SourceQuery yields the rows of a join or an aggregate that a logical.QuerySource computes over its own tables. It
// runs on the first worker, and yields no order.
type SourceQuery struct {
	// Source is the SourceName, Root what the source was offered, and Answer what it said.
	Source string
	Root   *logical.Node
	Answer logical.QueryAnswer
	// Examined is how many rows the source is expected to read, and Combined how many of them it joins or aggregates.
	Examined, Combined float64
}

// Name implements Operator.
func (SourceQuery) Name() string { return "SourceQuery" }

// Reads implements Operator.
func (SourceQuery) Reads() scalar.ColSet { return scalar.ColSet{} }

// Describe implements logical.Describer.
func (q SourceQuery) Describe(d *logical.Description) {
	d.Add("", q.Source)
	d.Add("runs", oneLine(q.Root, d))
}

// oneLine writes a tree as nested calls: Join on a = b (Scan s, Scan t).
func oneLine(n *logical.Node, d *logical.Description) string {
	text, own := n.Op.Name(), logical.Description{ColName: d.ColName}
	if described, ok := n.Op.(logical.Describer); ok {
		described.Describe(&own)
	}
	if len(own.Details) > 0 {
		text += " " + own.String()
	}
	separator := " ("
	for _, input := range n.Inputs {
		text, separator = text+separator+oneLine(input, d), ", "
	}
	if len(n.Inputs) > 0 {
		text += ")"
	}
	return text
}
