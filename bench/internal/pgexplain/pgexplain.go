// Package pgexplain reads what PostgreSQL's EXPLAIN reports of a statement, under the statement's settings.
package pgexplain

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/sqlgen"
)

// Report is the server's own account of a statement.
type Report struct {
	// Planning leaves out parsing and binding.
	Planning, Execution time.Duration
	// Pages counts each read of a page during execution, cached or not, and each temporary page read or written.
	Pages int
}

// Run explains a statement with the given options of EXPLAIN, which decide what the report has.
func Run(ctx context.Context, db engine.Database, statement sqlgen.Statement, options string) (Report, error) {
	text, err := Text(ctx, db, statement, options+", FORMAT JSON")
	if err != nil {
		return Report{}, err
	}
	var reports [1]struct {
		Planning  float64 `json:"Planning Time"`
		Execution float64 `json:"Execution Time"`
		// The root's counts take in those of its inputs, subplans and workers.
		Plan struct {
			Hit         int `json:"Shared Hit Blocks"`
			Read        int `json:"Shared Read Blocks"`
			TempRead    int `json:"Temp Read Blocks"`
			TempWritten int `json:"Temp Written Blocks"`
		}
	}
	if err := json.Unmarshal([]byte(text), &reports); err != nil {
		return Report{}, err
	}
	r := reports[0]
	return Report{
		Planning:  time.Duration(r.Planning * float64(time.Millisecond)),
		Execution: time.Duration(r.Execution * float64(time.Millisecond)),
		Pages:     r.Plan.Hit + r.Plan.Read + r.Plan.TempRead + r.Plan.TempWritten,
	}, nil
}

// Text returns what EXPLAIN prints.
func Text(ctx context.Context, db engine.Database, statement sqlgen.Statement, options string) (string, error) {
	explained := sqlgen.Statement{Settings: statement.Settings, Query: "EXPLAIN (" + options + ") " + statement.Query}
	var b strings.Builder
	for row, err := range db.Run(ctx, explained) {
		if err != nil {
			return "", err
		}
		b.WriteString(row[0].Text() + "\n")
	}
	return b.String(), nil
}
