//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/weir/weir/bench/internal/pgexplain"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/sqlgen"
)

// show prints all there is to know of a case that has been measured.
func (db *database) show(ctx context.Context, w io.Writer, r *result, timeout time.Duration) {
	fmt.Fprintf(w, "%s\n\n== Tables, in the database %s\n", r.headline(), db.name)
	for _, t := range r.Tables {
		fmt.Fprintf(w, "-- %d rows\n%s%s", t.Rows, t.Create(), t.Constrain())
	}
	fmt.Fprintf(w, "\n== Query\n%s;\n", r.SQL)
	fmt.Fprintf(w, "\n== PostgreSQL's plan of the query\n%s", db.explain(ctx, sqlgen.Statement{Query: r.SQL}, timeout))
	if r.plan != nil {
		fmt.Fprintf(w, "\n== Weir's plan\n%s", explain.Text(r.plan, explain.Options{}))
	}
	if r.statement.Query != "" {
		fmt.Fprintf(w, "\n== Weir's SQL\n%s", r.statement)
		fmt.Fprintf(w, "\n== PostgreSQL's plan of Weir's SQL\n%s", db.explain(ctx, r.statement, timeout))
	}
	fmt.Fprintln(w)
}

// explain falls back on the plan alone if the statement fails or times out.
func (db *database) explain(ctx context.Context, statement sqlgen.Statement, timeout time.Duration) string {
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	text, err := pgexplain.Text(limited, db, statement, "ANALYZE, BUFFERS, TIMING OFF")
	if err != nil {
		text, err = pgexplain.Text(ctx, db, statement, "COSTS")
	}
	if err != nil {
		return err.Error() + "\n"
	}
	return text
}
