package source

import (
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
)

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
