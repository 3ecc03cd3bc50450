package datafusion

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/internal/workload/tpc"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
	"github.com/weir/weir/substrait"
)

// Rounding is how far a quotient of DataFusion's, which may have just six places, is from the exact one.
const Rounding = 1e-6

// Tables are those of a workload, in a peer and in DuckDB, with their schema and statistics.
type Tables struct {
	*Peer
	DuckDB    *duckdb.DB
	Catalog   *catalog.Memory
	Estimator stats.Estimator
	dir       string
}

// Load generates a workload's tables, and starts a peer on them.
func Load(ctx context.Context, w *workload.Workload, scale float64) (*Tables, error) {
	t := &Tables{}
	if err := t.load(ctx, w, scale); err != nil {
		return nil, errors.Join(err, t.Close())
	}
	return t, nil
}

func (t *Tables) load(ctx context.Context, w *workload.Workload, scale float64) error {
	path, err := tpc.Database(ctx, w.Data, scale)
	if err != nil {
		return err
	}
	t.Catalog, err = frontend.Schema(w.Schema)
	if err != nil {
		return err
	}
	t.dir, err = os.MkdirTemp("", "weir-datafusion-")
	if err != nil {
		return err
	}
	if err := t.export(ctx, path); err != nil {
		return err
	}
	t.DuckDB, err = duckdb.OpenFile(path)
	if err != nil {
		return err
	}
	statistics, err := t.DuckDB.Analyze(ctx, t.Catalog.Tables(), stats.Options{})
	if err != nil {
		return err
	}
	t.Estimator = stats.New(statistics)
	t.Peer, err = Start(ctx, t.dir)
	return err
}

// export writes each table of a DuckDB file as Parquet.
func (t *Tables) export(ctx context.Context, path string) error {
	db, err := duckdb.OpenMemory()
	if err != nil {
		return err
	}
	defer db.Close()
	commands := "ATTACH " + scalar.QuoteLiteral(path) + " AS source (READ_ONLY);"
	for _, table := range t.Catalog.Tables() {
		file := scalar.QuoteLiteral(filepath.Join(t.dir, table.Name+".parquet"))
		var columns []string
		for _, c := range table.Columns { // the generator's types may be wider than the schema's
			columns = append(columns, fmt.Sprintf("CAST(%s AS %s) AS %[1]s", sqlgen.Quote(c.Name), c.Type))
		}
		commands += fmt.Sprintf("COPY (SELECT %s FROM source.%s) TO %s;",
			strings.Join(columns, ", "), sqlgen.Quote(table.Name), file)
	}
	_, err = db.SQL().ExecContext(ctx, commands)
	return err
}

// Close ends the peer, and removes its files.
func (t *Tables) Close() (err error) {
	if t.Peer != nil {
		err = t.Peer.Close()
	}
	if t.DuckDB != nil {
		err = errors.Join(err, t.DuckDB.Close())
	}
	return errors.Join(err, os.RemoveAll(t.dir))
}

// Plan returns Weir's plan of a query, as Substrait.
func (t *Tables) Plan(ctx context.Context, q *logical.Query, o substrait.Options) ([]byte, error) {
	options := weir.Options{Estimator: t.Estimator}
	substrait.Tune(&options)
	optimizer, err := weir.New(options)
	if err != nil {
		return nil, err
	}
	plan, err := optimizer.Optimize(ctx, q)
	if err != nil {
		return nil, err
	}
	return substrait.Marshal(plan, o)
}

// TypesOf returns the types of a query's columns.
func TypesOf(q *logical.Query) []scalar.Type {
	types := make([]scalar.Type, len(q.Output))
	for i, out := range q.Output {
		types[i] = q.Columns.Get(out.Col).Type()
	}
	return types
}
