// Estimators plans one query with several cardinality estimators, runs each plan, and compares estimates with facts.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/hint"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

const schema = `
CREATE TABLE users (id integer, country integer);
CREATE TABLE posts (id integer, author integer, score integer);
CREATE TABLE votes (post integer, weight integer)`

// Most users live in country 0, few votes have weight 9, and low numbers get most of the votes.
var data = map[string]struct {
	rows int64
	row  func(i int64) []int64
}{
	"users": {500, func(i int64) []int64 { return []int64{i, max(0, i-450)} }},
	"posts": {2000, func(i int64) []int64 { return []int64{i, i % 500, i % 7} }},
	"votes": {6000, func(i int64) []int64 { return []int64{i * i / 18000, max(i%2, i%200-190)} }},
}

const query = `SELECT count(*) FROM users u, posts p, votes v
WHERE p.author = u.id AND v.post = p.id AND u.country = 0 AND v.weight = 9`

// subplans has the SQL that counts each part of the query.
var subplans = [][2]string{
	{"u", "users u WHERE country = 0"},
	{"v", "votes v WHERE weight = 9"},
	{"u p", "users u, posts p WHERE author = u.id AND country = 0"},
	{"p v", "posts p, votes v WHERE post = p.id AND weight = 9"},
	{"u p v", strings.TrimPrefix(query, "SELECT count(*) FROM")},
}

// tenth is an estimator of our own: each condition keeps a tenth of the rows, and a join as many as its largest input.
type tenth struct{ source stats.Source }

type size float64

func (s size) Rows() float64                  { return max(float64(s), 1) }
func (s size) Distinct(scalar.ColSet) float64 { return s.Rows() }

func (t tenth) Begin(*logical.Columns) stats.Estimation { return t }

func (t tenth) Derive(op logical.Operator, p *logical.Props, inputs []stats.Relation) stats.Relation {
	rows := 0.0
	for _, input := range inputs {
		rows = max(rows, input.Rows())
	}
	switch op := op.(type) {
	case logical.Scan:
		rows = t.source.Table(op.Table).Rows
	case logical.Filter:
		for range op.Conds {
			rows /= 10
		}
	}
	return size(min(rows, float64(p.Facts().MaxRows)))
}

// Joins serves the join enumerator, which sizes many subsets of one tree.
func (tenth) Joins(tree stats.JoinTree) stats.JoinSizer { return largest(tree.Inputs) }

type largest []stats.JoinInput

func (inputs largest) Rows(set joinorder.Set) (rows float64) {
	for i := range set.All() {
		rows = max(rows, inputs[i].Relation.Rows())
	}
	return rows
}

func main() {
	cat := must(frontend.Schema(schema))
	store, collected := load(cat)
	run := func(sql string, estimator stats.Estimator, hints ...hint.Hint) (*physical.Plan, *reference.Result) {
		q := must(frontend.Bind(cat, sql))
		q.Hints = hints
		plan := must(must(weir.New(weir.Options{Estimator: estimator})).Optimize(context.Background(), q))
		return plan, must((&reference.Engine{Source: store}).Run(context.Background(), plan))
	}
	var truth []hint.Hint
	for _, subplan := range subplans {
		_, counted := run("SELECT count(*) FROM "+subplan[1], stats.New(collected))
		truth = append(truth, hint.Rows{Tables: strings.Fields(subplan[0]), Value: counted.Rows[0][0].Float()})
	}

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	lines := []string{"estimator\tworst q-error\trows joined\tanswer"}
	try := func(name string, estimator stats.Estimator, hints ...hint.Hint) {
		plan, result := run(query, estimator, hints...)
		worst, joined := 1.0, int64(0)
		for n := range plan.Root.All() {
			actual := max(float64(result.Actual[n]), 1)
			if worst = max(worst, n.Rows/actual, actual/n.Rows); len(n.Inputs) == 2 {
				joined += result.Actual[n]
			}
		}
		lines = append(lines, fmt.Sprintf("%s\t%.1f\t%d\t%s", name, worst, joined, result.Rows[0][0]))
	}
	try("no statistics", stats.New(nil))
	try("a tenth", tenth{collected})
	try("statistics", stats.New(collected))
	try("true sizes", stats.New(collected), truth...)
	must(fmt.Fprintln(table, strings.Join(lines, "\n")))
	must(0, table.Flush())
}

func load(cat *catalog.Memory) (*reference.Store, *stats.Set) {
	store, collected := reference.NewStore(cat), &stats.Set{}
	for _, t := range cat.Tables() {
		rows := make([][]scalar.Value, data[t.Name].rows)
		for i := range rows {
			for _, n := range data[t.Name].row(int64(i)) {
				rows[i] = append(rows[i], scalar.IntValue(n))
			}
		}
		must(0, store.Insert(t, rows))
		collected.Put(t.FullName(), stats.Collect(t, rows))
	}
	return store, collected
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
