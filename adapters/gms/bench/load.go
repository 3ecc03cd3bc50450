//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	sqle "github.com/dolthub/go-mysql-server"
	"github.com/dolthub/go-mysql-server/memory"
	"github.com/dolthub/go-mysql-server/sql"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
	"github.com/weir/weir/scalar"
)

// database is TPC-H in memory tables, with its primary and foreign keys.
type database struct {
	provider   *memory.DbProvider
	session    sql.Session
	statistics sql.StatsProvider
	tables     []string
}

// references matches a foreign key. The engine would give each an index, with which a memory table takes quadratic
// time to fill.
var references = regexp.MustCompile(`(,\s*FOREIGN KEY \([^)]*\))?\s*REFERENCES \w+ \([^)]*\)`)

func load(w *workload.Workload, scale float64) (*database, error) {
	tables := memory.NewDatabase("tpch")
	db := &database{provider: memory.NewDBProvider(tables), statistics: memory.NewStatsProv()}
	db.session = memory.NewSession(sql.NewBaseSession(), db.provider)
	db.session.SetCurrentDatabase("tpch")
	script := references.ReplaceAllString(w.Schema, "")
	engine := db.engine()
	for statement := range strings.SplitSeq(strings.TrimRight(script, ";\n"), ";") {
		if err := db.exec(engine, statement); err != nil {
			return nil, fmt.Errorf("%s: %w", statement, err)
		}
	}
	path, err := tpc.Database(context.Background(), "tpch", scale)
	if err != nil {
		return nil, err
	}
	source, err := duckdb.OpenMemory()
	if err != nil {
		return nil, err
	}
	defer source.Close()
	if _, err := source.SQL().Exec("ATTACH " + scalar.QuoteLiteral(path) + " AS tpch (READ_ONLY)"); err != nil {
		return nil, err
	}
	declared, err := frontend.Schema(w.Schema)
	if err != nil {
		return nil, err
	}
	for _, t := range declared.Tables() {
		db.tables = append(db.tables, t.Name)
		ctx := db.context(context.Background())
		table, _, err := tables.GetTableInsensitive(ctx, t.Name)
		if err == nil {
			err = cmp.Or(fill(ctx, table, source), addForeignKeys(ctx, table, t))
		}
		if err = cmp.Or(err, db.session.(*memory.Session).CommitTransaction(ctx, nil)); err != nil {
			return nil, fmt.Errorf("%s: %w", t.Name, err)
		}
	}
	return db, nil
}

func addForeignKeys(ctx *sql.Context, to sql.Table, from *catalog.Table) error {
	for i, key := range from.ForeignKeys {
		made := sql.ForeignKeyConstraint{
			Name: fmt.Sprint(from.Name, i), Database: "tpch", Table: from.Name, IsResolved: true,
			ParentDatabase: "tpch", ParentTable: key.References.Name, ParentColumns: key.Referenced,
		}
		for _, ordinal := range key.Columns {
			made.Columns = append(made.Columns, from.Columns[ordinal].Name)
		}
		if err := to.(sql.ForeignKeyTable).AddForeignKey(ctx, made); err != nil {
			return err
		}
	}
	return nil
}

func fill(ctx *sql.Context, table sql.Table, source *duckdb.DB) error {
	rows, err := source.SQL().Query("SELECT COLUMNS(*)::VARCHAR FROM tpch." + table.Name())
	if err != nil {
		return err
	}
	defer rows.Close()
	schema := table.Schema(ctx)
	var all []sql.Row
	for rows.Next() {
		row, targets := make(sql.Row, len(schema)), make([]any, len(schema))
		for i := range row {
			targets[i] = &row[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		for i, col := range schema {
			if row[i], _, err = col.Type.Convert(ctx, row[i]); err != nil {
				return err
			}
		}
		all = append(all, row)
	}
	for err = rows.Err(); err == nil && len(all) > 0; {
		all, err = insertSome(ctx, table.(sql.InsertableTable).Inserter(ctx), all)
	}
	return err
}

// insertSome returns the rows that must wait. Within one statement, a memory table takes (1, 23) and (12, 3) for one key.
func insertSome(ctx *sql.Context, inserter sql.RowInserter, rows []sql.Row) (later []sql.Row, err error) {
	inserter.StatementBegin(ctx)
	for i, row := range rows {
		if err := inserter.Insert(ctx, row); err != nil {
			if i == 0 {
				return nil, err
			}
			later = append(later, row)
		}
	}
	return later, cmp.Or(inserter.StatementComplete(ctx), inserter.Close(ctx))
}

func (db *database) engine() *sqle.Engine {
	e := sqle.NewDefault(db.provider)
	e.Analyzer.Catalog.StatsProvider = db.statistics
	return e
}

func (db *database) context(ctx context.Context) *sql.Context {
	return sql.NewContext(ctx, sql.WithSession(db.session))
}

func (db *database) query(parent context.Context, e *sqle.Engine, query string) ([]sql.Row, error) {
	ctx := db.context(parent)
	_, rows, _, err := e.Query(ctx, query)
	if err != nil {
		return nil, err
	}
	return sql.RowIterToRows(ctx, rows)
}

func (db *database) exec(e *sqle.Engine, statement string) error {
	_, err := db.query(context.Background(), e, statement)
	return err
}
