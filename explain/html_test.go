package explain_test

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/physical"
)

const (
	wide     = 1400
	selected = "[aria-selected] b"
)

func TestPageNeedsNoOtherFile(t *testing.T) {
	a := analysis{Study: study(t, schema, limitedJoin), sql: limitedJoin}
	assert.NotRegexp(t, `src=|href=|url\(|@import|https?:`, a.html(t))
}

// row returns the selector of the first row with an operator.
func (p *tab) row(op string) string {
	p.t.Helper()
	i := slices.Index(eval[[]string](p, `all("#plan b").map(b => b.textContent)`), op)
	require.GreaterOrEqual(p.t, i, 0, "the page has no %s", op)
	return fmt.Sprintf("#plan tbody tr:nth-child(%d)", i+1)
}

func number(t *testing.T, text string) float64 {
	t.Helper()
	f, err := strconv.ParseFloat(strings.NewReplacer(",", "", "%", "").Replace(text), 64)
	require.NoError(t, err)
	return f
}

// visit is a test of the page.
type visit struct {
	*testing.T
	*browser
	shop database
}

func (v visit) show(sql string, o weir.Options, width int) *tab {
	return v.open(v.T, v.shop.analyze(v.T, sql, o).html(v.T), width)
}

// showExample opens the shop's own query, which has a CTE and a lookup join.
func (v visit) showExample(width int) *tab {
	return v.show(shopFile(v.T, "query.sql"), weir.Options{}, width)
}

func TestPageInABrowser(t *testing.T) {
	b, shop := startBrowser(t), loadShop(t)
	for name, test := range map[string]func(visit){
		"text stays text": textStaysText, "estimates": marksEstimates, "reasons": reasonsAddUp, "links": linksGroups,
		"constraints": tellsConstraints, "phone": fitsAPhone, "large query": fitsALargeQuery, "find": finds,
		"fold": foldsShares, "keyboard": takesKeys, "print": printsAll, "names": namesAsTextDoes,
	} {
		t.Run(name, func(t *testing.T) { test(visit{t, b, shop}) })
	}
}

func textStaysText(t visit) {
	sql := "WITH " + hostileName + " AS MATERIALIZED (SELECT x, '" + hostile + "' AS s FROM a JOIN b ON x = y) " +
		"SELECT /*+ CTERows(" + hostileName + " #9) */ * FROM " + hostileName + " LIMIT 3"
	a := analysis{Study: study(t.T, schema, sql), sql: sql}
	nodes := slices.Collect(a.Plan.Root.All())
	a.options = explain.Options{Engine: hostile, Report: hostile, Measured: map[*physical.Node]physical.Measurement{
		nodes[len(nodes)-1]: {Rows: 1e6, Runs: 1},
	}}
	p := t.open(t.T, a.html(t), wide)
	assert.Contains(t, p.text("pre"), hostile)
	assert.Contains(t, p.text("#constraints"), hostile)
	assert.Contains(t, p.text("#report"), hostile)
	assert.Contains(t, p.text("#misses"), "</script></template>")
	assert.Regexp(t, `CTE .*full.*limit chosen`, p.text(".cte"))
	require.Len(t, p.texts("#plan tbody tr"), len(nodes))
	for _, n := range nodes {
		assert.Contains(t, p.text("aside .won h3"), n.Op.Name()+" chosen")
		p.press("ArrowDown")
	}
	assert.False(t, eval[bool](p, "Boolean(window.hacked) || document.images.length > 0"))
}

func marksEstimates(t visit) {
	p := t.show(firstOrders, weir.Options{}, wide)
	assert.Empty(t, p.texts(".miss, #misses"))
	assert.Equal(t, "stopped early", p.text(p.row("TableScan")+" .notes"))

	p = t.show(salesJoin, weir.Options{Workers: 4}, wide)
	assert.Empty(t, p.texts(".miss, #misses"))
	assert.Equal(t, []string{"Gather", "Broadcast"}, p.texts("tr:has(.exchange) b"))

	p = t.show(lateral, weir.Options{}, wide)
	assert.Equal(t, "49 runs, 25 rows a run 40× fewer rows than estimated", p.text(p.row("Series")+" .notes"))
	assert.InDelta(t, 50, number(t.T, p.text(p.row("Series")+" .share")), 1)
	assert.Len(t, p.texts("#misses li"), 1, "the Apply only passes the error on")
	p.click("#misses button")
	assert.Equal(t, "Series", p.text(selected))

	p = t.show("SELECT /*+ Rows(orders #10) */ * FROM orders WHERE total > 0", weir.Options{}, wide)
	assert.Regexp(t, `^Filter \(orders\): [\d,.]+× more rows than estimated$`, p.text("#misses li"))
}

var reason = regexp.MustCompile(
	`^It costs (\S+) more: (?:the same|(\S+) (more|less)) for its own work, and (?:the same|(\S+) (more|less)) for its`)

func namesAsTextDoes(t visit) {
	a := t.shop.analyze(t.T, shopFile(t.T, "query.sql"), weir.Options{})
	labels := t.open(t.T, a.html(t), wide).texts(".label")
	require.Len(t, labels, len(a.nodes(t)))
	for _, label := range labels {
		assert.Contains(t, a.text(), label+"\n")
	}
}

func reasonsAddUp(t visit) {
	signed := func(amount, direction string) float64 {
		if amount == "" {
			return 0
		}
		return number(t.T, amount) * map[string]float64{"more": 1, "less": -1}[direction]
	}
	p := t.showExample(wide)
	p.click(p.row("IndexLookupJoin") + " b")
	costs, explained := p.texts("aside h3 .figure"), 0
	for i, verdict := range p.texts("aside .verdict") {
		gap := number(t.T, costs[i+1]) - number(t.T, costs[0])
		if gap == 0 {
			assert.Contains(t, verdict, "tie")
			continue
		}
		parts := reason.FindStringSubmatch(verdict)
		require.NotNil(t, parts, verdict)
		assert.InDelta(t, gap, number(t.T, parts[1]), 0.01, verdict)
		assert.InDelta(t, gap, signed(parts[2], parts[3])+signed(parts[4], parts[5]), 0.01, verdict)
		explained++
	}
	assert.Positive(t, explained)

	p = t.show("SELECT * FROM customers a JOIN customers b ON a.name = b.name", weir.Options{}, wide)
	assert.Equal(t, "A tie: it costs the same as the chosen one.", p.text("aside .verdict"))
	assert.Contains(t, p.text("aside"), "NestedLoopJoin: another method is cheaper")
}

func linksGroups(t visit) {
	p := t.showExample(wide)
	p.click(p.row("IndexLookupJoin") + " b")
	join := p.text("aside h2")
	p.click("aside .won .link")
	assert.Equal(t, "TopN", p.text(selected), "a group of the plan")

	p.press("ArrowUp")
	unused := eval[string](p, `all("aside [data-panel]").map(link => "[data-panel='" + link.dataset.panel + "']")
		.find(selector => all("tr" + selector).length === 0)`)
	name := p.text(unused)
	p.click(unused)
	assert.Equal(t, "Group "+name+" Back", p.text("aside h2"))
	p.click("aside .back")
	assert.Equal(t, join, p.text("aside h2"))
}

func tellsConstraints(t visit) {
	assert.Empty(t, t.show(salesJoin, weir.Options{}, wide).texts("#constraints"))

	sql := strings.Replace(salesJoin, "SELECT", "SELECT /*+ MergeJoin(o c) */", 1)
	a := t.shop.analyze(t.T, sql, weir.Options{Disable: []string{"IndexScan"}})
	a.options.Engine = "mine"
	assert.Equal(t, []string{"Planned for mine", "Hint MergeJoin(o c)", "Rules switched off: IndexScan"},
		t.open(t.T, a.html(t), wide).texts("#constraints li"))
}

// assertLegible checks that each operator's whole name is in view, and that nothing scrolls sideways.
func assertLegible(t visit, p *tab) {
	assert.Empty(t, eval[[]string](p, `all("#plan b").filter(b => b.getBoundingClientRect().right >
		Math.min(b.parentNode.getBoundingClientRect().right, innerWidth)).map(b => b.textContent)`))
	assert.Empty(t, eval[[]string](p,
		`all("html, main").filter(e => e.scrollWidth > e.clientWidth).map(e => e.tagName)`))
}

func fitsAPhone(t visit) { assertLegible(t, t.showExample(390)) }

func fitsALargeQuery(t visit) {
	tpcds := workload.Require(t.T, "tpcds")
	sql := tpcds.Queries[slices.IndexFunc(tpcds.Queries, func(q workload.Query) bool {
		return strings.HasSuffix(q.Name, "64")
	})].SQL
	a := analysis{Study: study(t.T, tpcds.Schema, sql), sql: sql}
	a.options.Actual = map[*physical.Node]int64{}
	page := a.html(t)
	assert.Less(t, len(page), 2<<20)
	for _, width := range []int{390, 850, 1100, wide} {
		p := t.open(t.T, page, width)
		assert.Len(t, p.texts("#plan tbody tr"), len(slices.Collect(a.Plan.Root.All())))
		assertLegible(t, p)
	}
}

func finds(t visit) {
	p := t.showExample(wide)
	p.click(p.row("UnionAll") + " .fold")
	p.click(p.row("CTEProducer") + " .fold")
	p.find("nowhere")
	assert.Equal(t, "No match", p.text("#matches"))
	assert.Equal(t, "CTEProducer", p.text(selected))

	p.find("cteconsumer sales")
	assert.Len(t, p.texts(".found"), 2)
	assert.NotContains(t, p.texts("#plan b"), "TableScan", "a fold without a match stays shut")
	for _, want := range []string{"1 of 2", "2 of 2", "1 of 2"} {
		assert.Equal(t, want, p.text("#matches"))
		assert.Equal(t, want[:1], eval[string](p, `String(all(".found").findIndex(row => row.ariaSelected) + 1)`))
		p.press("Enter")
	}
}

func foldsShares(t visit) {
	p := t.show(lateral, weir.Options{}, wide)
	const bar = `getComputedStyle(all(".share div").find(e => e.checkVisibility())).getPropertyValue("--share")`
	assert.InDelta(t, 0.5, number(t.T, eval[string](p, bar)), 0.01)
	p.click("#plan .fold")
	assert.Equal(t, []string{"100%"}, p.texts(".share"))
	assert.InDelta(t, 1, number(t.T, eval[string](p, bar)), 0.001)
}

func takesKeys(t visit) {
	p := t.showExample(wide)
	for _, move := range [][2]string{
		{"ArrowDown", "CTEProducer"}, {"End", "CTEConsumer"}, {"ArrowLeft", "TopN"}, {"Home", "Sequence"},
		{"ArrowRight", "CTEProducer"}, {"ArrowLeft", "CTEProducer"}, {"ArrowDown", "UnionAll"},
		{"ArrowUp", "CTEProducer"}, {"ArrowRight", "CTEProducer"}, {"ArrowDown", "IndexLookupJoin"},
	} {
		p.press(move[0])
		assert.Equal(t, move[1], p.text(selected+":is(:focus-visible *)"), move[0])
		assert.Equal(t, "solid", eval[string](p, "getComputedStyle(document.activeElement).outlineStyle"))
	}
}

func printsAll(t visit) {
	for _, width := range []int{600, 1000} {
		p := t.showExample(width)
		all := p.texts("#plan b")
		p.click("#plan .fold")
		p.call("Emulation.setEmulatedMedia", params{"media": "print"}, nil)
		assert.Equal(t, all, p.texts("#plan b"))
		assert.Empty(t, eval[[]string](p, `all("main, pre, .label").filter(e =>
			e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1).map(e => e.innerText)`))
	}
}
