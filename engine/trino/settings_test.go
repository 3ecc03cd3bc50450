package trino_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/trino"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/stats"
)

// openMock opens a server of two nodes, whose SHOW SESSION has the given rows.
func openMock(t *testing.T, session string) *trino.DB {
	t.Helper()
	const column = `{"name": "c", "type": %[1]q, "typeSignature": {"rawType": %[1]q}}`
	text, number := fmt.Sprintf(column, "varchar"), fmt.Sprintf(column, "bigint")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		statement, _ := io.ReadAll(r.Body)
		switch {
		case r.Method == http.MethodPost:
			verb, _, _ := strings.Cut(string(statement), " ")
			fmt.Fprintf(w, `{"id": "q", "nextUri": "http://%s/%s"}`, r.Host, verb)
		case r.URL.Path == "/SHOW":
			fmt.Fprintf(w, `{"id": "q", "columns": [%s, %[1]s], "data": [%s]}`, text, session)
		default:
			fmt.Fprintf(w, `{"id": "q", "columns": [%s, %s], "data": [[2, "UTC"]]}`, number, text)
		}
	}))
	t.Cleanup(server.Close)
	db, err := trino.Open(t.Context(), "trino://"+strings.TrimPrefix(server.URL, "http://")+"/memory")
	require.NoError(t, err)
	return db
}

func TestLargeDynamicFilters(t *testing.T) {
	cat, err := frontend.Schema("CREATE TABLE item (id int PRIMARY KEY, kind int); CREATE TABLE sale (item int)")
	require.NoError(t, err)
	sizes := &stats.Set{}
	sizes.Put(catalog.Name{Name: "item"}, &stats.Table{Rows: 1e5})
	sizes.Put(catalog.Name{Name: "sale"}, &stats.Table{Rows: 1e7})
	const off = `["enable_large_dynamic_filters", "false"]`
	for _, c := range []struct {
		name, session, join string
		isSet               bool
	}{
		{"a selective join", off, "JOIN item ON item = id AND kind = 1", true},
		{"a server without the setting", "", "JOIN item ON item = id AND kind = 1", false},
		{"a join that keeps all rows", off, "JOIN item ON item = id", false},
		{"a left join", off, "LEFT JOIN item ON item = id AND kind = 1", false},
		{"few keys", off, "JOIN item ON item = id AND id IN (1, 2, 3, 4, 5, 6, 7, 8, 9)", false},
	} {
		options := weir.Options{Estimator: stats.New(sizes)}
		openMock(t, c.session).Tune(&options)
		optimizer, err := weir.New(options)
		require.NoError(t, err)
		query, err := frontend.Bind(cat, "SELECT * FROM sale "+c.join)
		require.NoError(t, err)
		plan, err := optimizer.Optimize(t.Context(), query)
		require.NoError(t, err)
		isSet := slices.ContainsFunc(plan.Settings, func(s physical.Setting) bool { return s.Rule == "LargeDynamicFilters" })
		assert.Equal(t, c.isSet, isSet, c.name)
	}
}
