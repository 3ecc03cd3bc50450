package explain

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir"
	"github.com/weir/weir/group"
	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/internal/textdiff"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

const (
	diffContext = 2
	// maxPerRule is how many of one rule's firings or refusals are shown.
	maxPerRule = 10
	// maxPattern is how far below a matched expression a diff looks for the inputs of the result.
	maxPattern = 8
)

// Rewrites shows as diffs what each pass did to the query, what each of its rewrites contributed, and what each
// exploration rule added to the memo. A pass makes all its rewrites in one walk, so the query is normalized once more
// without each of them: the diff leads from that plan to the real one.
func (s *Study) Rewrites(ctx context.Context) (string, error) {
	var out strings.Builder
	before := s.bound
	var fired, all []string
	for _, e := range s.events {
		switch {
		case e.Kind == rules.Fired && e.Rule.Kind() == rules.Normalization:
			fired = append(fired, e.Rule.Name())
			if !slices.Contains(all, e.Rule.Name()) {
				all = append(all, e.Rule.Name())
			}
		case e.Query != nil:
			writeQueryDiff(&out, strings.TrimSuffix("pass "+e.Rule.Name()+": "+counted(fired), ": "), before, e.Query)
			before, fired = e.Query, nil
		}
	}
	for _, name := range all {
		without, err := s.normalizeWithout(ctx, name)
		if err != nil {
			return "", err
		}
		writeQueryDiff(&out, "rewrite "+name+" (- without it, + with it)", without, s.Query)
	}
	return out.String() + named(s.Plan.Columns, s.explorationDiffs), nil
}

func (s *Study) normalizeWithout(ctx context.Context, name string) (*logical.Query, error) {
	o, normalized := s.options, s.bound
	o.Disable, o.Budget, o.Exhaustive = append(slices.Clip(o.Disable), name), 1, false
	o.Observer = func(e rules.Event) { normalized = cmp.Or(e.Query, normalized) }
	optimizer, err := weir.New(o)
	if err != nil {
		return nil, err
	}
	_, _ = optimizer.Optimize(ctx, s.bound) // there need be no plan without the rewrite
	return normalized, ctx.Err()
}

// writeQueryDiff names the columns of both queries together, where they agree on what those are.
func writeQueryDiff(out *strings.Builder, title string, before, after *logical.Query) {
	draw := func(q, other *logical.Query) []string {
		return named(q.Columns, func(n *namer) []string {
			for col := range named(other.Columns, func(m *namer) scalar.ColSet { return m.mentioned(other) }).All() {
				if int(col) <= q.Columns.Len() && *q.Columns.Get(col) == *other.Columns.Get(col) {
					n.name(col)
				}
			}
			return n.query(q)
		})
	}
	if old, current := draw(before, after), draw(after, before); !slices.Equal(old, current) {
		writeDiff(out, title, old, current)
	}
}

func (n *namer) mentioned(q *logical.Query) scalar.ColSet {
	n.query(q)
	var cols []scalar.ColID
	for col, used := range n.used {
		if used {
			cols = append(cols, scalar.ColID(col))
		}
	}
	return scalar.Cols(cols...)
}

func (n *namer) query(q *logical.Query) []string {
	lines := n.logical(q.Root).lines(nil, 0)
	d := n.describe(nil)
	d.Order("in order of", q.Order)
	if len(q.Order) > 0 {
		lines = append(lines, printable.Line(d.String(), maxText))
	}
	return lines
}

// counted lists names in order of first appearance, with how often each is repeated.
func counted(names []string) string {
	counts := map[string]int{}
	var list []string
	for _, name := range names {
		counts[name]++
		if counts[name] == 1 {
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

func (s *Study) explorationDiffs(n *namer) string {
	out := &strings.Builder{}
	shown := map[*rules.Rule]int{}
	var omitted []string
	for _, e := range s.events {
		if e.Kind != rules.Fired || e.Result == nil || e.Matched == nil {
			continue
		}
		shown[e.Rule]++
		if shown[e.Rule] > maxPerRule {
			omitted = append(omitted, e.Rule.Name())
			continue
		}
		reused := map[*group.Group]bool{}
		after := n.made(e.Result, reused)
		before, _ := n.matched(e.Matched, reused, maxPattern)
		writeDiff(out, "rule "+e.Rule.Name()+" adds to "+groupName(e.Result.Group),
			before.lines(nil, 0), after.lines(nil, 0))
	}
	if len(omitted) > 0 {
		fmt.Fprintf(out, "not shown: %s\n", counted(omitted))
	}
	return out.String()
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
				return len(e.Inputs) > 0 &&
					!slices.ContainsFunc(e.Inputs, func(g *group.Group) bool { return !reused[g] })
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
