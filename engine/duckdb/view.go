package duckdb

import (
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// A view means what DuckDB makes of its text. So Weir expands one only if the text has none of DuckDB's own syntax, its
// names find the same relations, and what they bind to is an operation on which the two agree.

var (
	viewText = regexp.MustCompile(`(?s)^CREATE VIEW [\w.]+ (?:\([\w, ]*\) )?AS (SELECT .*);\s*$`)
	// portableCall and foreignSyntax split what DuckDB reads as Weir does from what it may not: division, escapes, the
	// order of NULLs, casts, collations, all but a few functions, exponents, and quoted fractions, which it rounds.
	portableCall  = regexp.MustCompile(`\b(count|sum|min|max|COALESCE)\(`)
	foreignSyntax = regexp.MustCompile(
		`[/\\]|[\w"]\(|ORDER BY|COLLATE|::|\b(SEMI|ANTI|ASOF|POSITIONAL)\b|\b[\d.]+[eE]|'[-+\s\d]*\.\d`)
	// dottedName matches a name with all its qualifiers.
	dottedName = regexp.MustCompile(`(?:"[^"]*"|[\pL\pN_$.])+`)
)

// portableView returns the query of a view, unless its syntax or its names may mean something else in Weir.
func (db *DB) portableView(name catalog.Name, definition string) (string, error) {
	match := viewText.FindStringSubmatch(strings.ReplaceAll(definition, "count_star()", "count(*)"))
	if match == nil || strings.Contains(definition, "count_star()") && strings.Contains(definition, "'") ||
		foreignSyntax.MatchString(portableCall.ReplaceAllString(match[1], " (")) {
		return "", nil
	}
	// DuckDB looks in the view's own schema first, and a macro there or in main hides a function.
	hiding, err := db.query(`SELECT lower(table_name) FROM information_schema.tables WHERE table_schema <> 'main'
		AND table_schema = ` + scalar.QuoteLiteral(name.Schema) + ` UNION ALL ` + macrosQuery)
	if err != nil {
		return "", err
	}
	words := dottedName.FindAllString(strings.ToLower(match[1]), -1)
	for _, row := range hiding {
		if slices.Contains(words, row[0].Text()) || slices.Contains(words, `"`+row[0].Text()+`"`) ||
			strings.Contains(row[0].Text(), `"`) {
			return "", nil
		}
	}
	return match[1], nil
}

// meansTheSame reports whether DuckDB computes all of a view's query as Weir does.
func meansTheSame(q *logical.Query) bool {
	same := true
	logical.Walk(q.Root, func(op logical.Operator) {
		switch op := op.(type) {
		case logical.Aggregate:
			same = same && !slices.ContainsFunc(op.Calls, hasOwnArguments)
		case logical.GroupingSets:
			same = same && !slices.ContainsFunc(op.Calls, hasOwnArguments)
		case logical.UnionAll:
			same = same && !slices.ContainsFunc(op.Cols, func(col scalar.ColID) bool {
				return mixesScales(q.Columns.Get(col).Type())
			})
		}
	}, func(e *scalar.Expr) { same = same && agreesOn(e) })
	return same
}

func hasOwnArguments(call logical.Call) bool { return slices.ContainsFunc(call.Args, hasOwnRules) }

// hasOwnRules reports whether DuckDB converts or computes values of this type otherwise than PostgreSQL.
func hasOwnRules(e *scalar.Expr) bool {
	t := e.Type()
	return t.Kind == scalar.KindReal || t.Kind == scalar.KindInterval || t.Kind == scalar.KindOpaque ||
		t.Collation() != nil
}

// mixesScales reports whether the alternatives for one value may be decimals of several scales, which DuckDB rounds.
func mixesScales(t scalar.Type) bool { return t == scalar.Decimal }

func agreesOn(e *scalar.Expr) bool {
	if e.Traits().Has(scalar.Stable|scalar.HasSubquery) || slices.ContainsFunc(e.Args(), hasOwnRules) {
		return e.Op() == scalar.OpIsNull && e.Arg(0).Col() != 0
	}
	switch e.Op() {
	case scalar.OpLike: // without an escape character, which the text of a constant cannot have
		return e.Arg(1).Op() == scalar.OpConst
	case scalar.OpCase, scalar.OpCoalesce:
		return !mixesScales(e.Type()) || !slices.ContainsFunc(e.Args(), hasUnknownPlaces)
	case scalar.OpCast:
		from, to := e.Arg(0).Type(), e.Type()
		return from.IsInteger() && to.IsNumeric() && to != scalar.Real || from == scalar.Date && to == scalar.Timestamp
	case scalar.OpCall:
		if e.Func().Name == "||" {
			return e.Arg(0).Type().Kind == scalar.KindText && e.Arg(1).Type().Kind == scalar.KindText
		}
		return slices.Contains([]string{"+", "-", "*", "%"}, e.Func().Name) && e.Type().Kind != scalar.KindInterval
	}
	return true
}

// hasUnknownPlaces reports whether e is a decimal that may be so wide, or so fine, that it costs another its places.
func hasUnknownPlaces(e *scalar.Expr) bool {
	const narrow = 18
	t := e.Type()
	return t.Kind == scalar.KindDecimal && e.Op() != scalar.OpConst && (t.Precision == 0 || t.Precision > narrow)
}
