package gms

import (
	"fmt"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/analyzer"
)

// checks are the engine's rules that find faults in a SELECT, or simplify it. The engine would call them while it plans.
type checks struct {
	// early have run on the statement when Weir gets it, but not on the subqueries in its expressions.
	early []analyzer.Rule
	// late have not run at all.
	late []analyzer.Rule
}

func findChecks(a *analyzer.Analyzer) (c checks, err error) {
	c.early, err = rulesNamed(a, "replaceCountStar", "validateOffsetAndLimit", "simplifyFilters", "validateGroupBy")
	if err != nil {
		return c, err
	}
	c.late, err = rulesNamed(a, "validateNoHiddenSystemColumns", "validateOrderBy", "validateOperands",
		"validateIntervalUsage", "validateUnionSchemasMatch", "validateAggregations", "applyHashIn")
	return c, err
}

func rulesNamed(a *analyzer.Analyzer, names ...string) ([]analyzer.Rule, error) {
	all := map[string]analyzer.Rule{}
	for _, batch := range a.Batches {
		for _, rule := range batch.Rules {
			all[rule.Id.String()] = rule
		}
	}
	rules := make([]analyzer.Rule, len(names))
	for i, name := range names {
		if rules[i] = all[name]; rules[i].Apply == nil {
			return nil, fmt.Errorf("the analyzer lacks the rule %s", name)
		}
	}
	return rules, nil
}

// check applies some of the engine's rules. A faulty query goes back to the engine, which words the error.
func (t *translator) check(rules []analyzer.Rule, n sql.Node) sql.Node {
	for _, rule := range rules {
		var err error
		n, _, err = rule.Apply(t.ctx, t.analyzer, n, nil, analyzer.DefaultRuleSelector, t.flags)
		if err != nil {
			refuse("a fault in the query")
		}
	}
	return n
}
