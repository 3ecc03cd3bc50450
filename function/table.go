package function

import (
	_ "embed"
	"iter"
	"slices"
	"sort"
	"strconv"
	"strings"
	"sync"

	"github.com/weir/weir/scalar"
)

// table is made from PostgreSQL's catalog. Its lines are sorted, so that a name is found without reading the rest.
// Fields are separated by tabs, and the items of a list by commas. A line is one of
//
//	name   flags  parameters  defaults  result  outputs  rows  extension
//	:type  category  preferred  implicit casts  assignment casts  subtype, range and multirange
//
// The flags are prokind and provolatile, then ! for strict, * for variadic and + for one that cannot fail.
//
//go:embed signatures.tsv
var table string

// linesOf yields the fields after the first, of the lines that begin with key.
func linesOf(key string) iter.Seq[[]string] {
	key += "\t"
	lineAt := func(i int) string { return table[strings.LastIndexByte(table[:i], '\n')+1:] }
	first := sort.Search(len(table), func(i int) bool { return lineAt(i) >= key })
	return func(yield func([]string) bool) {
		for line := range strings.Lines(table[first:]) {
			rest, found := strings.CutPrefix(line, key)
			if !found || !yield(strings.Split(strings.TrimSuffix(rest, "\n"), "\t")) {
				return
			}
		}
	}
}

// parsed holds the signatures of the names that have been asked for and are in the table.
var parsed sync.Map

// Builtins returns the overloads that PostgreSQL and its extensions have under a name. They must not be changed.
func Builtins(name string) []*Signature {
	if known, ok := parsed.Load(name); ok {
		return known.([]*Signature)
	}
	var all []*Signature
	for fields := range linesOf(name) {
		if !strings.HasPrefix(name, typeMark) {
			all = append(all, parseSignature(name, fields))
		}
	}
	if all != nil {
		parsed.Store(name, slices.Clip(all))
	}
	return slices.Clip(all)
}

func parseSignature(name string, fields []string) *Signature {
	flags := fields[0]
	s := &Signature{
		Name: name, Params: parseFields(fields[1]), Result: typeNamed(fields[3]), Outputs: parseFields(fields[4]),
		Traits: Volatility(flags[1]), Strict: strings.Contains(flags, "!"), Variadic: strings.Contains(flags, "*"),
		Extension: fields[6], builtin: true,
	}
	s.Defaults, _ = strconv.Atoi(fields[2])       // the table is tested
	s.Rows, _ = strconv.ParseFloat(fields[5], 64) // likewise
	switch {
	case flags[0] == 'a':
		s.Kind = scalar.AggregateFunc
	case flags[0] == 'w':
		s.Kind = scalar.WindowFunc
	case s.Rows > 0:
		s.Kind = scalar.SetFunc
	}
	if !strings.Contains(flags, "+") && !cannotFail(s) {
		s.Traits |= scalar.Fallible
	}
	if strings.Contains(name, "uuid") || strings.HasPrefix(name, "random") {
		s.Traits &^= scalar.SideEffects
	}
	return s
}

// cannotFail knows some common functions that the catalog does not tell from those which can. A condition that cannot
// fail may move to where it drops the most rows.
func cannotFail(s *Signature) bool {
	switch s.Name {
	case "->", "->>", "#>", "#>>", "jsonb_extract_path", "jsonb_extract_path_text", "jsonb_typeof":
		return s.Params[0].Type == jsonb
	case "cardinality", "array_length", "array_ndims", "array_lower", "array_upper", "array_to_string", "unnest",
		"string_to_array", "to_json", "to_jsonb", "row_to_json", "json_build_array", "jsonb_build_array", "json_agg",
		"jsonb_agg", "plainto_tsquery", "websearch_to_tsquery", "phraseto_tsquery", "num_nulls", "num_nonnulls",
		"isempty", "gen_random_uuid":
		return true
	}
	return false
}

func parseFields(list string) (fields []scalar.Field) {
	for _, item := range items(list) {
		name, t, isNamed := strings.Cut(item, ":")
		if !isNamed {
			name, t = "", item
		}
		fields = append(fields, scalar.Field{Name: name, Type: typeNamed(t)})
	}
	return fields
}

func items(list string) []string {
	if list == "" {
		return nil
	}
	return strings.Split(list, ",")
}
