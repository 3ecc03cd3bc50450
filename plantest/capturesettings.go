package plantest

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir"
	"github.com/weir/weir/cost"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/rules"
)

// settingsOf returns the records that turn the default options into o, as far as text can.
// With ownCode, the file is run with the rules and the cost model of o.
func settingsOf(o weir.Options, ownCode bool) string {
	lines := []string{fmt.Sprint("set workers ", max(o.Workers, 1))}
	set := func(differs bool, name string, value any) {
		if differs {
			lines = append(lines, strings.TrimSpace(fmt.Sprint("set ", name, " ", value)))
		}
	}
	added, disabled := namesLacking(o.Rules, weir.DefaultRules()), o.Disable
	if o.Rules != nil && !ownCode {
		disabled = slices.Concat(disabled, namesLacking(weir.DefaultRules(), o.Rules))
	}
	set(len(added) > 0, "rules", list(added))
	set(len(disabled) > 0, "disable", list(disabled))
	set(o.Exhaustive, "exhaustive", "on")
	set(o.Budget > 0, "budget", o.Budget)
	for _, name := range joinorder.Names() {
		named, _ := joinorder.Named(name)
		set(reflect.DeepEqual(named, o.Enumerator), "enumerator", name)
	}
	set(o.Operators != nil, "operators", list(o.Operators))
	for _, operator := range slices.Sorted(maps.Keys(o.Capabilities.Joins)) {
		set(true, "joins", operator+" "+list(o.Capabilities.Joins[operator]))
	}
	set(o.Capabilities.Forms != nil, "forms", list(o.Capabilities.Forms))
	set(o.Capabilities.Functions != nil, "functions", list(o.Capabilities.Functions))
	set(o.UnorderedText, "unordered-text", "on")
	set(o.UnorderedHashJoins, "unordered-hash-joins", "on")
	if o.CostModel != nil && !ownCode && *o.CostModel.Constants() != *cost.Default() {
		profile, _ := json.Marshal(o.CostModel.Constants()) // one that is not finite is missed when the file is tried
		lines = append(lines, "", "given profile", string(profile))
	}
	return strings.Join(lines, "\n")
}

// namesLacking returns the names of the rules that others lacks.
func namesLacking(some, others []*rules.Rule) (names []string) {
	for _, r := range some {
		if ruleNamed(others, r.Name()) == nil {
			names = append(names, r.Name())
		}
	}
	return names
}

func list[T any](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, ", ")
}
