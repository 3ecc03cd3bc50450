package sqlgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// stored is a CTE that is in scope.
type stored struct {
	name  string
	cols  []scalar.ColID
	terms []term
	reads int
}

func with(ctes []string) string {
	if len(ctes) == 0 {
		return ""
	}
	return "WITH " + strings.Join(ctes, ", ") + newline
}

// declare brings a CTE into scope, and returns its name and column list as SQL.
func (g *generator) declare(cte *logical.CTE, cols []scalar.ColID, row []term) string {
	s := &stored{name: g.alias(cte.Name), cols: cols, terms: row}
	g.ctes[cte.ID] = s
	names := make([]string, len(cols))
	for i, col := range cols {
		names[i] = g.columnName(col)
	}
	return s.name + " (" + cmp.Or(strings.Join(names, ", "), "one") + ")"
}

// produced returns the item of WITH for a producer.
func (g *generator) produced(producer *physical.Node) string {
	op := producer.Op.(physical.CTEProducer)
	cols := op.Cols.Slice()
	if change, _ := wholeChange(producer.Inputs[0]); change != nil {
		cols = op.Cols.Union(unreadEffects(producer.Inputs[0])).Slice()
	}
	definition, row := g.arm(producer.Inputs[0], cols)
	text := g.declare(op.CTE, cols, row) + " AS "
	if g.dialect.materializes {
		text += "MATERIALIZED "
	}
	list := unnamed(row)
	if len(list) == 0 && definition.change != "" {
		list = []item{{term: number("1")}}
	}
	return text + enclose(definition.render(list))
}

func (g *generator) sequence(producer, body *physical.Node) *block {
	text := g.produced(producer)
	if g.repeated == 0 {
		g.hoisted = append(g.hoisted, text)
		return g.node(body)
	}
	b := g.node(body)
	return g.derived(enclose(with([]string{text})+b.render(g.selectList(b))), b)
}

// read returns a block whose cols are the CTE's columns from, or all of them in order if from is nil.
func (g *generator) read(cte *logical.CTE, cols, from []scalar.ColID) *block {
	b := &block{cols: terms{}}
	s := g.ctes[cte.ID]
	if s == nil {
		g.unsupported("a read of the CTE %q without its producer", cte.Name)
		return b
	}
	s.reads++
	recomputed := !g.dialect.materializes && (s.reads > 1 || g.repeated > 0)
	if recomputed && cte.Definition != nil && !cte.Definition.Props().Repeatable() {
		g.unsupported("the shared CTE %q, which is volatile or may give other rows each time that it is computed,",
			cte.Name)
	}
	if from == nil {
		from = s.cols
	}
	alias := g.alias(cte.Name)
	b.from = s.name + " AS " + alias
	for i, col := range cols {
		if at := slices.Index(s.cols, from[i]); at >= 0 {
			b.cols[col] = referTo(alias, g.columnName(from[i]), s.terms[at].scale)
		}
	}
	return b
}

// checkEnds refuses a recursion that may rely on a limit to end one in its step, which only PostgreSQL would stop.
func (g *generator) checkEnds(recursion *physical.Node) {
	if g.dialect.native || !contains[physical.Limit](g.plan.Root) {
		return
	}
	if contains[physical.RecursiveUnion](recursion.Inputs[1]) {
		g.unsupported("under a limit, a recursion in the step of another")
	}
}

func contains[T physical.Operator](n *physical.Node) bool {
	_, is := n.Op.(T)
	return is || slices.ContainsFunc(n.Inputs, contains[T])
}

func (g *generator) recursive(r logical.Recursive, anchor, step *physical.Node) *block {
	first, firstRow := g.arm(anchor, r.Union.From[0])
	header := g.declare(r.CTE, r.Union.Cols, firstRow)
	name := g.ctes[r.CTE.ID].name
	g.repeated++
	next, nextRow := g.arm(step, r.Union.From[1])
	for g.floatGrowing(firstRow, nextRow) {
		next, nextRow = g.arm(step, r.Union.From[1])
	}
	g.repeated--
	// The anchor's types are the CTE's, so they must not be narrower than the step's.
	for i, col := range r.Union.Cols {
		t, scale := g.typeOf(col), firstRow[i].scale
		firstRow[i], nextRow[i] = g.widest(firstRow[i], t, scale), g.widest(nextRow[i], t, scale)
	}
	union := "UNION ALL"
	if r.Distinct {
		union = "UNION"
	}
	definition := enclose(first.render(unnamed(firstRow))) + " " + union + " " + enclose(next.render(unnamed(nextRow)))
	query := "WITH RECURSIVE " + header + " AS " + enclose(definition) + newline + "SELECT * FROM " + name
	return g.table(enclose(query), r.CTE.Name, r.Union.Cols, firstRow)
}
