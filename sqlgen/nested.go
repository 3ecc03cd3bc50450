package sqlgen

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// On DuckDB an array is a list, which has one dimension and counts from 1, and a row is a struct whose fields are named
// f1, f2 and so on. A result that is either becomes PostgreSQL's text for it, unless it is a list as a file has it.

// Nests reports whether the engine holds the arrays or rows of a type as lists or structs. It would lose the scale of
// each numeric in them, the blanks of a char, and what only PostgreSQL knows of a type.
func (d *Dialect) Nests(t scalar.Type) bool {
	return d.hasLists && t.IsNested() && !t.Holds(func(part scalar.Type) bool {
		switch {
		case part.IsArray():
			return part.Element().IsArray()
		case part.Kind == scalar.KindText:
			return part.Padded || !part.InByteOrder()
		case part.Kind == scalar.KindOpaque:
			return !part.IsRow() && !strings.EqualFold(part.String(), "uuid")
		}
		return part == scalar.Decimal || part.RoundsSeconds()
	})
}

// NestedType returns the name of a type that the dialect Nests, given a function that names its other parts.
func NestedType(t scalar.Type, name func(scalar.Type) string) string {
	if t.IsArray() {
		return NestedType(t.Element(), name) + "[]"
	}
	var fields []string
	for i, f := range t.Fields() {
		fields = append(fields, structField(i)+" "+NestedType(f.Type, name))
	}
	if fields == nil {
		return name(t)
	}
	return "STRUCT(" + strings.Join(fields, ", ") + ")"
}

func structField(i int) string { return "f" + strconv.Itoa(i+1) }

func (g *generator) nestedLiteral(v scalar.Value, t scalar.Type) term {
	if t.IsRow() {
		values, err := t.Row(v)
		g.err = cmp.Or(g.err, err)
		fields := make([]term, len(values))
		for i, f := range t.Fields()[:len(values)] {
			fields[i] = g.literal(values[i], f.Type)
		}
		return g.structOf(fields, t)
	}
	a, err := t.Array(v)
	g.err = cmp.Or(g.err, err)
	if !a.IsList() {
		return g.unsupported("the array %.40s, which is no list counted from 1,", v)
	}
	elements := make([]term, len(a.Elements))
	for i, element := range a.Elements {
		elements[i] = g.literal(element, t.Element())
	}
	return g.expand("list_value($*)", elements...).as(g.typeName(t))
}

func (g *generator) structOf(fields []term, t scalar.Type) term {
	return g.expand("row($*)", fields...).as(g.typeName(t))
}

// nestedCall writes one of PostgreSQL's functions on arrays and rows for another engine.
func (g *generator) nestedCall(f *scalar.Func, args []term) term {
	types := append(slices.Clip(f.Params), f.Result)
	isLacked := func(t scalar.Type) bool { return t.Kind == scalar.KindOpaque && t.IsNested() && !g.dialect.Nests(t) }
	if f.Eval == nil && f.Expand == nil || !g.dialect.hasLists || slices.ContainsFunc(types, isLacked) {
		return g.unsupported("the function %s%v", f.Name, f.Params)
	}
	name := f.Name
	switch {
	case name == function.RowName:
		return g.structOf(args, f.Result)
	case name == function.FieldName:
		return g.expand("struct_extract($1, '"+structField(function.FieldOf(f))+"')", args...).scaled(scaleOf(f.Result))
	case name == function.ArrayName && !slices.ContainsFunc(f.Params, scalar.Type.IsArray):
		return g.expand("list_value($*)", args...).as(g.typeName(f.Result))
	case name == function.SliceName:
		return g.slice(f, args)
	case name == "array_to_string":
		args[0] = g.mapped(args[0], func(x term) term { return g.partText(x, f.Params[0].Element()) })
	case name == "||" && !f.Params[0].IsArray():
		name = "array_prepend"
	case name == "||" && !f.Params[1].IsArray():
		name = "array_append"
	}
	return g.spellForLists(name, f, args).scaled(scaleOf(f.Result))
}

func (g *generator) spellForLists(name string, f *scalar.Func, args []term) term {
	template := listFunctions[name+"/"+strconv.Itoa(len(args))]
	if template == "" {
		return g.unsupported("the function %s%v", f.Name, f.Params)
	}
	return g.expand(strings.ReplaceAll(template, "@", g.alias("x")), args...)
}

func (g *generator) slice(f *scalar.Func, args []term) term {
	positions := function.SliceBounds(f)
	if len(positions) != 2 {
		return g.unsupported("a slice of several dimensions")
	}
	bounds := []term{args[0], number("1"), number("2147483647")}
	for i, at := range positions {
		if at > 0 {
			bounds[i+1] = args[at]
		}
	}
	return g.spellForLists(f.Name, f, bounds)
}

// listFunctions has templates by name and number of arguments. An @ is the variable of a lambda.
var listFunctions = map[string]string{
	"subscript/2":    "CASE WHEN $2 >= 1 THEN list_extract($1, $2) END",
	"slice/3":        "list_slice($1, CASE WHEN $2 < 1 THEN 1 ELSE $2 END, CASE WHEN $3 < 0 THEN 0 ELSE $3 END)",
	"cardinality/1":  "CAST(len($1) AS INTEGER)",
	"array_ndims/1":  "CASE WHEN len($1) > 0 THEN 1 END",
	"array_lower/2":  "CASE WHEN len($1) > 0 AND $2 = 1 THEN 1 END",
	"array_upper/2":  listLength,
	"array_length/2": listLength,

	"||/2":            listsJoined,
	"array_cat/2":     listsJoined,
	"array_append/2":  "list_append($1, $2)",
	"array_prepend/2": "list_prepend($1, $2)",
	"array_remove/2":  "list_filter($1, lambda @: @ IS DISTINCT FROM $2)",
	"array_replace/3": "list_transform($1, lambda @: CASE WHEN @ IS NOT DISTINCT FROM $2 THEN $3 ELSE @ END)",

	"array_position/2": "list_position($1, $2)",
	"&&/2":             "list_has_any($1, $2)",
	"@>/2":             "CASE WHEN $1 IS NOT NULL THEN list_has_all($1, $2) AND list_count($2) = len($2) END",
	"<@/2":             "CASE WHEN $2 IS NOT NULL THEN list_has_all($2, $1) AND list_count($1) = len($1) END",
	"= ANY/2": "CASE WHEN len($2) = 0 THEN FALSE WHEN list_contains($2, $1) THEN TRUE " +
		"WHEN $1 IS NOT NULL AND list_count($2) = len($2) THEN FALSE END",

	"array_to_string/2": "CASE WHEN $1 IS NOT NULL AND $2 IS NOT NULL THEN coalesce(array_to_string($1, $2), '') END",
	"string_to_array/2": "CASE WHEN $1 = '' THEN [] WHEN $2 = '' AND $1 IS NOT NULL THEN [$1] " +
		"ELSE string_split($1, coalesce($2, '')) END",

	// These give the values of a set-returning function as a list.
	"unnest/1":              "$1",
	"generate_subscripts/2": "CAST(generate_series(1, CASE WHEN $2 = 1 THEN len($1) END) AS INTEGER[])",
}

const (
	listLength  = "CASE WHEN $2 = 1 THEN CAST(nullif(len($1), 0) AS INTEGER) END"
	listsJoined = "CASE WHEN $1 IS NOT NULL OR $2 IS NOT NULL THEN list_concat($1, $2) END"
)

// unnested writes a TableFunction as a select list, in which DuckDB too runs its calls of unnest side by side.
func (g *generator) unnested(t logical.TableFunction) *block {
	var columns, lengths []term
	for _, c := range t.Calls {
		list := g.listOf(c)
		lengths = append(lengths, g.expand("len($1)", list))
		value := g.expand("unnest($1)", list)
		for i, col := range c.Cols {
			column := value
			if c.Spreads {
				column = g.expand("struct_extract($1, '"+structField(i)+"')", value)
			}
			columns = append(columns, column.scaled(scaleOf(g.typeOf(col))))
		}
	}
	if t.Ordinality != 0 {
		columns = append(columns, g.expand("unnest(generate_series(1, greatest($*)))", lengths...))
	}
	if combine("", computed, columns...).volatile && len(columns) > len(t.Calls) {
		g.unsupported("a volatile argument of %s", t.Calls[0].Func.Name)
	}
	return g.table("(SELECT "+joinTerms(columns, ", ", term.bare)+")", t.Calls[0].Func.Name, t.Cols(), columns)
}

func (g *generator) listOf(c logical.SetCall) term {
	args := g.exprs(&block{}, c.Args)
	if g.dialect.hasLists && c.Func.Name == "generate_series" && c.Func.Result.IsInteger() {
		return g.seriesCall(c.Func.Result, args).as(g.typeName(c.Func.Result) + "[]")
	}
	return g.nestedCall(c.Func, args)
}

func (g *generator) mapped(list term, f func(element term) term) term {
	variable := term{sql: g.alias("x"), varies: true}
	return g.expand("list_transform($1, lambda $2: $3)", list, variable, f(variable))
}

// nestedCast writes a cast from or to a list or a struct.
func (g *generator) nestedCast(t term, from, to scalar.Type) term {
	switch {
	case from == scalar.Unknown && g.dialect.Nests(to):
		return t.as(g.typeName(to))
	case to.Kind == scalar.KindText && from.IsEnginesList():
		return g.castToText(t, scalar.Text, to)
	case to.Kind == scalar.KindText && g.dialect.Nests(from):
		return g.castToText(g.partText(t, from), scalar.Text, to)
	case from.IsArray() && to.IsArray() && g.dialect.Nests(from) && g.dialect.Nests(to):
		return g.mapped(t, func(x term) term {
			return g.conversion(x.scaled(scaleOf(from.Element())), from.Element(), to.Element())
		})
	}
	return g.unsupported("a cast from %s to %s", from, to)
}

// partText writes a value as PostgreSQL does inside an array or a row.
func (g *generator) partText(v term, t scalar.Type) term {
	switch {
	case t.IsArray():
		words := g.mapped(v, func(x term) term {
			return g.expand(`coalesce(CASE WHEN regexp_matches($1, '^$$|^(?i)null$$|[{},"\\\s\v]') `+
				`THEN '"' || regexp_replace($1, '["\\]', '\\\0', 'g') || '"' ELSE $1 END, 'NULL')`, g.partText(x, t.Element()))
		})
		return g.expand("CASE WHEN $1 IS NOT NULL THEN concat('{', array_to_string($2, ','), '}') END", v, words)
	case t.IsRow():
		var fields []term
		for i, f := range t.Fields() {
			fields = append(fields, g.partText(g.expand("struct_extract($1, '"+structField(i)+"')", v), f.Type))
		}
		words := g.mapped(g.expand("list_value($*)", fields...), func(x term) term {
			return g.expand(`coalesce(CASE WHEN regexp_matches($1, '^$$|[(),"\\\s\v]') `+
				`THEN '"' || regexp_replace($1, '["\\]', '\0\0', 'g') || '"' ELSE $1 END, '')`, x)
		})
		return g.expand("CASE WHEN $1 IS NOT NULL THEN concat('(', array_to_string($2, ','), ')') END", v, words)
	case t.Kind == scalar.KindBool:
		return g.expand("substr(CAST($1 AS VARCHAR), 1, 1)", v)
	case t.Kind == scalar.KindText:
		return v
	}
	return g.castToText(v.scaled(scaleOf(t)), t, scalar.Text)
}

// listedMember returns x = ANY (array) as an IN list, if a parameter's value tells the elements. Only PostgreSQL
// searches by an array.
func (g *generator) listedMember(e *scalar.Expr) *scalar.Expr {
	if g.dialect.native || !function.Is(e, function.MemberName) {
		return nil
	}
	return function.AsList(e.WithArgs(e.Arg(0), g.bind(e.Arg(1))))
}
