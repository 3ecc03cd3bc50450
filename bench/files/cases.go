//go:build cgo

package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/weir/weir/scalar"
)

// timedCase is a query that names each file in braces.
type timedCase struct{ files, name, query string }

var cases = []timedCase{
	{"CSV, 120 columns, 1,000 rows", "grouped sum", "SELECT c2, sum(c1) AS s FROM {wide.csv} GROUP BY c2 ORDER BY c2"},
	{"CSV, 2,000 columns, 100 rows", "grouped sum", "SELECT c2, sum(c1) AS s FROM {wider.csv} GROUP BY c2 ORDER BY c2"},
	{"CSV, 2,000 columns, 100 rows", "`SELECT *`", "SELECT * FROM {wider.csv} ORDER BY c0, c1"},
	{"CSV, 1.5 million rows", "grouped sum",
		"SELECT region, sum(amount) AS s FROM {orders.csv} GROUP BY region ORDER BY region"},
	{"Parquet, 10 million rows", "`LIMIT 1`", "SELECT * FROM {sales.parquet} LIMIT 1"},
	{"Parquet, 10 million rows", "join with 100,000 rows", `SELECT region, sum(amount) AS s
		FROM {sales.parquet} s JOIN {customers.parquet} c ON c.id = s.customer_id GROUP BY region ORDER BY region`},
}

var fileName = regexp.MustCompile(`\{((\w+)\.\w+)\}`)

func (c timedCase) withPaths() string { return fileName.ReplaceAllString(c.query, "'$1'") }

func (c timedCase) withNames() string { return fileName.ReplaceAllString(c.query, "$2") }

// These give a column's values from the row's number i and a seed.
const (
	integers = "hash(i, %d) %% 1000"
	amounts  = "(hash(i, %d) %% 100000 / 100)::DECIMAL(9, 2)"
	words    = "'region ' || hash(i, %d) %% 20"
	days     = "DATE '2020-01-01' + (hash(i, %d) %% 1500)::INT"
)

func wideRows(columns, rows int) string {
	list := make([]string, columns)
	for c := range list {
		list[c] = fmt.Sprintf([]string{integers, amounts, words, days}[c%4]+" AS c%[1]d", c)
	}
	return fmt.Sprintf("SELECT %s FROM range(%d) r (i)", strings.Join(list, ", "), rows)
}

func writeFiles(ctx context.Context, dir string) error {
	facts := fmt.Sprintf("SELECT i AS id, "+words+" AS region, "+days+" AS day, "+amounts+" AS amount", 1, 2, 3)
	for name, query := range map[string]string{
		"wide.csv":   wideRows(120, 1000),
		"wider.csv":  wideRows(2000, 100),
		"orders.csv": facts + ", hash(i, 4) % 50 AS quantity FROM range(1500000) r (i)",
		"sales.parquet": strings.Replace(facts, "AS region", "AS origin", 1) +
			", (hash(i, 4) % 100000)::BIGINT AS customer_id FROM range(10000000) r (i)",
		"customers.parquet": "SELECT i AS id, 'region ' || i % 20 AS region FROM range(100000) r (i)",
	} {
		command := "COPY (" + query + ") TO " + scalar.QuoteLiteral(filepath.Join(dir, name))
		if err := runOnDuckDB(ctx, command, io.Discard); err != nil {
			return err
		}
	}
	return nil
}
