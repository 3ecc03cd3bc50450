package sqlgen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// stage is the last of a SELECT's clauses that is in use, in the order in which they are evaluated.
type stage uint8

const (
	joining stage = iota
	// filtering has conditions that must stay where they are, and not rise above a join.
	filtering
	grouping
	windowing
	limiting
	// sealed has terms that must be computed once, and so cannot be copied into the clauses that read them.
	sealed
)

// block is a SELECT under construction. Its select list is chosen last, by whoever reads it.
type block struct {
	stage stage
	// cols has the SQL for each column, and needed those of them that are still to be read.
	cols   terms
	needed scalar.ColSet

	from          string
	joined        bool
	where, having []term
	groupBy       string
	oneGroup      bool
	// joins counts its own, and those of the subqueries that an engine may merge into it.
	joins int
	// marked says that a term is the subquery of a mark join, so that only more of those may join the block.
	marked  bool
	order   logical.Ordering
	orderBy string
	limit   string
	nulls   nullsAhead
	// change, if set, is a whole statement but for its RETURNING.
	change string
	// isImplied says that it is the one row of a statement that has no FROM.
	isImplied bool
}

type terms map[scalar.ColID]term

// item is an entry of a select list. Its name may be empty.
type item struct {
	term
	name string
}

func (b *block) render(list []item) string {
	entries := make([]string, len(list))
	for i, it := range list {
		if entries[i] = it.sql; it.name != "" && (it.form != reference || !strings.HasSuffix(it.sql, "."+it.name)) {
			entries[i] += " AS " + it.name
		}
	}
	if b.change != "" {
		return b.change + clause("RETURNING ", strings.Join(entries, ", "))
	}
	having := b.having
	if b.oneGroup && !slices.ContainsFunc(list, func(it item) bool { return it.aggregated }) {
		// Only an aggregate call tells SQL that there is a group.
		having = append(slices.Clip(having), term{sql: "count(*) >= 0"})
	}
	text := "SELECT " + cmp.Or(strings.Join(entries, ", "), "1 AS one")
	for _, part := range [][2]string{
		{"FROM ", b.from}, {"WHERE ", conjunction(b.where)}, {"GROUP BY ", b.groupBy},
		{"HAVING ", conjunction(having)}, {"ORDER BY ", b.orderBy}, {"", b.limit},
	} {
		text += clause(part[0], part[1])
	}
	return text
}

func conjunction(conds []term) string {
	if slices.Contains(conds, passes) {
		conds = slices.DeleteFunc(slices.Clone(conds), func(t term) bool { return t == passes })
	}
	if len(conds) == 1 {
		return conds[0].sql
	}
	return joinTerms(conds, " AND ", term.condition)
}

// provides returns the columns that an operator above may read.
func (b *block) provides() scalar.ColSet { return b.among(b.needed) }

// among returns those of cols that b provides.
func (b *block) among(cols scalar.ColSet) scalar.ColSet {
	var provided scalar.ColSetBuilder
	for col := range cols.Intersect(b.needed).All() {
		if _, ok := b.cols[col]; ok {
			provided.Add(col)
		}
	}
	return provided.Set()
}

// column returns the SQL for a column of b or of an enclosing row.
func (g *generator) column(b *block, col scalar.ColID) term {
	if t, ok := b.cols[col]; ok {
		return t
	}
	for _, outer := range slices.Backward(g.outer) {
		if t, ok := outer.cols[col]; ok {
			t.form = max(t.form, computed) // to the subquery it is a constant, which cannot stand for a group
			return t
		}
	}
	return g.unsupported("a read of %s, which no input provides,", g.columnName(col))
}

func (g *generator) selectList(b *block) (list []item) {
	for col := range b.provides().All() {
		list = append(list, item{b.cols[col], g.columnName(col)})
	}
	return list
}

// nest returns a new block that reads b as a subquery.
func (g *generator) nest(b *block) *block {
	return g.derived(enclose(b.render(g.selectList(b))), b)
}

// derived returns a block over a subquery whose select list is that of b.
func (g *generator) derived(subquery string, b *block) *block {
	return g.named(subquery, g.alias("q"), b)
}

func (g *generator) named(subquery, alias string, b *block) *block {
	outside := &block{from: subquery + " AS " + alias, cols: terms{}, needed: b.needed}
	merges := b.limit == "" && b.groupBy == "" && !b.oneGroup
	if merges {
		outside.joins = b.joins
	}
	for col := range b.provides().All() {
		t := b.cols[col]
		ref := referTo(alias, g.columnName(col), t.scale)
		// A condition on a grouped column may still be pushed down, and take the column's term.
		if b.limit == "" && t.form == reference {
			ref.folded = t.folded
		} else if b.limit == "" && !t.aggregated {
			ref.folded = t.folded + len(t.sql)
		}
		outside.cols[col] = ref
	}
	return outside
}

// upTo returns b if it has no clause after the given stage, or else a block around it.
func (g *generator) upTo(last stage, b *block) *block {
	if b.stage > last {
		return g.nest(b)
	}
	return b
}

// plain returns b, or a block around it, in which each of cols is a column of FROM, and no two are the same one.
func (g *generator) plain(b *block, cols scalar.ColSet) *block {
	seen := map[string]bool{}
	flat := true
	for col := range cols.All() {
		t := g.column(b, col)
		flat = flat && t.form == reference && !seen[t.sql]
		b.cols[col], b.needed, seen[t.sql] = t, b.needed.With(col), true
	}
	if flat {
		return b
	}
	return g.nest(b)
}

func (g *generator) filter(b *block, conds []*scalar.Expr) *block {
	if len(conds) == 0 {
		return b
	}
	if lists, rest := g.takeRowLists(conds); lists != nil {
		return g.amongRows(g.filter(b, rest), lists)
	}
	b = g.scoped(g.upTo(grouping, g.unfolded(b, conds)), conds...)
	volatile := scalar.TraitsOf(conds...).Has(scalar.Volatile)
	if b.stage == grouping {
		b.having = append(b.having, g.conditions(b, conds)...)
		return b
	}
	if b.where = append(b.where, g.conditions(b, conds)...); volatile {
		b.stage = filtering
	}
	return b
}

// unfolded keeps conditions above b if they would grow large on the way down, as an engine puts into them the term of
// each computed column that they pass.
func (g *generator) unfolded(b *block, conds []*scalar.Expr) *block {
	if b.limit != "" || g.dialect.barrier == "" {
		return b
	}
	for col := range scalar.ColsOf(conds...).All() {
		if b.cols[col].folded > 4*maxFolded {
			b.limit = g.dialect.barrier
			return g.nest(b)
		}
	}
	return b
}

// maxCopied is the length of the longest term that is copied into those that read it.
// Without a bound, a chain of projections could double the text at each step.
const maxCopied = 400

// maxFolded is the like for the copies that PostgreSQL makes, as it merges subqueries. A fence stops those.
const maxFolded = 5 * maxCopied

// repeatsMuch reports whether an item would repeat long terms of b, which is more work than a SELECT of its own.
func (b *block) repeatsMuch(it logical.Item) bool {
	repeated := 0
	for ref := range logical.Rereads(it.Expr, it.Expr.Cols()) {
		if t := b.cols[ref.Col()]; t.form != reference {
			repeated += len(t.sql)
		}
	}
	return repeated > maxCopied/2
}

func (g *generator) project(b *block, p logical.Project) *block {
	b, p = g.stageQuotients(b, p)
	// An engine may compute the select list before it applies the limit, for rows on which that fails or has effects.
	last := limiting
	if slices.ContainsFunc(p.Items, func(it logical.Item) bool { return it.Expr.Traits().Has(scalar.Fallible | scalar.Volatile) }) {
		last = windowing
	}
	b = g.upTo(last, b)
	if b.stage <= filtering && slices.ContainsFunc(p.Items, b.repeatsMuch) {
		b = g.nest(b)
	}
	for _, it := range p.Items {
		b = g.scoped(b, it.Expr)
	}
	for _, it := range p.Items {
		restore := g.taking(g.careFor(it.Col))
		t := g.noteEvened(it.Col, g.item(b, it))
		restore()
		b.cols[it.Col] = t
		if t.volatile || len(t.sql) > maxCopied {
			b.stage = sealed
		}
		if t.folded > maxFolded && g.dialect.fence != "" {
			b.stage, b.limit = sealed, cmp.Or(b.limit, g.dialect.fence)
		}
		if !t.varies && g.columnUses().failing.Has(it.Col) {
			// An engine would put the constant into its reader, and evaluate that once, even if no row reaches it.
			b.stage, b.limit = sealed, cmp.Or(b.limit, g.dialect.barrier)
		}
	}
	return b
}
