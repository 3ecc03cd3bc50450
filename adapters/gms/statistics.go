package gms

import (
	"cmp"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// statistics is the stats.Source of a Planner. Row counts are always the table's own. The distributions of columns
// come from the last ANALYZE TABLE, since the engine's statistics know only those that lead an index.
type statistics struct {
	// analyzed has an *analysis for each catalog.Name.
	analyzed sync.Map
	// inUse has the *table of each *catalog.Table that a query is being planned with.
	inUse sync.Map
}

type analysis struct {
	columns []catalog.Column
	stats   *stats.Table
}

// Table implements stats.Source.
func (s *statistics) Table(t *catalog.Table) *stats.Table {
	if known, ok := s.inUse.Load(t); ok {
		return known.(*table).stats
	}
	return nil
}

func (s *statistics) inMemory(t *catalog.Table) bool {
	known, ok := s.inUse.Load(t)
	return ok && known.(*table).inMemory
}

func (s *statistics) release(tables []*table) {
	for _, t := range tables {
		s.inUse.Delete(&t.Table)
	}
}

// current returns what is known of a table now.
func (s *statistics) current(ctx *sql.Context, t *table, source sql.Table) *stats.Table {
	known := t.stats
	if found, ok := s.analyzed.Load(t.FullName()); ok && found.(*analysis).describes(t) {
		known = found.(*analysis).stats
	}
	counter, ok := source.(sql.StatisticsTable)
	if !ok {
		return known
	}
	rows, _, err := counter.RowCount(ctx)
	if err != nil || float64(rows) == known.Rows {
		return known
	}
	resized := *known
	resized.Rows = float64(rows)
	return &resized
}

func (a *analysis) describes(t *table) bool {
	if len(a.columns) != len(t.Columns) {
		return false
	}
	for i, col := range a.columns {
		if col.Name != t.Columns[i].Name || col.Type != t.Columns[i].Type {
			return false
		}
	}
	return true
}

// collecting returns an ANALYZE TABLE that gathers Weir's statistics too.
func (s *statistics) collecting(ctx *sql.Context, n *plan.AnalyzeTable) sql.Node {
	run := func(ctx *sql.Context, b sql.NodeExecBuilder, inputs []sql.Node, row sql.Row) (sql.RowIter, error) {
		for _, source := range n.Tables {
			if err := s.collect(ctx, source, n.Db); err != nil {
				return nil, err
			}
		}
		return b.Build(ctx, inputs[0], row)
	}
	return &step{name: "CollectStatistics", schema: n.Schema(ctx), inputs: []sql.Node{n}, run: run}
}

// sampleRows is how many rows the distributions are taken from. Distinct values are counted over all.
const sampleRows = 30_000

func (s *statistics) collect(ctx *sql.Context, source sql.Table, database string) (err error) {
	schema := source.Schema(ctx)
	if len(schema) > 0 && schema[0].DatabaseSource != "" {
		database = schema[0].DatabaseSource
	} else if database == "" {
		database = ctx.GetCurrentDatabase()
	}
	t := describeRows(tableName(database, source.Name()), schema, typeMap{})
	partitions, err := source.Partitions(ctx)
	if err != nil {
		return err
	}
	rows := sql.NewTableRowIter(ctx, source, partitions)
	defer func() { err = cmp.Or(err, rows.Close(ctx)) }()

	var sample [][]scalar.Value
	distinct := make([]distinctCounter, len(schema))
	random := rand.New(rand.NewPCG(0, 0))
	count := 0
	for ; ; count++ {
		row, err := rows.Next(ctx)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		values := make([]scalar.Value, len(schema))
		for i, v := range row[:min(len(row), len(values))] {
			if value, ok := weirValue(ctx, v, t.Columns[i].Type); ok && !value.IsNull() {
				values[i] = value
				distinct[i].add(value)
			}
		}
		if count < sampleRows {
			sample = append(sample, values)
		} else if at := random.IntN(count + 1); at < sampleRows {
			sample[at] = values
		}
	}
	collected := stats.Collect(&t.Table, sample)
	collected.Rows = float64(count)
	for i, col := range t.Columns {
		switch {
		case col.Type.Kind == scalar.KindOpaque:
			delete(collected.Columns, col.Name)
		case count > sampleRows:
			collected.Columns[col.Name].Distinct = min(distinct[i].estimate(), collected.Rows)
		}
	}
	s.analyzed.Store(t.FullName(), &analysis{t.Columns, collected})
	return nil
}

// distinctCounter keeps the hashes that start with so many zeros, and asks for one more whenever they grow too many.
type distinctCounter struct {
	hashes map[uint64]bool
	zeros  int
}

const mostHashes = 8192

func (c *distinctCounter) add(v scalar.Value) {
	if c.hashes == nil {
		c.hashes = map[uint64]bool{}
	}
	hash := rand.NewPCG(uint64(v.Hash()), 0).Uint64() // mixes all bits
	if !c.skips(hash) {
		c.hashes[hash] = true
	}
	if len(c.hashes) > mostHashes {
		c.zeros++
		maps.DeleteFunc(c.hashes, func(hash uint64, _ bool) bool { return c.skips(hash) })
	}
}

func (c *distinctCounter) skips(hash uint64) bool { return hash>>(64-c.zeros) != 0 }

func (c *distinctCounter) estimate() float64 { return float64(len(c.hashes) << c.zeros) }
