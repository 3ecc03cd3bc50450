package plantest

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/rules"
)

// set changes a setting for the rest of the file.
func (r *runner) set(args []string) error {
	if len(args) == 0 {
		return errors.New("set needs a name")
	}
	name, value := args[0], strings.Join(args[1:], " ")
	settings := r.settings
	var err error
	switch name {
	case "workers":
		settings.Workers, err = count(value, 1)
	case "budget":
		settings.Budget, err = count(value, 0)
	case "exhaustive":
		settings.Exhaustive, err = either(value, "on", "off")
	case "disable":
		settings.Disable = slices.Concat(r.options.Optimizer.Disable, slt.List(args[1:]))
	case "rules":
		settings.Rules, err = r.withRules(slt.List(args[1:]))
	case "unordered-text":
		settings.UnorderedText, err = either(value, "on", "off")
	case "unordered-hash-joins":
		settings.UnorderedHashJoins, err = either(value, "on", "off")
	case "joins", "forms", "functions":
		settings.Capabilities, err = withCapability(settings.Capabilities, name, args[1:])
	case "operators":
		settings.Operators = listOrAll(args[1:])
	case "layout":
		r.layout.Rows, err = either(value, "rows", "values")
	case string(slt.HashThreshold):
		r.layout.Threshold, err = count(value, 0)
	case "enumerator":
		settings.Enumerator, err = joinorder.Named(value)
	case "source":
		err = r.setSource(args[1:])
	case "expect-params":
		r.expects, err = either(value, "on", "off")
	case "params":
		r.params = nil
		for _, item := range splitOutsideQuotes(value, ",") {
			r.params = append(r.params, unquote(item))
		}
	default:
		return fmt.Errorf("unknown setting %q: there are workers, rules, disable, exhaustive, budget, enumerator, "+
			"operators, joins, forms, functions, unordered-text, unordered-hash-joins, source, params, expect-params and layout", name)
	}
	if err == nil {
		_, err = weir.New(settings)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	r.settings = settings
	clear(r.optimizers)
	return nil
}

// withRules returns the rules with which the file started, and those of the named ones that they lack.
func (r *runner) withRules(names []string) ([]*rules.Rule, error) {
	all := slices.Clone(r.options.Optimizer.Rules)
	for _, name := range names {
		if ruleNamed(all, name) != nil {
			continue
		}
		more := ruleNamed(r.options.MoreRules, name)
		if more == nil {
			return nil, fmt.Errorf("%q is unknown; a file with rules of your own runs from Go, by plantest.Run", name)
		}
		all = append(all, more)
	}
	return all, nil
}

func ruleNamed(list []*rules.Rule, name string) *rules.Rule {
	if at := slices.IndexFunc(list, func(r *rules.Rule) bool { return r.Name() == name }); at >= 0 {
		return list[at]
	}
	return nil
}

func count(text string, least int) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < least {
		return 0, fmt.Errorf("%q is not a whole number of at least %d", text, least)
	}
	return n, nil
}

func either(text, yes, no string) (bool, error) {
	if text != yes && text != no {
		return false, fmt.Errorf("%q is neither %s nor %s", text, yes, no)
	}
	return text == yes, nil
}

// splitOutsideQuotes splits text at each separator that is not within single quotes, and drops empty parts.
func splitOutsideQuotes(text, separator string) []string {
	var parts []string
	open := false
	for piece := range strings.SplitSeq(text, separator) {
		if open {
			parts[len(parts)-1] += separator + piece
		} else if strings.TrimSpace(piece) != "" {
			parts = append(parts, piece)
		}
		open = open != (strings.Count(piece, "'")%2 == 1)
	}
	return parts
}

func unquote(text string) string {
	text = strings.TrimSpace(text)
	if len(text) >= 2 && text[0] == '\'' && text[len(text)-1] == '\'' {
		return strings.ReplaceAll(text[1:len(text)-1], "''", "'")
	}
	return text
}
