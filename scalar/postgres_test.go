package scalar_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/scalar"
)

func TestAgreesWithPostgreSQL(t *testing.T) {
	file, err := os.ReadFile("testdata/postgres.tsv")
	require.NoError(t, err)
	for line := range strings.Lines(string(file)) {
		if strings.HasPrefix(line, "# ") {
			continue
		}
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		name, args, want := fields[0], fields[1:len(fields)-1], fields[len(fields)-1]
		assert.Equal(t, want, describe(run(name, args)), "%s %q", name, args)
	}
}

func describe(v scalar.Value, t scalar.Type, err error) string {
	switch {
	case err != nil:
		return "error"
	case v.IsNull():
		return t.Base().String() + " NULL"
	}
	return t.Base().String() + " [" + v.String() + "]"
}

func run(name string, written []string) (scalar.Value, scalar.Type, error) {
	if strings.HasPrefix(written[0], "{") {
		return runAggregate(name, written)
	}
	e, err := construct(name, written...)
	if err != nil {
		return scalar.Null, scalar.Unknown, err
	}
	v, err := scalar.Eval(e, nil)
	return v, e.Type(), err
}

func construct(name string, written ...string) (*scalar.Expr, error) {
	args := make([]*scalar.Expr, len(written))
	for i, text := range written {
		args[i] = constant(text)
	}
	switch name {
	case "cast":
		return scalar.Cast(args[0], typeOf(written[1]))
	case "=":
		return scalar.Comparison(scalar.OpEq, args[0], args[1])
	case "<":
		return scalar.Comparison(scalar.OpLt, args[0], args[1])
	case "in":
		return scalar.In(args[0], args[1:]...)
	case "like":
		return scalar.Like(args[0], args[1])
	case "coalesce":
		return scalar.Coalesce(args...)
	}
	return scalar.Apply(name, args)
}

func runAggregate(name string, written []string) (scalar.Value, scalar.Type, error) {
	var args []*scalar.Expr
	var rows []row
	for i, column := range written {
		list, typeName, _ := strings.Cut(column, "::")
		args = append(args, scalar.Column(scalar.ColID(i+1), typeOf(typeName)))
		for j, text := range strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune("{,}", r) }) {
			if i == 0 {
				rows = append(rows, nil)
			}
			rows[j] = append(rows[j], constant(text+"::"+typeName).Value())
		}
	}
	f, args, err := scalar.Resolve(name, args)
	if err != nil {
		return scalar.Null, scalar.Unknown, err
	}
	v, err := aggregate(f, args, rows)
	return v, f.Result, err
}

// constant reads value::type, or a quoted literal without its quotes.
func constant(written string) *scalar.Expr {
	text, typeName, typed := strings.Cut(written, "::")
	e := scalar.Literal(scalar.TextValue(text))
	if text == "NULL" {
		e = scalar.Literal(scalar.Null)
	}
	if typed {
		return must(scalar.Cast(e, typeOf(typeName)))
	}
	return e
}

func typeOf(written string) scalar.Type {
	parts := strings.FieldsFunc(written, func(r rune) bool { return strings.ContainsRune("(,)", r) })
	var modifiers []int
	for _, part := range parts[1:] {
		modifiers = append(modifiers, must(strconv.Atoi(part)))
	}
	t, ok := scalar.TypeNamed(parts[0], modifiers...)
	if !ok {
		panic("no type " + written)
	}
	return t
}
