package explain

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding"
	"gonum.org/v1/gonum/graph/encoding/dot"
	"gonum.org/v1/gonum/graph/multi"

	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/search"
)

const (
	dotWidth   = 48
	maxDotText = 240
)

// DOT writes a plan as a Graphviz graph. An exchange has a dashed outline.
func DOT(w io.Writer, plan *physical.Plan, o Options) error {
	d := newDrawing()
	var draw func(v *nodeView) graph.Node
	draw = func(v *nodeView) graph.Node {
		actual, style := "", "rounded"
		if v.Actual != nil {
			actual = v.actual() + " actual"
		}
		if v.isExchange() {
			style = "rounded,dashed"
		}
		figures := slices.DeleteFunc(o.figures(countRows(v.Rows), actual, "cost "+formatCost(v.Cost)),
			func(figure string) bool { return figure == "" })
		node := d.node("box", style, v.Op, v.Detail, strings.Join(figures, ", "), o.notes(v))
		for _, input := range v.Inputs {
			d.edge(node, draw(input))
		}
		return node
	}
	draw(viewOf(plan, o).Plan)
	return d.write(w, "plan")
}

// MemoDOT writes the memo as a Graphviz graph: each group points to its expressions, and each of those to its input
// groups. What the best plan uses is filled.
func MemoDOT(w io.Writer, result *search.Result) error {
	groupStyle, exprStyle := map[*group.Group]string{}, map[*group.Expr]string{}
	for _, winner := range chosen(result) {
		groupStyle[winner.Group], exprStyle[winner.Best.Expr] = "filled", "filled"
	}
	return named(result.Plan.Columns, func(n *namer) drawing {
		d, nodes := newDrawing(), map[*group.Group]graph.Node{}
		for _, g := range result.Memo.Groups() {
			nodes[g] = d.node("ellipse", groupStyle[g], groupName(g), countRows(g.Rows()))
		}
		for _, g := range result.Memo.Groups() {
			for _, e := range g.Exprs {
				node := d.node("box", exprStyle[e], n.expr(e), origin(e))
				d.edge(nodes[g], node)
				for _, input := range e.Inputs {
					d.edge(node, nodes[input])
				}
			}
		}
		return d
	}).write(w, "memo")
}

// drawing is a graph whose nodes are numbered in the order in which they were added.
type drawing struct {
	*multi.DirectedGraph
	count *int64
}

func newDrawing() drawing { return drawing{multi.NewDirectedGraph(), new(int64)} }

type dotNode struct {
	id         int64
	attributes []encoding.Attribute
}

func (n *dotNode) ID() int64                        { return n.id }
func (n *dotNode) Attributes() []encoding.Attribute { return n.attributes }

func (d drawing) node(shape, style string, paragraphs ...string) graph.Node {
	var lines []string
	for _, text := range paragraphs {
		for text = printable.Line(text, maxDotText); text != ""; {
			var line string
			line, text = wrap(text, dotWidth)
			lines = append(lines, line)
		}
	}
	// The label is quoted here, since the encoder takes text in quotes or angle brackets for DOT.
	// Graphviz reads entities.
	label := strconv.QuoteToGraphic(strings.ReplaceAll(strings.Join(lines, "\n"), "&", "&amp;"))
	*d.count++
	node := &dotNode{*d.count, []encoding.Attribute{
		{Key: "label", Value: label}, {Key: "shape", Value: shape}, {Key: "ordering", Value: "out"}, // left input first
	}}
	if style != "" {
		node.attributes = append(node.attributes, encoding.Attribute{Key: "style", Value: style})
	}
	d.AddNode(node)
	return node
}

func (d drawing) edge(from, to graph.Node) { d.SetLine(d.NewLine(from, to)) }

func (d drawing) write(w io.Writer, name string) error {
	text, err := dot.MarshalMulti(d, name, "", "  ")
	if err != nil {
		return err
	}
	_, err = w.Write(append(text, '\n'))
	return err
}
