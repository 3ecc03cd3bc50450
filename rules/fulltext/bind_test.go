package fulltext_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

var (
	id, score = logical.Col("id"), fulltext.Score()
	apple     = fulltext.Search("body:apple")
	hits      = logical.From("docs").Filter(apple)
	best      = hits.Project(id, score).Sort(logical.Col("score").Desc()).Limit(3)
	one       = logical.Lit(1)
)

func build(t testing.TB, b logical.Builder) *logical.Query {
	cat := catalog.NewMemory()
	cat.Put(docs())
	q, err := b.Build(cat)
	require.NoError(t, err)
	return q
}

// pass is the package's pass on one query.
type pass struct {
	*rules.Context
	run func(*rules.Context, *logical.Query) error
}

func (p pass) apply() error { return p.run(p.Context, p.Query) }

func binding(q *logical.Query) pass {
	own := *q
	own.Columns = q.Columns.Fork()
	return pass{&rules.Context{Query: &own, Columns: own.Columns}, fulltext.BindScores}
}

// unmarked returns a plan as if it had been put together node by node.
func unmarked(n *logical.Node) *logical.Node {
	return logical.New(n.Op, scalar.Map(n.Inputs, unmarked)...)
}

func TestPlansBuiltInGoGetTheSameChecks(t *testing.T) {
	counted := logical.Fn("count")
	aliased := hits.Extend(score.As("s"))
	for name, c := range map[string]struct {
		plan logical.Builder
		want error
	}{
		"top-n":            {best, nil},
		"joined top-n":     {best.As("b").Join(logical.InnerJoin, logical.From("docs")), nil},
		"filtered top-n":   {best.Filter(logical.Col("score").Lt(one)), nil},
		"minimum by alias": {aliased.Filter(logical.Col("s").Gt(one)), nil},
		"counted minimum":  {hits.Filter(score.Ge(one)).Aggregate(counted), nil},
		"outer match":      {logical.From("docs").Sort(score).Limit(1).Filter(apple), fulltext.NeedsMatch},
		"join":             {hits.Join(logical.InnerJoin, logical.From("docs")).Project(score), fulltext.OneTable},
		"CTE":              {hits.Project(score).With("docs", logical.From("docs"), logical.ByCost), fulltext.BaseTable},
		"after a limit":    {logical.From("docs").Limit(5).Filter(apple).Project(score), fulltext.BaseTable},
		"maximum by alias": {aliased.Filter(logical.Col("s").Lt(one)), fulltext.MinimumOnly},
		"two filters":      {hits.Filter(score.Gt(one)).Filter(score.Gt(one)), fulltext.MinimumOnly},
		"aggregate":        {hits.Aggregate(logical.Fn("max", score)), fulltext.AfterGrouping},
		"having":           {hits.Filter(score.Gt(one)).GroupBy(logical.Col("body")).Aggregate(counted).Filter(apple), fulltext.LateMatch},
		"lateral": {
			logical.From("docs").As("o").Lateral(logical.InnerJoin, hits.Filter(id.Eq(logical.Col("o.id"))).Sort(score).Limit(1)),
			fulltext.Correlated,
		},
		"union": {best.UnionAll(hits.Project(id, score)), fulltext.NeedsTopN},
	} {
		q := build(t, c.plan)
		bare := *q
		bare.Root = unmarked(q.Root)
		for _, q := range []*logical.Query{q, &bare} {
			d := binding(q)
			require.ErrorIs(t, d.apply(), c.want, name)
			assert.Equal(t, c.want != nil, d.Query.Root.Props().Traits.Has(scalar.Unbound), name)
			assert.True(t, d.Query.Root.Props().Outer.Empty(), name)
		}
		if c.want == nil {
			_, err := plan(c.plan, docs())
			require.NoError(t, err, name)
		}
	}
}

func TestAQueryWithoutScoreIsLeftAlone(t *testing.T) {
	q := build(t, hits)
	d := binding(q)
	assert.Zero(t, testing.AllocsPerRun(10, func() { _ = d.apply() }))
	assert.Same(t, q.Root, d.Query.Root)
}

func TestConsumersSeeTheBoundDefinition(t *testing.T) {
	d := binding(build(t, logical.From("best").With("best", best, logical.ByCost)))
	require.NoError(t, d.apply())
	with := d.Query.Root
	assert.Same(t, with.Inputs[0], with.Inputs[1].Op.(logical.Consumer).CTE.Definition)
}

func scoredScan(n *logical.Node) fulltext.Scan {
	for len(n.Inputs) > 0 {
		n = n.Inputs[0]
	}
	return n.Op.(fulltext.Scan)
}

func TestACopyHasOneFreshScore(t *testing.T) {
	d := binding(build(t, hits.Filter(score.Gt(one)).Project(score)))
	require.NoError(t, d.apply())
	copier := logical.NewCopier(d.Columns, scalar.ColSet{})
	copied := copier.Node(d.Query.Root)
	before, after := scoredScan(d.Query.Root), scoredScan(copied)
	assert.NotEqual(t, before.Score, after.Score)
	assert.Equal(t, copier.Col(before.Score), after.Score)
	assert.Equal(t, scalar.Cols(after.Cols...), after.By[0].Cols())
	assert.True(t, copied.Props().Outer.Empty(), "every use reads the copy")
}

func TestPruningKeepsWhatTheScoreNeeds(t *testing.T) {
	d := binding(build(t, best))
	require.NoError(t, d.apply())
	scan := scoredScan(d.Query.Root)
	assert.Equal(t, []int{1}, scan.PruneOutput(scalar.Cols(scan.Score)).(fulltext.Scan).Ordinals)
	assert.Equal(t, []int{0}, scan.PruneOutput(scalar.Cols(scan.Col(0))).(logical.Scan).Ordinals)
}

func TestRowSecurityKeepsTheTopNOutside(t *testing.T) {
	table := docs()
	table.RowSecurity = true
	p, err := plan(best, table)
	require.NoError(t, err)
	nodes := slices.Collect(p.Root.All())
	assert.Equal(t, "FullTextScan", nodes[len(nodes)-1].Op.Name())
}

func TestAnUnboundScoreIsNeverEvaluated(t *testing.T) {
	_, err := scalar.Eval(scalar.Call(fulltext.ScoreFunc), nil)
	require.Error(t, err)
}

func TestTheBuilderReportsAMalformedSearch(t *testing.T) {
	_, err := plan(logical.From("docs").Filter(fulltext.Search("body:a AND")), docs())
	var syntax *fulltext.SyntaxError
	require.ErrorAs(t, err, &syntax)
	assert.Equal(t, 11, syntax.Character)
}
