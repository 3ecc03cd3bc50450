package stored

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
)

// funcForm names a built-in, or describes any other function as far as data can.
type funcForm struct {
	Builtin bool
	// Computed says that it is one of PostgreSQL's, for which package function has code.
	Computed bool
	Func     scalar.Func
	// Spellings has the SQL of a call, by its number of arguments.
	Spellings map[int]string
}

// mark stands before and after the position of an argument in a spelling.
const mark = "\x00"

// spellingOf returns how a function writes itself with n arguments, or nothing if it does not.
func spellingOf(f *scalar.Func, n int) string {
	if f.Spell == nil || f.IsBuiltin() {
		return ""
	}
	args := make([]string, n)
	for i := range args {
		args[i] = mark + strconv.Itoa(i) + mark
	}
	return f.Spell(args)
}

func (e *encoder) funcForm(f *scalar.Func) funcForm {
	if f.IsBuiltin() {
		return funcForm{Builtin: true, Func: scalar.Func{Name: f.Name, Params: f.Params, Result: f.Result}}
	}
	form := funcForm{Func: *f, Computed: f.Syntax != "" && (f.Eval != nil || f.Expand != nil)}
	if e.format == queryFormat {
		form.Func.Native = nil
	}
	if f.Spell != nil {
		form.Spellings = map[int]string{len(f.Params): spellingOf(f, len(f.Params))}
	}
	if f.Spell != nil && f.Kind != scalar.ScalarFunc { // which tells where DISTINCT goes
		form.Spellings[0] = spellingOf(f, 0)
	}
	return form
}

func (d *decoder) function(form funcForm) *scalar.Func {
	f := &form.Func
	if form.Builtin {
		builtin := scalar.BuiltinReturning(f.Name, f.Result, f.Params...)
		if builtin == nil {
			d.fail("there is no built-in function %.100s%v", f.Name, f.Params)
		}
		return builtin
	}
	d.need(f.Name != "", "a function has no name")
	if form.Computed {
		function.Restore(f)
		return f
	}
	if known := d.knownFunction(f); known != nil && known.Syntax == f.Syntax {
		return known
	}
	if form.Spellings != nil {
		d.spellings[f] = form.Spellings
		f.Spell = func(args []string) string { return spell(f.Name, form.Spellings[len(args)], args) }
	}
	return f
}

// knownFunction returns the caller's function with the signature of a stored one. Functions that carry an engine's
// own expressions differ by those alone, so none stands for another.
func (d *decoder) knownFunction(f *scalar.Func) *scalar.Func {
	candidates := slices.Clip(d.Functions)
	if d.Catalog != nil {
		for _, declared := range d.Catalog.Functions(f.Name) {
			candidates = append(candidates, declared.Func)
		}
	}
	for _, c := range candidates {
		if c.Name == f.Name && c.Kind == f.Kind && c.Result == f.Result && slices.Equal(c.Params, f.Params) &&
			reflect.DeepEqual(c.Native, f.Native) {
			return c
		}
	}
	return nil
}

func spell(name, spelling string, args []string) string {
	if spelling == "" {
		return scalar.QuoteIdent(name) + "(" + strings.Join(args, ", ") + ")"
	}
	parts := strings.Split(spelling, mark)
	for i := 1; i < len(parts); i += 2 {
		if at, err := strconv.Atoi(parts[i]); err == nil && at >= 0 && at < len(args) {
			parts[i] = args[at]
		}
	}
	return strings.Join(parts, "")
}

type collationForm struct {
	Schema, Name  string
	Deterministic bool
	// Like names the built-in collation of which it is a copy.
	Like string
	// Order is "bytes" or "code" for any other that Weir can compare by, and empty where only the engine can.
	Order string
}

func (*encoder) collationForm(c *scalar.Collation) collationForm {
	f := collationForm{Schema: c.Schema, Name: c.Name, Deterministic: c.Deterministic, Like: c.Original()}
	switch {
	case c.Compare == nil, f.Like != "":
	case reflect.ValueOf(c.Compare).Pointer() == reflect.ValueOf(strings.Compare).Pointer():
		f.Order = "bytes"
	default:
		f.Order = "code"
	}
	return f
}

func (d *decoder) collation(f collationForm) *scalar.Collation {
	candidates := append(slices.Clip(d.Collations), scalar.BuiltinCollation(f.Name))
	if collator, ok := d.Catalog.(catalog.Collator); ok {
		for _, name := range []catalog.Name{{Schema: f.Schema, Name: f.Name}, {Name: f.Name}} {
			found, _ := collator.Collation(name) // one that is missing is made below
			candidates = append([]*scalar.Collation{found}, candidates...)
		}
	}
	for _, c := range candidates {
		if c != nil && new(encoder).collationForm(c) == f {
			return c
		}
	}
	var c scalar.Collation
	switch original := scalar.BuiltinCollation(f.Like); {
	case original != nil:
		c = *original
	case f.Order == "bytes", f.Order != "" && d.doc.Format == queryFormat:
		c.Compare = strings.Compare
	case f.Order != "" || f.Like != "":
		d.fail("the collation %.100q compares by code of its own, so it must be among the Collations", f.Name)
	}
	c.Schema, c.Name, c.Deterministic = f.Schema, f.Name, f.Deterministic
	return &c
}
