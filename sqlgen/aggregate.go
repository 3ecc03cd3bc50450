package sqlgen

import (
	"cmp"
	"strings"

	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// groupable returns b, or a block around it, that can be grouped by keys.
func (g *generator) groupable(b *block, keys scalar.ColSet, calls []logical.Call) *block {
	b = g.upTo(filtering, b)
	// SQL gives a call that reads only an enclosing row to the enclosing query, so such columns are made local.
	for _, call := range calls {
		for col := range call.Reads().All() {
			if t := g.column(b, col); len(g.outer) > 0 && t.form != reference {
				keys = keys.With(col)
			}
		}
	}
	return g.plain(b, keys)
}

func (g *generator) aggregate(b *block, a logical.Aggregate) *block {
	b = g.groupable(b, a.Keys, a.Calls)
	b.groupBy, b.oneGroup = g.columnList(b, a.Keys.Slice()), a.Keys.Empty()
	return g.group(b, a.Keys, a.Calls)
}

// group ends the grouping of b, which then yields keys and the calls.
func (g *generator) group(b *block, keys scalar.ColSet, calls []logical.Call) *block {
	cols := terms{}
	for col := range keys.All() {
		cols[col] = b.cols[col]
		if g.groupsByText(col) {
			cols[col] = g.groupKey(b, col).as(g.typeName(g.typeOf(col)))
		}
	}
	var needed scalar.ColSetBuilder
	b.stage = grouping
	for _, call := range calls {
		t := g.aggregateCall(b, call, "")
		if t.volatile {
			b.stage = sealed
		}
		cols[call.Col] = t
		needed.Add(call.Col)
	}
	b.cols, b.needed = cols, keys.Union(needed.Set())
	return b
}

func (g *generator) columnList(b *block, cols []scalar.ColID) string {
	list := make([]string, len(cols))
	for i, col := range cols {
		list[i] = g.groupKey(b, col).sql
	}
	return strings.Join(list, ", ")
}

// groupKey returns what to group by for a column. One without an equality, such as a json that depends on a primary
// key, is grouped by its text.
func (g *generator) groupKey(b *block, col scalar.ColID) term {
	if g.groupsByText(col) {
		return g.column(b, col).as("TEXT")
	}
	return g.column(b, col)
}

func (g *generator) groupsByText(col scalar.ColID) bool {
	t := g.typeOf(col)
	return g.dialect.native && !t.IsRecord() && function.LacksEquality(t)
}

// aggregateCall writes the call of an aggregate or window function, followed by over.
func (g *generator) aggregateCall(b *block, call logical.Call, over string) term {
	if over != "" && g.dialect.lacksWindowFilter {
		call = withoutFilter(call)
	}
	args := g.filteredArgs(b, call)
	if !g.checkCallable(call.Func) {
		return g.plainCall(b, call, g.quote(call.Func.Name), args, over).scaled(scaleOf(call.Func.Result))
	}
	write := func(name string, arg term) term { return g.plainCall(b, call, name, []term{arg}, over) }
	if t, ok := g.composedAggregate(call, args, over != "", write); ok {
		return t
	}
	args, s := g.decimalAggregate(call.Func, args)
	name, finish := g.dialect.aggregate(call.Func)
	switch {
	case name == "array_agg" && !g.dialect.native && (!g.dialect.Nests(call.Func.Result) || call.Args[0].Type().IsArray()):
		return g.unsupported("array_agg of %s", call.Args[0].Type())
	case name == "array_agg" && g.dialect.native:
		args[0] = g.typed(args[0], call.Args[0].Type())
	case name == "":
		return g.unsupported("the function %s", call.Func.Name)
	case name == "string_agg" && args[1].sql[0] != '\'' && !g.dialect.native:
		return g.unsupported("string_agg with a separator that is not a constant text")
	}
	t := g.plainCall(b, call, name, args, over)
	if finish != "$1" {
		t = g.expand(finish, t)
	}
	return t.scaled(s)
}

// composedAggregate writes an aggregate in terms of others, where the engine's own would give another answer. It
// reports whether the call is one.
func (g *generator) composedAggregate(
	call logical.Call, args []term, windowed bool, write func(name string, arg term) term,
) (term, bool) {
	name, result := call.Func.Name, call.Func.Result
	if g.dialect.native || len(args) != 1 || args[0].volatile {
		return term{}, false
	}
	defer g.taking(g.careFor(call.Col))()
	// DuckDB's own average of whole numbers is as good, and in a window it is much faster.
	ownWillDo := args[0].scale == floating ||
		g.dialect.floatsQuotients && (args[0].scale == 0 || windowed || g.care == onlyShown)
	switch of := args[0]; {
	case name == "avg" && result.Kind == scalar.KindDecimal && !ownWillDo:
		if !g.dialect.floatsQuotients && of.scale == 0 {
			of = of.atScale(0) // Trino's sum of integers may overflow
		}
		return g.noteEvened(call.Col, g.quotient(write("sum", of).scaled(of.scale), write("count", of))), true
	case (name == "var_pop" || name == "stddev_pop") && isFloat(call.Args[0].Type()):
		// DuckDB gives zero for one value, even if that is not finite.
		return g.expand("$1 + 0 * $2", write(name, of), write("max", of)), true
	case name == "max" && g.mayBeNaN(call.Args[0]):
		anyNaN := write("bool_or", g.expand("is_nan($1)", of))
		nan := term{sql: "nan()"}.as(g.typeName(result))
		return g.expand("CASE WHEN $1 THEN $2 ELSE $3 END", anyNaN, nan, write(name, of)), true
	case result.Kind != scalar.KindInterval || g.dialect.sumIntervals == nil:
	case name == "sum":
		return g.dialect.sumIntervals(g, of, call.Distinct, write), true
	case name == "avg":
		sum := g.dialect.sumIntervals(g, of, call.Distinct, write)
		return g.expand("$1 / CAST($2 AS DOUBLE)", sum, write("count", of)), true
	}
	return term{}, false
}

// plainCall writes a call with another name and arguments, on the same rows.
func (g *generator) plainCall(b *block, call logical.Call, name string, args []term, over string) term {
	inside := cmp.Or(joinTerms(args, ", ", term.bare), map[string]string{"count": "*"}[name])
	if name == "count_rows" {
		name, inside = "count", "ROW("+inside+")"
	}
	if call.Distinct {
		inside = "DISTINCT " + inside
	}
	if keys := g.sortKeys(b, call.Order, false); keys != "" {
		inside += " ORDER BY " + keys
	}
	name = g.dialect.builtinName(name)
	text := name + "(" + inside + ")"
	if call.Func.Syntax != "" || call.Func.Spell != nil && !call.Func.IsBuiltin() {
		text = g.ownAggregate(b, call, args)
	}
	if call.Func.OrderedSet {
		text = g.withinGroup(name, call, args)
	}
	if call.Filter != nil {
		filter := g.expr(b, call.Filter)
		text, args = text+" FILTER (WHERE "+filter.sql+")", append(args, filter)
	}
	t := combine(text+over, computed, args...)
	t.varies, t.aggregated = true, t.aggregated || over == ""
	return t
}

// ownAggregate writes an aggregate that spells itself, with DISTINCT and ORDER BY inside its last parentheses.
func (g *generator) ownAggregate(b *block, call logical.Call, args []term) string {
	var text, name string
	if call.Func.Syntax != "" {
		text = g.syntaxCall(call.Func, args).sql
		name = call.Func.Opening()
	} else {
		text = g.ownCall(call.Func, args)
		name = strings.TrimSuffix(call.Func.Spell(nil), ")")
	}
	switch {
	case call.Distinct:
		text = name + "DISTINCT " + strings.TrimPrefix(text, name)
	case len(args) == 0 && call.Func.Kind == scalar.AggregateFunc:
		text = name + "*)"
	}
	if keys := g.sortKeys(b, call.Order, false); keys != "" {
		text = strings.TrimSuffix(text, ")") + " ORDER BY " + keys + ")"
	}
	return text
}

func (g *generator) withinGroup(name string, call logical.Call, args []term) string {
	key := args[0].sql
	if call.Args[1].Value().Bool() {
		key += " DESC"
	}
	return name + "(" + joinTerms(args[2:], ", ", term.bare) + ") WITHIN GROUP (ORDER BY " + key + ")"
}

func (g *generator) window(b *block, w logical.Window) *block {
	// Windows that do not read each other share a SELECT, and so may share a sort.
	last := windowing
	for col := range w.Reads().All() {
		if strings.Contains(g.column(b, col).sql, " OVER (") {
			last = grouping
		}
	}
	b = g.upTo(last, b)
	for _, call := range w.Calls {
		b = g.scoped(b, call.Args...)
	}
	b.stage = windowing
	for _, call := range w.Calls {
		over := g.over(b, w.Partition, w.Order, "")
		framed := call.Func.Kind == scalar.AggregateFunc || strings.HasSuffix(call.Func.Name, "_value")
		if framed && !call.Frame.Equal(logical.DefaultFrame) {
			over = g.framed(b, w, call.Frame)
		}
		b.cols[call.Col] = g.aggregateCall(b, call.Call, over)
		if b.cols[call.Col].volatile {
			b.stage = sealed
		}
	}
	return b
}

func (g *generator) over(b *block, partition scalar.ColSet, order logical.Ordering, frame string) string {
	var parts []string
	if !partition.Empty() {
		parts = append(parts, "PARTITION BY "+g.columnList(b, partition.Slice()))
	}
	if len(order) > 0 {
		parts = append(parts, "ORDER BY "+g.sortKeys(b, order, true))
	}
	return " OVER (" + strings.TrimSpace(strings.Join(append(parts, frame), " ")) + ")"
}
