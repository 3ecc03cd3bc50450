package source

import (
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
)

// Tune gives options an engine's profile, unless they have a cost model, and switches off the rules that it lacks.
func Tune(o *weir.Options, profile *cost.Profile, lacks ...string) {
	if o.CostModel == nil {
		o.CostModel = profile
	}
	if o.Rules == nil {
		o.Rules = weir.DefaultRules()
	}
	o.UnorderedHashJoins, o.Disable = true, slices.Clip(o.Disable)
	for _, name := range lacks {
		if slices.ContainsFunc(o.Rules, func(r *rules.Rule) bool { return r.Name() == name }) {
			o.Disable = append(o.Disable, name)
		}
	}
}

// AddRules appends an engine's own rules to those of tuned options, unless they have them already.
func AddRules(o *weir.Options, own ...*rules.Rule) {
	o.Rules = slices.Clip(o.Rules)
	for _, r := range own {
		if !slices.Contains(o.Rules, r) {
			o.Rules = append(o.Rules, r)
		}
	}
}

// Finish returns a pass that has each step work on the finished plan.
func Finish(name string, steps ...func(*rules.Context, *physical.Plan)) *rules.Rule {
	return rules.Pass(name, func(c *rules.Context, _ *logical.Query) error {
		c.OnPlan(func(plan *physical.Plan) {
			for _, step := range steps {
				step(c, plan)
			}
		})
		return nil
	})
}

// Set adds a setting to the plan in the name of a rule, if that is switched on.
func Set(c *rules.Context, rule *rules.Rule, plan *physical.Plan, setting physical.Setting) {
	if c.Enabled(rule) {
		c.Fire(rule)
		setting.Rule = rule.Name()
		plan.Settings = append(plan.Settings, setting)
	}
}

// Indexed lists the rules that need B-tree indexes, sorted inputs or a subquery that runs for each row. An engine that
// scans columns uses none of those.
func Indexed() []string {
	return []string{
		"IndexScan", "IndexSeek", "SplitIndexFilter", "IndexLookupJoin", "MergeJoin", "PartialSort",
		"MinMaxByIndex", "ProbeJoin", "LimitEachMatch", "SkipUnreached",
		"IndexRangeScan", "IndexRangeJoin", "IndexSkipScan", "ProbeEachGroup", "ProbeEachPartition",
		"LimitEachValue", "LimitEachArm", "OffsetInIndex",
	}
}
