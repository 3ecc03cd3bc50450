package sqlgen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/scalar"
)

// spellings maps a function to its template. The key is its name, alone or with what sets the overload apart:
// "substr/2" for the number of arguments, "round:double" for the family of a type, "-:date,date" for all of them.
// An empty template refuses the overload.
type spellings map[string]string

// alike adds the functions that have the same name and meaning as in PostgreSQL.
func (s spellings) alike(names string) spellings {
	for name := range strings.FieldsSeq(names) {
		base, _, _ := strings.Cut(name, "/")
		s[name] = base + "($*)"
	}
	return s
}

// and adds the spellings of other that s lacks.
func (s spellings) and(other spellings) spellings {
	for key, template := range other {
		if _, ok := s[key]; !ok {
			s[key] = template
		}
	}
	return s
}

func family(t scalar.Type) string {
	switch {
	case t.IsInteger():
		return "integer"
	case isFloat(t):
		return "double"
	case t.Kind == scalar.KindOpaque:
		return "opaque"
	case t.Kind == scalar.KindTimestamp:
		return "timestamp"
	}
	return t.Base().String()
}

// find returns the most specific template for a call.
func (s spellings) find(name string, arity int, types ...scalar.Type) (template string, found bool) {
	families := make([]string, len(types))
	for i, t := range types {
		families[i] = family(t)
	}
	keys := []string{name + ":" + strings.Join(families, ","), name + "/" + strconv.Itoa(arity), name}
	for _, key := range keys {
		if template, ok := s[key]; ok {
			return template, true
		}
	}
	return "", false
}

// spell writes a function that the generator itself calls for, on a value of type t.
func (g *generator) spell(name string, t scalar.Type, args []term) term {
	template, _ := g.dialect.functions.find(name, len(args), t)
	if template == "" {
		return g.unsupported("%s of %s", name, t)
	}
	return g.expand(template, args...)
}

func (g *generator) builtin(e *scalar.Expr, args []term) term {
	f := e.Func()
	types := make([]scalar.Type, len(args))
	for i, arg := range e.Args() {
		types[i] = arg.Type()
	}
	if f.Name == "extract" || f.Name == "date_part" || f.Name == "date_trunc" {
		return g.datePart(e, args)
	}
	if f.Name == "to_char" && g.dialect.hasStrftime && !types[0].IsNumeric() {
		return g.strftime(args[0], e.Arg(1))
	}
	var s scale
	if !g.dialect.native {
		if t, ok := g.zonedCall(e, args); ok {
			return t
		}
		if f.Result.Kind == scalar.KindDecimal {
			if t, ok := g.decimalArithmetic(f.Name, args); ok {
				return t
			}
			s = g.decimalCall(e, args)
		}
		g.adapt(e, args, types)
	}
	if f.Name == "least" || f.Name == "greatest" {
		types = types[:1] // any number of arguments have one type
	}
	template, found := g.dialect.functions.find(f.Name, len(args), types...)
	if nested, ok := g.dialect.functions["nested "+f.Name]; ok && nestsItself(e, args[0]) {
		template = nested
	}
	switch {
	case !found && g.dialect.native && f.Infix != "" && len(args) == 1:
		template = f.Infix + " $1"
	case !found && g.dialect.native && f.Infix != "":
		template = "$1 " + f.Infix + " $2"
	case !found && g.dialect.native:
		template = f.Name + "($*)"
	case template == "":
		return g.unsupported("the function %s%v", f.Name, types)
	}
	switch t := g.expand(g.dialect.qualified(template, scalar.Unknown), args...); {
	case g.dialect.native || !isRounding(f.Name):
		return t.scaled(s)
	case len(args) == 2:
		return t.atScale(s)
	case s == floating:
		return t.whole()
	default:
		return t
	}
}

// nestsItself reports whether a call has another of its function in its first argument, and constants for the rest.
func nestsItself(e *scalar.Expr, first term) bool {
	varies := func(arg *scalar.Expr) bool { return arg.Op() != scalar.OpConst }
	return strings.Contains(first.sql, e.Func().Name+"(") && !slices.ContainsFunc(e.Args()[1:], varies)
}

// adapt changes a call's arguments for an engine that is not PostgreSQL.
func (g *generator) adapt(e *scalar.Expr, args []term, types []scalar.Type) {
	switch e.Func().Name {
	case "||", "concat", "concat_ws":
		for i := range args {
			if types[i].Kind == scalar.KindBool && e.Func().Name != "||" {
				args[i] = g.expand("substr(CAST($1 AS VARCHAR), 1, 1)", args[i])
			} else if types[i].Kind != scalar.KindText {
				args[i] = g.cast(args[i], types[i], scalar.Text)
			}
		}
	case "substr", "substring":
		// A start before the text counts from its end elsewhere, and a negative length is no error.
		if types[1].IsInteger() && !positiveConstants(e.Args()[1:]) {
			if len(args) == 3 {
				args[2] = g.spell("substr_length", scalar.Int, args[1:])
			}
			args[1] = g.expand("CASE WHEN $1 < 1 THEN 1 ELSE $1 END", args[1])
		}
	}
}

func positiveConstants(list []*scalar.Expr) bool {
	for _, e := range list {
		if e.Op() != scalar.OpConst || e.Value().Int() < 1 {
			return false
		}
	}
	return true
}
