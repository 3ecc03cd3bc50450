package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/internal/textdiff"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
)

const (
	diffContext = 2
	// maxPerRule is how many of one rule's firings or refusals are shown.
	maxPerRule = 10
	// maxPattern is how far below a matched expression a diff looks for the inputs of the result.
	maxPattern = 8
)

// Rewrites shows, as diffs in the order in which they happened, what each pass did to the query and what each
// exploration rule added to the memo.
func (t *Trace) Rewrites() string {
	if len(t.events) == 0 {
		return ""
	}
	return named(t.events[0].Columns, func(n *namer) string {
		var out strings.Builder
		t.passDiffs(&out, n)
		t.explorationDiffs(&out, n)
		return out.String()
	})
}

func (t *Trace) passDiffs(out *strings.Builder, n *namer) {
	before := n.query(t.query)
	var fired []string
	for _, e := range t.events {
		switch {
		case e.Kind == rules.Fired && e.Rule.Kind() == rules.Normalization:
			fired = append(fired, e.Rule.Name())
		case e.Query != nil:
			after := n.query(e.Query)
			if !slices.Equal(before, after) {
				writeDiff(out, strings.TrimSuffix("pass "+e.Rule.Name()+": "+counted(fired), ": "), before, after)
			}
			before, fired = after, nil
		}
	}
}

func (n *namer) query(q *logical.Query) []string {
	lines := n.logical(q.Root).lines(nil, 0)
	d := n.describe(nil)
	if d.Order("in order of", q.Order); len(q.Order) > 0 {
		lines = append(lines, printable.Line(d.String(), maxText))
	}
	return lines
}

// counted lists names in order of first appearance, with how often each is repeated.
func counted(names []string) string {
	counts := map[string]int{}
	var list []string
	for _, name := range names {
		if counts[name]++; counts[name] == 1 {
			list = append(list, name)
		}
	}
	for i, name := range list {
		if counts[name] > 1 {
			list[i] = fmt.Sprintf("%s ×%d", name, counts[name])
		}
	}
	return strings.Join(list, ", ")
}

func (t *Trace) explorationDiffs(out *strings.Builder, n *namer) {
	shown := map[*rules.Rule]int{}
	var omitted []string
	for _, e := range t.events {
		if e.Kind != rules.Fired || e.Result == nil || e.Matched == nil {
			continue
		}
		if shown[e.Rule]++; shown[e.Rule] > maxPerRule {
			omitted = append(omitted, e.Rule.Name())
			continue
		}
		reused := map[*group.Group]bool{}
		after := n.made(e.Result, reused)
		before, _ := n.matched(e.Matched, reused, maxPattern)
		writeDiff(out, "rule "+e.Rule.Name()+" adds to "+groupName(e.Result.Group), before.lines(nil, 0), after.lines(nil, 0))
	}
	if len(omitted) > 0 {
		fmt.Fprintf(out, "not shown: %s\n", counted(omitted))
	}
}

// made draws an expression down to the groups that the same call of its rule did not make, and notes those as reused.
func (n *namer) made(e *group.Expr, reused map[*group.Group]bool) *outline {
	tree := &outline{label: n.label(e.Op)}
	for _, g := range e.Inputs {
		if first := g.Exprs[0]; first.From == e.From && first.Rule == e.Rule && e.Rule != "" {
			tree.inputs = append(tree.inputs, n.made(first, reused))
		} else {
			tree.inputs, reused[g] = append(tree.inputs, n.stub(g)), true
		}
	}
	return tree
}

// matched draws an expression down to the reused groups, and reports whether it reached any.
func (n *namer) matched(e *group.Expr, reused map[*group.Group]bool, depth int) (tree *outline, reaches bool) {
	tree = &outline{label: n.label(e.Op)}
	for _, g := range e.Inputs {
		input, found := n.stub(g), reused[g]
		if !found && depth > 0 {
			direct := slices.IndexFunc(g.Exprs, func(e *group.Expr) bool {
				return len(e.Inputs) > 0 && !slices.ContainsFunc(e.Inputs, func(g *group.Group) bool { return !reused[g] })
			})
			if below, ok := n.matched(g.Exprs[max(direct, 0)], reused, depth-1); ok {
				input, found = below, true
			}
		}
		tree.inputs, reaches = append(tree.inputs, input), reaches || found
	}
	return tree, reaches
}

func (n *namer) stub(g *group.Group) *outline {
	return &outline{label: groupName(g) + ": " + n.expr(g.Exprs[0])}
}

// lines appends the tree, indented by spaces alone so that it diffs well.
func (t *outline) lines(lines []string, depth int) []string {
	lines = append(lines, strings.Repeat("  ", min(depth, maxGuides))+printable.Line(t.label, maxText))
	for _, input := range t.inputs {
		lines = input.lines(lines, depth+1)
	}
	return lines
}

func writeDiff(out *strings.Builder, title string, before, after []string) {
	out.WriteString(printable.Escape(title) + "\n")
	for _, line := range textdiff.Outline(before, after, diffContext) {
		out.WriteString(line + "\n")
	}
	out.WriteString("\n")
}
