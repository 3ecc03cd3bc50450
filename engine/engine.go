// Package engine is what the databases in its sub-packages have in common: each is a catalog, and runs statements.
package engine

import (
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// ErrViolation reports data that breaks a declared constraint.
var ErrViolation = errors.New("the data violates the schema")

// ErrWrites reports a plan that would change a Database. Its SQL is for the caller to run.
var ErrWrites = errors.New("the statement changes a table of the source, which Weir never writes to")

// Database is a source of tables that can run SQL. It is safe for concurrent use.
type Database interface {
	catalog.Catalog
	// Tune makes options plan for this database.
	Tune(*weir.Options)
	// Dialect returns the one in which to write plans for Run. An engine of your own makes it by sqlgen.NewDialect.
	Dialect() *sqlgen.Dialect
	// Run yields the statement's rows. Its settings end with it, and so does its work on the server if ctx is cancelled.
	Run(ctx context.Context, statement sqlgen.Statement) Rows
	Close() error
}

// Configured is a Database whose sessions have a time zone and styles, as those of all three engines do.
type Configured interface {
	// Settings returns them, by which to print its values or to run its queries on the reference engine.
	Settings(ctx context.Context) (*scalar.Settings, error)
}

// Rows yields the rows of a result, which the caller may keep. An error comes last, without a row.
type Rows = iter.Seq2[[]scalar.Value, error]

// Execute yields the rows of a plan, given the values of its parameters.
func Execute(ctx context.Context, db Database, plan *physical.Plan, params ...scalar.Value) Rows {
	statement, err := sqlgen.GenerateContext(ctx, plan, db.Dialect(), params...)
	if plan != nil && plan.Root != nil && plan.Writes() {
		err = ErrWrites
	}
	if err != nil {
		return func(yield func([]scalar.Value, error) bool) { yield(nil, err) }
	}
	return db.Run(ctx, statement)
}

// Collect returns all the rows.
func Collect(rows Rows) ([][]scalar.Value, error) {
	var all [][]scalar.Value
	for row, err := range rows {
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, nil
}

// Query runs SQL in the database's own dialect, and returns all its rows.
func Query(ctx context.Context, db Database, sql string) ([][]scalar.Value, error) {
	return Collect(db.Run(ctx, sqlgen.Statement{Query: sql}))
}

// ReadTable yields the columns at the given ordinals, for every row of a table.
func ReadTable(ctx context.Context, db Database, table *catalog.Table, ordinals []int) Rows {
	var names []string
	var types []scalar.Type
	for _, ordinal := range ordinals {
		names = append(names, db.Dialect().Quote(table.Columns[ordinal].Name))
		types = append(types, table.Columns[ordinal].Type.Base())
	}
	// The constant lets a read of no columns count rows.
	query := "SELECT " + strings.Join(append(names, "1"), ", ") + " FROM " + db.Dialect().QuoteName(table.FullName())
	return func(yield func([]scalar.Value, error) bool) {
		for row, err := range db.Run(ctx, sqlgen.Statement{Query: query, Types: append(types, scalar.Int)}) {
			if !yield(slices.Clip(row[:min(len(row), len(ordinals))]), err) {
				return
			}
		}
	}
}
