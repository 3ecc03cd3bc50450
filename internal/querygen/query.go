package querygen

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// Query is a query, and what is decided of its answer.
type Query struct {
	Text
	Params []scalar.Value
	// Decided lists the output columns on which all legal answers are the same bag, and Sorted those on which they are
	// the same sequence.
	Decided, Sorted []int
	// Unlimited, if the rows are open, is a query of whose rows every legal answer is a part.
	Unlimited *Text
	Tape      *Tape

	kinds []kind
}

// Types returns sqllogictest's letter for each output column.
func (q *Query) Types() string { return strings.Join(mapped(q.kinds, kind.letter), "") }

// Canonical returns an engine's rows in a form in which Value.Compare finds them equal just when SQL does.
// Values may come as text.
func (q *Query) Canonical(rows [][]scalar.Value) ([][]scalar.Value, error) {
	out := make([][]scalar.Value, len(rows))
	for i, row := range rows {
		if len(row) != len(q.kinds) {
			return nil, fmt.Errorf("%d columns where %d are due", len(row), len(q.kinds))
		}
		for col, v := range row {
			v, err := q.kinds[col].canonical(v)
			if err != nil {
				return nil, err
			}
			out[i] = append(out[i], v)
		}
	}
	return out, nil
}

// NewQuery returns a random query.
func NewQuery(db *Database, r *rand.Rand) *Query { return generate(db, r, &Tape{}) }

// Replay returns the query that a tape stands for.
func Replay(db *Database, tape *Tape) *Query { return generate(db, nil, tape) }

type generator struct {
	chooser
	db     *Database
	params []scalar.Value
	names  int
	// reads counts the relations so far, to keep queries small.
	reads          int
	misleadsDuckDB bool
}

func generate(db *Database, r *rand.Rand, tape *Tape) *Query {
	g := &generator{chooser: chooser{r, tape, &Tape{}}, db: db}
	result := g.statement()
	q := &Query{Text: textOf(result.sql), Params: g.params, Sorted: result.sorted, Tape: g.recording}
	// DuckDB has no char(n), and its own ideas of intervals and collations.
	if g.misleadsDuckDB || db.has(padded) || db.has(interval) || db.has(caseless) {
		q.DuckDB = ""
	}
	for i, col := range result.cols {
		q.kinds = append(q.kinds, col.kind)
		if !col.open {
			q.Decided = append(q.Decided, i)
		}
	}
	if len(q.Decided) < len(result.cols) {
		q.Unlimited = new(textOf(openLimit.ReplaceAllString(result.sql, "")))
	}
	return q
}

// relation is the text of a query, with what may be said of its rows.
type relation struct {
	sql string
	// cols are named as in the text.
	cols []term
	// key lists columns that tell all rows apart, and identity does so in terms that an ORDER BY may use.
	// Either may be unknown.
	key      []int
	identity []term
	// sealed says that no ORDER BY or LIMIT can be appended.
	sealed bool
	sorted []int
}

// env is what a nested query can see.
type env struct {
	outer []term
	ctes  []*cte
	depth int
}

func (e env) deeper() env {
	e.depth++
	return e
}

// room reports whether the query may grow by another nested one.
func (g *generator) room(e env) bool { return e.depth < 3 && g.reads < 7 }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) param(v scalar.Value, duckDB string) string {
	g.params = append(g.params, v)
	return spelt(fmt.Sprint("$", len(g.params)), duckDB, v.String())
}

// shape returns the kinds of a few columns.
func (g *generator) shape() []kind {
	defer g.enter("shape")()
	kinds := []kind{integer}
	for range g.weighted(2, 4, 3, 1) {
		kinds = append(kinds, g.kind())
	}
	return kinds
}

func (g *generator) statement() relation {
	// The more columns a result has, the fewer faults it hides.
	want := slices.Concat(g.shape(), g.shape())
	switch g.weighted(35, 7, 18, 22, 18) {
	case 1:
		return g.ordered(g.query(env{}, want))
	case 2:
		return g.openQuery(env{}, want, func(e env) relation { return g.limited(g.query(e, want), nil) })
	case 3:
		return g.with(env{}, func(e env, c *cte) relation {
			return g.openQuery(e, want, func(e env) relation { return g.reader(e, c, want) })
		})
	case 4:
		return g.openQuery(env{}, want, func(e env) relation { return g.page(e, want) })
	}
	return g.query(env{}, want)
}

// openQuery combines arms whose rows may be open, in ways under which more rows in an arm only add to the result.
func (g *generator) openQuery(e env, want []kind, arm func(env) relation) relation {
	defer g.enter("open")()
	shared := len(e.ctes) > 0
	form := g.weighted(2+only(!shared, 18), 1+only(shared, 10), 1+only(shared, 3))
	if form == 0 {
		return arm(e)
	}
	first, second := g.derived(arm(e.deeper())), g.derived(arm(e.deeper()))
	if form == 2 {
		return g.selectFrom(slices.Concat(first.cols, second.cols), first.sql+", "+second.sql)
	}
	arms := []source{first, second}
	if g.chance(30) {
		arms = append(arms, g.derived(arm(e.deeper())))
	}
	union := relation{cols: make([]term, 1+len(want))}
	for i, arm := range arms {
		tagged := g.selectFrom(append([]term{{sql: fmt.Sprint(i)}}, arm.cols...), arm.sql)
		union.sql += when(i > 0, " UNION ALL ") + tagged.sql
		for k, col := range tagged.cols {
			union.cols[k] = term{kind: col.kind, open: union.cols[k].open || col.open}
		}
	}
	return union
}

// query returns a relation whose rows are decided, with columns of the wanted kinds.
func (g *generator) query(e env, want []kind) relation {
	defer g.enter("query")()
	room := g.room(e)
	switch g.weighted(44, only(e.depth < 4, 20), only(room, 10), only(room, 7), only(room, 7),
		only(room, 1), only(room, 5), 2, only(room, 7), only(room, 4), only(room, 9), only(room, 22)) {
	case 1:
		return g.decided(e, g.limited(g.query(e.deeper(), want), nil), want)
	case 2:
		return g.setOperation(e, want)
	case 3:
		return g.with(e, func(e env, c *cte) relation { return g.readers(e, c, want) })
	case 4:
		return g.ranked(e, want)
	case 5:
		return g.readTwice(e, want)
	case 6:
		return g.decided(e, g.page(e, want), want)
	case 7:
		return g.extremes(e, want)
	case 8:
		return g.summary(e, want)
	case 9:
		return g.matched(e, want)
	case 10:
		return g.sought(e, want)
	case 11:
		return g.idiom(e, want)
	}
	return g.selection(e, want)
}

func (g *generator) setOperation(e env, want []kind) relation {
	left, right := g.query(e.deeper(), want), g.query(e.deeper(), want)
	operators := []string{"UNION ALL", "UNION", "INTERSECT", "EXCEPT", "INTERSECT ALL", "EXCEPT ALL"}
	operator := operators[g.weighted(10, 3, 1, 1, 1, 1)]
	cols := mapped(left.cols, func(col term) term { return term{sql: col.sql, kind: col.kind} })
	return relation{sql: "(" + left.sql + ") " + operator + " (" + right.sql + ")", cols: cols}
}

// selectFrom gives each item a name of its own. rest is what follows FROM.
func (g *generator) selectFrom(items []term, rest string) relation {
	r := relation{cols: slices.Clone(items)}
	texts := make([]string, len(items))
	for i, item := range items {
		r.cols[i].sql = g.name("c")
		texts[i] = item.sql + " AS " + r.cols[i].sql
	}
	r.sql = "SELECT " + list(texts) + " FROM " + rest
	return r
}

// unsealed returns r in a form that takes an ORDER BY of its columns.
func (g *generator) unsealed(r relation) relation {
	if !r.sealed {
		return r
	}
	from := g.derived(r)
	return relation{sql: "SELECT * FROM " + from.sql, cols: r.cols, key: r.key}
}
