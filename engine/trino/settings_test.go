package trino_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/trino"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/stats"
)

// openMock opens a server of two nodes, whose catalog has the given connector.
func openMock(t *testing.T, connector string) *trino.DB {
	t.Helper()
	const column = `{"name": "c", "type": %[1]q, "typeSignature": {"rawType": %[1]q}}`
	text, number := fmt.Sprintf(column, "varchar"), fmt.Sprintf(column, "bigint")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		statement, _ := io.ReadAll(r.Body)
		switch {
		case r.Method == http.MethodPost:
			asksForCatalog := strings.Contains(string(statement), "metadata.catalogs")
			fmt.Fprintf(w, `{"id": "q", "nextUri": "http://%s/%t"}`, r.Host, asksForCatalog)
		case r.URL.Path == "/true":
			fmt.Fprintf(w, `{"id": "q", "columns": [%s, %[1]s, %[1]s], "data": [["c", "c", %q]]}`, text, connector)
		default:
			fmt.Fprintf(w, `{"id": "q", "columns": [%s, %s], "data": [[2, "UTC"]]}`, number, text)
		}
	}))
	t.Cleanup(server.Close)
	db, err := trino.Open(t.Context(), "trino://"+strings.TrimPrefix(server.URL, "http://")+"/c")
	require.NoError(t, err)
	return db
}

func TestSettingsFollowTheJoinsAndTheConnector(t *testing.T) {
	cat, err := frontend.Schema("CREATE TABLE item (id int PRIMARY KEY, name text); CREATE TABLE sale (item int)")
	require.NoError(t, err)
	for _, c := range []struct {
		name, connector string
		items, sales    float64
		rules           []string
	}{
		{"a small build side in memory", "memory", 1e4, 1e7, []string{"BroadcastJoins", "SkipDynamicFilters"}},
		{"a connector that skips files", "iceberg", 1e4, 1e7, []string{"BroadcastJoins"}},
		{"sides of one size", "memory", 5e5, 5e5, nil},
		{"a large build side", "memory", 1e8, 1e8, nil},
	} {
		sizes := &stats.Set{}
		sizes.Put(catalog.Name{Name: "item"}, &stats.Table{Rows: c.items})
		sizes.Put(catalog.Name{Name: "sale"}, &stats.Table{Rows: c.sales})
		options := weir.Options{Estimator: stats.New(sizes)}
		openMock(t, c.connector).Tune(&options)
		optimizer, err := weir.New(options)
		require.NoError(t, err)
		query, err := frontend.Bind(cat, "SELECT * FROM sale JOIN item ON item = id")
		require.NoError(t, err)
		plan, err := optimizer.Optimize(t.Context(), query)
		require.NoError(t, err)
		var rules []string
		for _, setting := range plan.Settings {
			rules = append(rules, setting.Rule)
		}
		assert.Equal(t, c.rules, rules, c.name)
	}
}
