package explain_test

import (
	"context"
	"encoding/json"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/explain"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/physical"
)

func page(t *testing.T, sql string, s *explain.Study, o explain.Options) string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, s.HTML(&out, sql, o))
	return out.String()
}

// visit uses a page as a reader would, and reports what it saw.
const visit = `<script>
const rows = [...document.querySelectorAll("#plan tbody tr")], panel = document.getElementById("group");
const seen = {rows: rows.length, panels: [], text: document.querySelector("main").textContent};
for (const row of rows) { row.cells[0].click(); seen.panels.push(panel.textContent); }
seen.narrowest = Math.min(...rows.map(row =>
  row.cells[0].getBoundingClientRect().right - row.querySelector("b").getBoundingClientRect().left));
rows[0].querySelector(".fold").click();
seen.folded = rows.filter(row => !row.hidden).length;
const box = document.getElementById("find");
box.value = "tablescan";
box.dispatchEvent(new Event("input"));
seen.found = document.querySelector("[aria-selected]:not([hidden]) b").textContent;
seen.misses = [...document.querySelectorAll("#plan .miss")].map(mark => mark.textContent);
seen.hacked = Boolean(window.hacked) || document.images.length > 0;
document.body.replaceChildren(Object.assign(document.createElement("output"), {textContent: JSON.stringify(seen)}));
</script>`

type sighting struct {
	Rows, Folded   int
	Narrowest      float64
	Panels, Misses []string
	Text, Found    string
	Hacked         bool
}

func browse(t *testing.T, page string) (seen sighting) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("chromium is not installed")
	}
	dir := t.TempDir()
	path := filepath.Join(dir, "plan.html")
	require.NoError(t, os.WriteFile(path, []byte(page+visit), 0o600))
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	// Chromium's sandbox does not start in containers; the page is the test's own, and no host name resolves.
	dom, err := exec.CommandContext(ctx, chromium, "--headless", "--no-sandbox", "--disable-gpu",
		"--disable-background-networking",
		"--host-resolver-rules=MAP * ~NOTFOUND", "--window-size=1400,900",
		"--user-data-dir="+dir, "--dump-dom", "file://"+path).Output()
	require.NoError(t, err)
	report := regexp.MustCompile(`<output>(.*)</output>`).FindSubmatch(dom)
	require.NotNil(t, report, "the page's scripts did not finish")
	require.NoError(t, json.Unmarshal([]byte(html.UnescapeString(string(report[1]))), &seen))
	return seen
}

func TestPageNeedsNoOtherFile(t *testing.T) {
	result := study(t, schema, limitedJoin)
	assert.NotRegexp(t, `src=|href=|url\(|@import|https?:`, page(t, limitedJoin, result, explain.Options{}))
}

func TestPageInABrowser(t *testing.T) {
	sql := "WITH " + hostileName + " AS MATERIALIZED (SELECT x, '" + hostile + "' AS s FROM a JOIN b ON x = y) " +
		"SELECT * FROM " + hostileName + " LIMIT 3"
	result := study(t, schema, sql)
	nodes, actual := slices.Collect(result.Plan.Root.All()), map[*physical.Node]int64{}
	for _, n := range nodes {
		actual[n] = int64(n.Rows)
	}
	actual[nodes[len(nodes)-1]] *= 50

	seen := browse(t, page(t, sql, result, explain.Options{Actual: actual}))
	assert.False(t, seen.Hacked)
	assert.Contains(t, seen.Text, hostile)
	assert.Regexp(t, `(?s)CTE .*full.*limit +chosen`, seen.Text)
	require.Equal(t, len(nodes), seen.Rows)
	for i, n := range nodes {
		assert.Contains(t, seen.Panels[i], n.Op.Name()+" chosen")
	}
	assert.Regexp(t, `Made by .*\w+\s*It costs [\d,.]+ more: its`, strings.Join(seen.Panels, " "))
	assert.Contains(t, strings.Join(seen.Panels, " "), "NestedLoopJoin: another method is cheaper")
	assert.Equal(t, []string{"50× more"}, seen.Misses)
	assert.Equal(t, 1, seen.Folded)
	assert.Equal(t, "TableScan", seen.Found)
}

func TestPageOfALargeQuery(t *testing.T) {
	tpcds := workload.Require(t, "tpcds")
	sql := tpcds.Queries[slices.IndexFunc(tpcds.Queries, func(q workload.Query) bool {
		return strings.HasSuffix(q.Name, "64")
	})].SQL
	result := study(t, tpcds.Schema, sql)
	text := page(t, sql, result, explain.Options{})
	assert.Less(t, len(text), 2<<20)

	seen := browse(t, text)
	assert.Len(t, seen.Panels, len(slices.Collect(result.Plan.Root.All())))
	assert.Greater(t, seen.Narrowest, 250.0, "pixels left for the deepest operator")
}
