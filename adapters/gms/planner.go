package gms

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/transform"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/stats"
)

// Options configure a Planner. The zero value is safe for any database.
type Options struct {
	// TrustForeignKeys promises that no row breaks a foreign key, as one may that was written with
	// foreign_key_checks = 0. Weir can then drop a join that only looks up a parent, or move a limit below it.
	TrustForeignKeys bool
	// CostModel replaces the prices of the engine's operators.
	CostModel cost.Model
	// Validate is that of weir.Options.
	Validate bool
}

// Planner plans the SELECTs of one engine. It is safe for concurrent use.
type Planner struct {
	options    Options
	optimizer  *weir.Optimizer
	statistics *statistics
	checks     checks

	mu     sync.Mutex
	counts Counts
}

// Counts say what became of the SELECTs that a Planner was offered.
type Counts struct {
	Planned int
	// Left has the number of those that were left to the engine, by reason.
	Left map[string]int
}

// The engine's own rules are numbered from zero.
const (
	planRule analyzer.RuleId = 1<<20 + iota
	unwrapRule
)

// Install makes Weir the planner of an analyzer. Call it before the first query.
func Install(a *analyzer.Analyzer, o Options) (*Planner, error) {
	p := &Planner{options: o, statistics: &statistics{}, counts: Counts{Left: map[string]int{}}}
	if o.CostModel == nil {
		o.CostModel = defaultModel(p.statistics)
	}
	var err error
	p.optimizer, err = weir.New(weir.Options{
		Estimator: stats.New(p.statistics), CostModel: o.CostModel, Validate: o.Validate,
		Operators: operators, Capabilities: capabilities, Disable: disabled,
	})
	if err != nil {
		return nil, err
	}
	if p.checks, err = findChecks(a); err != nil {
		return nil, err
	}
	before, after := batchNamed(a, "once-before"), batchNamed(a, "after-all")
	if before == nil || after == nil {
		return nil, errors.New("the analyzer lacks the batch once-before or after-all")
	}
	if slices.ContainsFunc(before.Rules, func(r analyzer.Rule) bool { return r.Id == planRule }) {
		return nil, errors.New("the analyzer has a Weir planner already")
	}
	// Analyzers share their lists of rules, so those are copied.
	before.Rules = append(slices.Clone(before.Rules), analyzer.Rule{Id: planRule, Apply: p.apply})
	at := slices.IndexFunc(after.Rules, func(r analyzer.Rule) bool { return r.Id == analyzer.TrackProcessId })
	if at < 0 {
		at = len(after.Rules)
	}
	after.Rules = slices.Insert(slices.Clone(after.Rules), at, analyzer.Rule{Id: unwrapRule, Apply: unwrap})
	return p, nil
}

func batchNamed(a *analyzer.Analyzer, name string) *analyzer.Batch {
	for _, batch := range a.Batches {
		if batch.Desc == name {
			return batch
		}
	}
	return nil
}

// Counts returns the counts so far.
func (p *Planner) Counts() Counts {
	p.mu.Lock()
	defer p.mu.Unlock()
	return Counts{Planned: p.counts.Planned, Left: maps.Clone(p.counts.Left)}
}

// apply is the analyzer's rule. The engine calls it on every statement, and again on each of its subqueries.
func (p *Planner) apply(
	ctx *sql.Context, a *analyzer.Analyzer, n sql.Node, scope *plan.Scope, _ analyzer.RuleSelector, flags *sql.QueryFlags,
) (sql.Node, transform.TreeIdentity, error) {
	if analyze, ok := n.(*plan.AnalyzeTable); ok {
		return p.statistics.collecting(ctx, analyze), transform.NewTree, nil
	}
	if scope != nil || flags.DmlIsSet() || flags.IsSet(sql.QFlagDDL) || !isSelect(n) {
		return n, transform.SameTree, nil
	}
	planned, err := p.plan(ctx, a, n, flags)
	if ctx.Err() != nil {
		return nil, transform.SameTree, ctx.Err()
	}
	p.count(err)
	if err != nil {
		return n, transform.SameTree, nil //nolint:nilerr // the engine plans the query, or says what is wrong with it
	}
	return &sealed{step{name: "Weir", schema: n.Schema(ctx)}, planned}, transform.NewTree, nil
}

func (p *Planner) count(refused error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if refused == nil {
		p.counts.Planned++
	} else {
		p.counts.Left[refused.Error()]++
	}
}

func isSelect(n sql.Node) bool {
	switch n.(type) {
	case *plan.Project, *plan.Limit, *plan.Offset, *plan.Sort, *plan.Distinct, *plan.SetOp, *plan.SubqueryAlias:
		return true
	}
	return false
}

// refusal is why a query is left to the engine. It names no part of the query, so that there are few to count.
type refusal string

func (r refusal) Error() string { return string(r) }

// errFault stands for a panic, or an error of Weir's. Either is a bug, but no reason to fail a query.
const errFault = refusal("a fault in the planner")

// refuse abandons the query. Translation and lowering are deep recursions that have nothing to undo.
func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }

func (p *Planner) plan(
	ctx *sql.Context, a *analyzer.Analyzer, n sql.Node, flags *sql.QueryFlags,
) (planned sql.Node, err error) {
	t := newTranslator(ctx, p, a, flags)
	defer func() {
		p.statistics.release(t.tables)
		switch r := recover().(type) {
		case nil:
		case refusal:
			err = r
		default:
			err = errFault
		}
	}()
	query := t.query(n)
	optimized, err := p.optimizer.Optimize(ctx, query)
	if err != nil && len(query.Hints) > 0 {
		// In MySQL a hint is advice.
		query.Hints = nil
		optimized, err = p.optimizer.Optimize(ctx, query)
	}
	if err != nil {
		return nil, errFault
	}
	return lowerPlan(t, optimized, n.Schema(ctx)), nil
}

// sealed hides a finished plan from the engine's remaining rules, which would plan it again.
type sealed struct {
	step
	plan sql.Node
}

func (s *sealed) WithChildren(*sql.Context, ...sql.Node) (sql.Node, error) { return s, nil }

// BuildRowIter serves a caller that has skipped the analyzer's last batch.
func (s *sealed) BuildRowIter(ctx *sql.Context, b sql.NodeExecBuilder, row sql.Row) (sql.RowIter, error) {
	return b.Build(ctx, s.plan, row)
}

// unwrap shows the plan again, to EXPLAIN and the process list.
func unwrap(
	_ *sql.Context, _ *analyzer.Analyzer, n sql.Node, _ *plan.Scope, _ analyzer.RuleSelector, _ *sql.QueryFlags,
) (sql.Node, transform.TreeIdentity, error) {
	if s, ok := n.(*sealed); ok {
		return s.plan, transform.NewTree, nil
	}
	return n, transform.SameTree, nil
}
