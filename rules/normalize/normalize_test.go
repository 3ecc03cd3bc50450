package normalize_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	l "github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/normalize"
	"github.com/weir/weir/scalar"
)

// The rewrites that SQL can show are tested in testdata/rules/normalize.

func shop() *catalog.Memory {
	id := catalog.Column{Name: "id", Type: scalar.Int, NotNull: true}
	key := []catalog.Key{{Columns: []int{0}, Primary: true}}
	cat := catalog.NewMemory(
		&catalog.Table{Name: "maker", Keys: key, Columns: []catalog.Column{id, {Name: "name", Type: scalar.Text}}},
		&catalog.Table{Name: "secret", Keys: key, Columns: []catalog.Column{id}, RowSecurity: true},
		&catalog.Table{
			Name: "item", Keys: key,
			Columns: []catalog.Column{id, {Name: "maker_id", Type: scalar.Int, NotNull: true}, {Name: "price", Type: scalar.Int}},
			ForeignKeys: []catalog.ForeignKey{
				{Columns: []int{1}, References: catalog.Name{Name: "maker"}, Referenced: []string{"id"}},
				{Columns: []int{1}, References: catalog.Name{Name: "secret"}, Referenced: []string{"id"}},
			},
		},
	)
	for name, traits := range map[string]scalar.Traits{"audit": scalar.Volatile | scalar.SideEffects, "pinned": scalar.Pinned} {
		f := &scalar.Func{Name: name, Params: []scalar.Type{scalar.Int}, Result: scalar.Int, Traits: traits}
		cat.PutFunction(&catalog.Function{Func: f})
	}
	return cat
}

var errStop = errors.New("the passes have run")

// normalizing runs the pass, and then hands over its context.
func normalizing(ctx context.Context, t *testing.T, q *l.Query, o weir.Options, then func(*rules.Context)) error {
	o.Rules = append(normalize.Rules(), rules.Pass("Stop", func(c *rules.Context, _ *l.Query) error {
		then(c)
		return errStop
	}))
	optimizer, err := weir.New(o)
	require.NoError(t, err)
	_, err = optimizer.Optimize(ctx, q)
	return err
}

func built(t *testing.T, b l.Builder) *l.Query {
	q, err := b.Build(shop())
	require.NoError(t, err)
	return q
}

func normalized(t *testing.T, b l.Builder, o weir.Options) (result *rules.Context) {
	require.ErrorIs(t, normalizing(t.Context(), t, built(t, b), o, func(c *rules.Context) { result = c }), errStop)
	return result
}

// outline writes each operator's name, with the columns of a leaf and the conditions of a filter.
func outline(c *rules.Context, n *l.Node) string {
	name := func(col scalar.ColID) string { return c.Columns.Get(col).Name }
	var parts []string
	if op, ok := n.Op.(l.Filter); ok {
		parts = append(parts, scalar.Format(scalar.And(op.Conds...), name))
	}
	for _, input := range n.Inputs {
		parts = append(parts, outline(c, input))
	}
	if len(n.Inputs) == 0 {
		for col := range n.Props().Cols.All() {
			parts = append(parts, name(col))
		}
	}
	return n.Op.Name() + "(" + strings.Join(parts, ", ") + ")"
}

// sample is an operator from another package, of which nothing is known.
type sample struct{}

func (sample) Name() string                         { return "Sample" }
func (sample) Derive(p *l.Props, inputs []*l.Props) { p.Pass(inputs[0]) }
func (sample) Reads() scalar.ColSet                 { return scalar.ColSet{} }
func (s sample) Remap(l.Mapper) l.Operator          { return s }
func (sample) Hash() scalar.Hash                    { return 0 }
func (s sample) Equal(o l.Operator) bool            { return o == s }

// openSample lets filters through and needs only the columns that are asked of it.
type openSample struct{ sample }

func (s openSample) Remap(l.Mapper) l.Operator                     { return s }
func (s openSample) Equal(o l.Operator) bool                       { return o == s }
func (openSample) PassFilter(*scalar.Expr, []*l.Props) (int, bool) { return 0, true }
func (openSample) InputNeeds(output scalar.ColSet) scalar.ColSet   { return output }

func TestOutlines(t *testing.T) {
	item, maker := l.From("item"), l.From("maker")
	id, price, audit := l.Col("id"), l.Col("price"), l.Fn("audit", l.Col("id"))
	wide := item.Project(id, price, l.Col("maker_id"))
	under := func(input l.Builder, op l.Operator) l.Builder {
		return input.Then(func(*l.Site) l.Operator { return op }).Filter(price.Gt(l.Lit(1))).Project(id)
	}
	lookup := func(table string) l.Builder {
		return item.Join(l.InnerJoin, l.From(table), l.Col("maker_id").Eq(l.Col(table+".id"))).Project(price)
	}
	for name, c := range map[string]struct {
		query l.Builder
		want  string
	}{
		"a scan loses its unread columns": {wide.Project(price), "Scan(price)"},
		"so do a union and its arms":      {wide.UnionAll(wide).Project(price), "UnionAll(Scan(price), Scan(price))"},
		"and a shared definition": {
			l.From("c").As("x").Join(l.InnerJoin, l.From("c").As("y")).Project(l.Col("x.id"), l.Col("y.price")).With("c", wide, l.ByCost),
			"With(Scan(id, price), Join(Consumer(id), Consumer(price)))",
		},
		"an unknown operator stops filters and keeps its columns": {
			under(wide, sample{}), "Filter(price > 1, Sample(Scan(id, price, maker_id)))",
		},
		"it sees no column that was projected away": {
			under(wide.Filter(l.Col("maker_id").Eq(l.Lit(2))).Project(id, price), sample{}),
			"Filter(price > 1, Sample(Project(Filter(maker_id = 2, Scan(id, price, maker_id)))))",
		},
		"unless it says otherwise":      {under(wide, openSample{}), "Sample(Filter(price > 1, Scan(id, price)))"},
		"a foreign key's table goes":    {lookup("maker"), "Scan(price)"},
		"not if it may hide rows":       {lookup("secret"), "Join(Scan(maker_id, price), Scan(id))"},
		"side effects are not pruned":   {maker.Extend(audit.As("a")).Project(id), "Project(Scan(id))"},
		"nor skipped by a later filter": {maker.Extend(audit.As("a")).Filter(id.Eq(l.Lit(1))).Project(id), "Filter(id = 1, Project(Scan(id)))"},
		"nor by an empty join": {
			maker.Project(audit.As("a")).Join(l.InnerJoin, item.Project(price).Limit(0)), "Join(Project(Scan(id)), Values(price))",
		},
		"a pinned condition is not copied": {
			maker.Join(l.InnerJoin, item, l.Col("maker.id").Eq(price)).Filter(price.Eq(l.Fn("pinned", l.Lit(1)))).Project(price),
			"Join(Scan(id), Filter(price = pinned(1), Scan(price)))",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result := normalized(t, c.query, weir.Options{})
			assert.Equal(t, c.want, outline(result, result.Query.Root))
		})
	}
}

func TestUnorderedText(t *testing.T) {
	name := l.Col("name")
	for _, cond := range []l.Term{
		l.And(name.Gt(l.Lit("a")), name.Lt(l.Lit("B"))),
		l.Lit("a").Lt(l.Lit("B")),
		l.Fn("greatest", l.Lit("a"), l.Lit("B")).Eq(l.Lit("B")),
		l.Fn("least", l.Lit("a"), l.Lit("B")).Eq(l.Lit("a")),
		l.Fn("lower", l.Lit("I")).Eq(l.Lit("ı")),
	} {
		query := l.From("maker").Filter(cond)
		assert.IsType(t, l.Values{}, normalized(t, query, weir.Options{}).Query.Root.Op)
		assert.IsType(t, l.Filter{}, normalized(t, query, weir.Options{UnorderedText: true}).Query.Root.Op)
	}
}

func TestLeavesTheQueryAlone(t *testing.T) {
	priced := l.From("c").Filter(l.Col("maker_id").Eq(l.Col("maker.id")))
	query := l.From("maker").Filter(l.Exists(priced), l.Col("id").Gt(l.Lit(1).Plus(l.Lit(1)))).With("c", l.From("item"), l.Materialized)
	q := built(t, query)
	root, before := q.Root, outline(&rules.Context{Columns: q.Columns}, q.Root)
	var c *rules.Context
	require.ErrorIs(t, normalizing(t.Context(), t, q, weir.Options{}, func(after *rules.Context) { c = after }), errStop)
	assert.NotEqual(t, before, outline(c, c.Query.Root))
	assert.Equal(t, before, outline(c, root))
	assert.Same(t, root.Inputs[0], root.Op.(l.With).CTE.Definition)
	assert.Same(t, c.Query.Root.Inputs[0], c.Query.Root.Op.(l.With).CTE.Definition)
}

func TestSubtree(t *testing.T) {
	query := l.From("c").Join(l.InnerJoin, l.From("item"), l.Col("c.id").Eq(l.Col("maker_id"))).
		Project(l.Col("name"), l.Col("price"), l.Col("item.id")).With("c", l.From("maker"), l.Materialized)
	c := normalized(t, query, weir.Options{})
	body, price := c.Query.Root.Inputs[1], c.Query.Output[1].Col
	cost := c.Columns.New("cost", scalar.Int)
	renamed := l.New(l.Project{Items: []l.Item{{Col: cost, Expr: c.Columns.Ref(price)}}}, body)
	filtered := l.New(l.Filter{Conds: []*scalar.Expr{scalar.IsNull(c.Columns.Ref(cost))}}, renamed)

	result := normalize.Subtree(c, filtered, scalar.Cols(cost))
	assert.Equal(t, "Project(Join(Consumer(id, name), Filter(price IS NULL, Scan(maker_id, price))))", outline(c, result))
	assert.True(t, result.Props().Cols.Has(cost))
	assert.Same(t, body.Inputs[0], result.Inputs[0].Inputs[0])
}

// stacked returns n projects, each of which reads the last one's column twice.
func stacked(n int) l.Builder {
	b := l.From("item")
	for range n {
		b = b.Project(l.Col("price").Plus(l.Col("price")).As("price"))
	}
	return b.Filter(l.Col("price").Gt(l.Lit(0)))
}

func TestExpressionsDoNotDouble(t *testing.T) {
	const levels = 200
	c := normalized(t, stacked(levels), weir.Options{})
	projects := 0
	for n := c.Query.Root; len(n.Inputs) > 0; n = n.Inputs[0] {
		n.Op.Remap(l.Mapper{ExprFunc: func(e *scalar.Expr) *scalar.Expr {
			assert.Less(t, strings.Count(e.String(), "+"), 256)
			return e
		}})
		projects++
	}
	assert.Less(t, projects, levels/3, "several levels fit in one projection")
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	o := weir.Options{Observer: func(rules.Event) { cancel() }}
	err := normalizing(ctx, t, built(t, stacked(200)), o, func(*rules.Context) { t.Error("the pass ran to its end") })
	assert.ErrorIs(t, err, context.Canceled)
}
