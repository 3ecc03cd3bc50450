package measure

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/sqlgen"
)

// profile runs a statement under the engine's EXPLAIN ANALYZE.
func profile(ctx context.Context, db engine.Database, statement sqlgen.Statement) (string, error) {
	switch name := db.Dialect().String(); name {
	case sqlgen.Postgres.String():
		return profilePostgres(ctx, db, statement)
	case sqlgen.DuckDB.String():
		return profileDuckDB(ctx, db, statement)
	default:
		return "", fmt.Errorf("a plan can be measured on PostgreSQL and DuckDB, but not on %s", name)
	}
}

func profilePostgres(ctx context.Context, db engine.Database, statement sqlgen.Statement) (string, error) {
	rows, err := engine.Collect(db.Run(ctx, enclosed("EXPLAIN (ANALYZE, COSTS OFF, BUFFERS OFF) ", statement, "")))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	out.WriteString("PostgreSQL ran the plan as these operators of its own:\n")
	for _, row := range rows {
		out.WriteString("  " + row[0].String() + "\n")
	}
	return out.String(), nil
}

// duckOperator is a node of DuckDB's profile. As text, that is a drawing of boxes too wide for a terminal.
type duckOperator struct {
	Type     string
	Rows     int64          `json:"intermediate_rows"`
	Seconds  float64        `json:"timing"`
	Info     map[string]any `json:"extra_info"`
	Children []duckOperator
}

func profileDuckDB(ctx context.Context, db engine.Database, statement sqlgen.Statement) (string, error) {
	rows, err := engine.Collect(db.Run(ctx, enclosed("EXPLAIN (ANALYZE, FORMAT json) ", statement, "")))
	if err != nil {
		return "", err
	}
	if len(rows) != 1 || len(rows[0]) != 2 {
		return "", errors.New("DuckDB gave no profile")
	}
	var run struct {
		Operator []duckOperator
		Query    struct {
			Seconds float64 `json:"total_time"`
		}
	}
	if err := json.Unmarshal([]byte(rows[0][1].String()), &run); err != nil {
		return "", fmt.Errorf("reading DuckDB's profile: %w", err)
	}
	if len(run.Operator) == 0 {
		return "DuckDB gave no profile of the plan's operators.\n", nil
	}
	var out strings.Builder
	fmt.Fprintf(&out, "DuckDB ran the plan in %.1f ms, as these operators of its own:\n", 1000*run.Query.Seconds)
	fmt.Fprintf(&out, "%12s %10s  operator\n", "rows", "own ms")
	for _, op := range run.Operator {
		op.write(&out, "")
	}
	return out.String(), nil
}

func (op duckOperator) write(out *strings.Builder, indent string) {
	switch op.Type {
	case "RESULT_COLLECTOR", "EXECUTE", "EXPLAIN_ANALYZE": // these only wrap the query
	default:
		fmt.Fprintf(out, "%12d %10.1f  %s%s\n", op.Rows, 1000*op.Seconds, indent, printable.Escape(op.label()))
		indent += "  "
	}
	for _, child := range op.Children {
		child.write(out, indent)
	}
}

func (op duckOperator) label() string {
	words := []string{op.Type}
	for _, key := range []string{"Table", "CTE Name", "Join Type", "Conditions", "Filters", "Expression", "Order By"} {
		switch value := op.Info[key].(type) {
		case string:
			words = append(words, value)
		case []any:
			words = append(words, strings.TrimSpace(fmt.Sprintln(value...)))
		}
	}
	if op.Info["Dynamic Filters"] != nil {
		words = append(words, "(filtered at run time)")
	}
	return strings.Join(words, " ")
}
