package stored

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// LogicalOperators returns one of each of those in the package logical.
func LogicalOperators() []any {
	return []any{
		logical.Scan{}, logical.Values{}, logical.Series{}, logical.Filter{}, logical.Project{}, logical.Join{},
		logical.Apply{}, logical.Aggregate{}, logical.GroupingSets{}, logical.Window{}, logical.Limit{},
		logical.PartitionLimit{}, logical.Sort{}, logical.Fence{}, logical.UnionAll{}, logical.With{}, logical.Consumer{},
		logical.Recursive{}, logical.WorkTable{}, logical.TableFunction{}, logical.Sample{}, logical.Modify{},
		logical.Lock{},
	}
}

// propsForm is what is known of a relation. It is also the operator that gives those properties back.
type propsForm struct {
	Cols, NotNull, Outer scalar.ColSet
	Producers            logical.ProducerSet
	Traits               scalar.Traits
	Facts                logical.Facts
}

func propsFormOf(_ *encoder, p *logical.Props) propsForm {
	return propsForm{p.Cols, p.NotNull, p.Outer, p.Producers, p.Traits, *p.Facts()}
}

func props(_ *decoder, f propsForm) *logical.Props { return logical.Derive(&f) }

func (*propsForm) Name() string                            { return "Stored" }
func (f *propsForm) Reads() scalar.ColSet                  { return f.Outer }
func (f *propsForm) Remap(logical.Mapper) logical.Operator { return f }
func (f *propsForm) Hash() scalar.Hash                     { return f.Cols.Hash() }
func (f *propsForm) Equal(other logical.Operator) bool     { return other == logical.Operator(f) }

func (f *propsForm) Derive(p *logical.Props, _ []*logical.Props) {
	p.Cols, p.NotNull, p.Producers, p.Traits = f.Cols, f.NotNull, f.Producers, f.Traits
}

func (f *propsForm) DeriveFacts(facts *logical.Facts, _ *logical.Props, _ []*logical.Props) {
	*facts = f.Facts
}

// cteForm has a Definition in a query, and its Props in a physical plan. That of a recursion has neither.
type cteForm struct {
	ID              logical.ID
	Name            string
	Materialization logical.Materialization
	Definition      *logical.Node
	Props           *propsForm
}

func (e *encoder) cteForm(c *logical.CTE) cteForm {
	f := cteForm{ID: c.ID, Name: c.Name, Materialization: c.Materialization}
	if e.format == queryFormat {
		f.Definition = c.Definition
	} else if c.Definition != nil {
		f.Props = new(propsFormOf(e, c.Definition.Props()))
	}
	return f
}

func (d *decoder) cte(f cteForm) *logical.CTE {
	d.need(f.ID > 0, "a CTE has no ID")
	if f.Props != nil {
		f.Definition = logical.New(f.Props)
	}
	return &logical.CTE{ID: f.ID, Name: f.Name, Materialization: f.Materialization, Definition: f.Definition}
}

type nodeForm struct {
	Op     logical.Operator
	Inputs []*logical.Node
	Source logical.Source
}

func nodeFormOf(_ *encoder, n *logical.Node) nodeForm { return nodeForm{n.Op, n.Inputs, n.Source} }

func (d *decoder) node(f nodeForm) *logical.Node {
	d.need(f.Op != nil, "a node has no operator")
	n := logical.New(f.Op, f.Inputs...)
	n.Source = f.Source
	// Nodes that share their inputs could stand for a tree too large to walk.
	d.nodes[n] = 1
	for _, input := range f.Inputs {
		d.nodes[n] += d.nodes[input]
	}
	d.need(d.nodes[n] <= d.size, "a node is the input of too many others")
	return n
}
