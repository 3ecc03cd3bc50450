// Engine embeds Weir in a tiny engine with its own catalog, storage and executor, and no SQL.
package main

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// A segment stores a table, newest row first. Its first column is the time.
type segment struct {
	columns []catalog.Column
	rows    [][]any
}

// Offer implements catalog.Source. A segment can test equalities, and stop after its newest rows.
func (s *segment) Offer(r catalog.Request) catalog.Answer {
	answer := catalog.Answer{Columns: true, Filters: make([]catalog.Support, len(r.Filters))}
	for i, filter := range r.Filters {
		if filter.Op() == scalar.OpEq {
			answer.Filters[i] = catalog.Guaranteed
		}
	}
	if len(r.Order) == 0 || len(r.Order) == 1 && r.Order[0].Ordinal == 0 && r.Order[0].Desc {
		answer.Limit, answer.Sorted = catalog.Guaranteed, true
	}
	return answer
}

// A database is a catalog.Catalog and a stats.Source.
type database map[string]*segment

func (db database) Relation(name catalog.Name) (catalog.Relation, error) {
	if s, ok := db[name.String()]; ok {
		return &catalog.Table{Name: name.Name, Columns: s.columns, Source: s}, nil
	}
	return nil, fmt.Errorf("table %s %w", name, catalog.ErrNotFound)
}

func (database) Functions(string) []*catalog.Function { return nil }

func (db database) Table(t *catalog.Table) *stats.Table {
	return &stats.Table{Rows: float64(len(db[t.Name].rows))}
}

// A row is a scalar.Env, so Weir's evaluator can compute expressions on it.
type row map[scalar.ColID]scalar.Value

func (r row) Column(id scalar.ColID) scalar.Value { return r[id] }

func (row) Param(n int) (scalar.Value, error) { return scalar.Null, fmt.Errorf("no parameter $%d", n) }

func (db database) scan(scan logical.Scan) (rows []row) {
	for _, stored := range db[scan.Table.Name].rows {
		r := row{}
		for i, col := range scan.Cols {
			r[col] = must(scalar.Parse(fmt.Sprint(stored[scan.Ordinals[i]]), scan.Table.Columns[scan.Ordinals[i]].Type))
		}
		rows = append(rows, r)
	}
	return rows
}

func filter(rows []row, conds []*scalar.Expr) []row {
	return slices.DeleteFunc(rows, func(r row) bool {
		holds := must(scalar.Eval(scalar.And(conds...), r))
		return holds.IsNull() || !holds.Bool()
	})
}

func limit(rows []row, l logical.Limit) []row {
	offset, _ := l.Offset.Const()
	rows = rows[min(int(offset), len(rows)):]
	if count, ok := l.Count.Const(); ok {
		rows = rows[:min(int(count), len(rows))]
	}
	return rows
}

// operators are all that execute handles. Weir plans with no others.
var operators = []string{"TableScan", "SourceScan", "Filter", "Limit", "Sort"}

func (db database) execute(n *physical.Node) []row {
	switch op := n.Op.(type) {
	case physical.TableScan:
		return db.scan(op.Scan)
	case physical.SourceScan:
		return limit(filter(db.scan(op.Scan), op.Conds), op.Limit)
	case physical.Filter:
		return filter(db.execute(n.Inputs[0]), op.Conds)
	case physical.Limit:
		return limit(db.execute(n.Inputs[0]), op.Limit)
	case physical.Sort:
		rows := db.execute(n.Inputs[0])
		for _, key := range slices.Backward(op.Order) { // No column here holds NULL.
			slices.SortStableFunc(rows, func(a, b row) int {
				if key.Desc {
					a, b = b, a
				}
				return a[key.Col].Compare(b[key.Col])
			})
		}
		return rows
	}
	panic("unreachable: " + n.Op.Name())
}

func show(plan *physical.Plan, n *physical.Node, depth int) {
	d := logical.Description{ColName: func(id scalar.ColID) string { return plan.Columns.Get(id).Name }}
	if op, ok := n.Op.(logical.Describer); ok {
		op.Describe(&d)
	}
	fmt.Println(strings.Repeat("  ", depth)+n.Op.Name(), d.String())
	for _, input := range n.Inputs {
		show(plan, input, depth+1)
	}
}

func main() {
	requests := &segment{columns: []catalog.Column{
		{Name: "time", Type: scalar.Int, NotNull: true}, {Name: "host", Type: scalar.Text, NotNull: true},
		{Name: "millis", Type: scalar.Int, NotNull: true}, {Name: "path", Type: scalar.Text, NotNull: true},
	}}
	for time := 1000; time > 0; time-- {
		requests.rows = append(requests.rows, []any{time, fmt.Sprint("web", time%4), time * 37 % 500, "/"})
	}
	db := database{"requests": requests}
	optimizer := must(weir.New(weir.Options{Estimator: stats.New(db), Operators: operators}))

	col := logical.Col
	web1 := logical.From("requests").Filter(col("host").Eq(logical.Lit("web1")))
	newest := func(b logical.Builder) logical.Builder {
		return b.Sort(col("time").Desc()).Limit(2).Project(col("time"), col("millis"))
	}
	for _, query := range []logical.Builder{
		newest(web1), // The source does it all.
		newest(web1.Filter(col("millis").Gt(logical.Lit(450)))), // A filter stays above, and so the limit does.
		web1.Aggregate(logical.Fn("max", col("millis"))),        // The engine cannot aggregate.
	} {
		plan, err := optimizer.Optimize(context.Background(), must(query.Build(db)))
		if err != nil {
			fmt.Println(err)
			continue
		}
		show(plan, plan.Root, 0)
		for _, r := range db.execute(plan.Root) {
			fmt.Println("=>", r[plan.Output[0].Col], r[plan.Output[1].Col])
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
