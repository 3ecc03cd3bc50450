package frontend

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
)

// createFunction declares an overload for each number of arguments that the defaults allow.
func (d *definer) createFunction(stmt *ast.CreateFunctionStmt) {
	if stmt.IsProcedure {
		d.skip("a procedure")
		return
	}
	f := &catalog.Function{Func: &scalar.Func{}}
	d.declareResult(f.Func, stmt)
	defaults := d.declareParams(f, stmt.Parameters)
	f.Defaults = len(defaults)
	nameFunction(f.Func, stmt.Funcname)
	body := d.functionOptions(f.Func, stmt)
	if !stmt.Replace && !d.lenient && d.findFunction(f.Name, f.Params) != nil {
		fail(d.here(), "function %q already exists with the same argument types", f.Name)
	}
	overloads := []*catalog.Function{f}
	for n := range defaults {
		signature := *f.Func
		signature.Params = f.Params[:len(f.Params)-len(defaults)+n]
		overloads = append(overloads, &catalog.Function{Func: &signature, ParamNames: f.ParamNames})
	}
	if body != nil && d.tolerate(func() { d.constrainSignature(body, stmt) }) {
		d.later = func() { d.attachBody(overloads, body, defaults, stmt.SqlBody != nil) }
		if !d.lenient {
			d.later()
		}
	}
	for _, overload := range overloads {
		d.Catalog.PutFunction(overload)
	}
}

// usualSetRows is what PostgreSQL expects of a function that returns a set, unless it is declared with ROWS.
const usualSetRows = 1000

// declareResult reads RETURNS and the output parameters.
func (d *definer) declareResult(f *scalar.Func, stmt *ast.CreateFunctionStmt) {
	var outputs []scalar.Field
	for _, n := range stmt.Parameters {
		if p := n.GetFunctionParameter(); !isInput(p) || p.Mode == ast.FunctionParameterMode_FUNC_PARAM_INOUT {
			f.ResultName = p.Name
			name := cmp.Or(p.Name, "column"+strconv.Itoa(len(outputs)+1))
			outputs = append(outputs, scalar.Field{Name: name, Type: d.signatureType(p.ArgType)})
		}
	}
	switch {
	case len(outputs) > 1:
		f.Result, f.ResultName = scalar.Record.WithFields(outputs...), ""
	case len(outputs) == 1:
		f.Result = outputs[0].Type
	case stmt.ReturnType == nil:
		fail(d.here(), "a function needs RETURNS or an OUT parameter")
	default:
		f.Result = d.signatureType(stmt.ReturnType)
	}
	if stmt.ReturnType.GetSetof() {
		f.Kind, f.Rows = scalar.SetFunc, usualSetRows
	}
}

func isInput(p *ast.FunctionParameter) bool {
	return p.Mode != ast.FunctionParameterMode_FUNC_PARAM_OUT && p.Mode != ast.FunctionParameterMode_FUNC_PARAM_TABLE
}

func (d *definer) constrainSignature(body *functionBody, stmt *ast.CreateFunctionStmt) {
	if stmt.ReturnType != nil {
		body.resultChecks = d.checksOf(stmt.ReturnType)
	}
	for _, n := range stmt.Parameters {
		if p := n.GetFunctionParameter(); isInput(p) {
			body.paramChecks = append(body.paramChecks, d.checksOf(p.ArgType))
		}
	}
}

// declaredName returns the name under which the catalog holds a function.
func declaredName(parts []*ast.Node, params []scalar.Type) string {
	name := dottedName(parts).String()
	builtin := scalar.Builtin(name, params...)
	if builtin != nil && !slices.Contains(scalar.Overloads(name)[0].Params, scalar.AnyType) &&
		writtenName(parts).Schema != systemSchema {
		return hiddenName(name)
	}
	return name
}

// nameFunction names f, whose parameters are known. A name with a schema is written as two identifiers.
func nameFunction(f *scalar.Func, parts []*ast.Node) {
	written := writtenName(parts)
	f.Name = declaredName(parts, f.Params)
	if f.Name != written.Name {
		name := spell(catalog.Name{Schema: cmp.Or(written.Schema, "public"), Name: written.Name})
		f.Spell = func(args []string) string { return name + "(" + strings.Join(args, ", ") + ")" }
	}
}

func (d *definer) findFunction(name string, params []scalar.Type) *catalog.Function {
	for _, f := range d.Catalog.Functions(name) {
		if slices.Equal(f.Params, params) {
			return f
		}
	}
	return nil
}

// declareParams returns the defaults of the trailing parameters.
func (d *definer) declareParams(f *catalog.Function, params []*ast.Node) (defaults []*scalar.Expr) {
	for _, n := range params {
		p := n.GetFunctionParameter()
		t := d.signatureType(p.ArgType)
		switch {
		case !isInput(p):
			continue
		case p.Mode == ast.FunctionParameterMode_FUNC_PARAM_VARIADIC:
			_, element := d.elementType(p.ArgType)
			f.Variadic, t = true, element.Base().Collated(nil)
		}
		f.Params, f.ParamNames = append(f.Params, t), append(f.ParamNames, p.Name)
		if p.Defexpr != nil {
			defaults = append(defaults, d.defaultValue(p.Defexpr, t))
		} else if defaults != nil {
			fail(d.pos(p.Location), "parameters after one with a default must have defaults too")
		}
	}
	return defaults
}

// functionOptions sets the promises of f, and returns its body if that can be expanded.
func (d *definer) functionOptions(f *scalar.Func, stmt *ast.CreateFunctionStmt) *functionBody {
	f.Traits = scalar.Volatile | scalar.SideEffects | scalar.Fallible
	language, text := "sql", ""
	expands := !f.Variadic && !slices.ContainsFunc(f.Params, function.IsPolymorphic) &&
		f.Result != scalar.Record && f.Result != scalar.Opaque("void")
	for _, n := range stmt.Options {
		switch option := n.GetDefElem(); option.Defname {
		case "language":
			language = stringOf(option.Arg)
		case "as":
			text = stringOf(option.Arg.GetList().Items[0])
		case "strict":
			f.Strict = option.Arg.GetBoolean().GetBoolval()
		case "security":
			expands = expands && !option.Arg.GetBoolean().GetBoolval()
		case "rows":
			f.Rows = max(1, float64(option.Arg.GetInteger().GetIval()))
		case "set":
			expands = false
		case "volatility":
			if volatility := stringOf(option.Arg); volatility == "stable" {
				f.Traits = scalar.Stable | scalar.Fallible
			} else if volatility == "immutable" {
				f.Traits = scalar.Fallible
			}
		}
	}
	if language != "sql" || !expands {
		return nil
	}
	if stmt.SqlBody == nil {
		return expandable(text, parseLater(text)())
	}
	parsed := parsedBody{src: d.src, tree: stmt.SqlBody}
	for len(parsed.tree.GetList().GetItems()) == 1 { // BEGIN ATOMIC
		parsed.tree = parsed.tree.GetList().Items[0]
	}
	return expandable(d.statement.Text(), parsed)
}

func expandable(sql string, parsed parsedBody) *functionBody {
	if parsed.tree.GetSelectStmt() == nil && parsed.tree.GetReturnStmt() == nil {
		return nil
	}
	return &functionBody{sql: sql, parse: func() parsedBody { return parsed }}
}

// attachBody binds a body once, for the full overload, which is first. In a schema, a function whose body Weir cannot
// bind stays a call. inPlace says that the body's positions are the statement's.
func (d *definer) attachBody(overloads []*catalog.Function, body *functionBody, defaults []*scalar.Expr, inPlace bool) {
	f := overloads[0]
	x, parsed := &expansion{function: f}, body.parse()
	for _, t := range f.Params {
		x.args = append(x.args, operand{expr: null(t)})
	}
	bind := func() { d.functionResult(nil, x, parsed.root()) }
	valid := d.checkDefinition(func() {
		if inPlace {
			bind()
		} else {
			d.expand("function "+f.Name, parsed.src, d.here(), bind)
		}
	})
	if !valid {
		return
	}
	body.defaults = defaults
	for _, overload := range overloads {
		overload.Body = body
	}
}

// createAggregate declares an opaque aggregate, whose result is that of its final function, or else its state.
func (d *definer) createAggregate(stmt *ast.DefineStmt) {
	if stmt.Oldstyle {
		d.skip("this form of CREATE")
		return
	}
	f := &catalog.Function{Func: &scalar.Func{Kind: scalar.AggregateFunc, Traits: scalar.Fallible}}
	d.declareParams(f, stmt.Args[0].GetList().GetItems())
	nameFunction(f.Func, stmt.Defnames)
	options := definitionOptions(stmt)
	if options["stype"] == nil {
		fail(d.here(), "an aggregate needs an STYPE")
	}
	f.Result = d.signatureType(options["stype"])
	if name := options["finalfunc"]; name != nil {
		final := d.findFunction(dottedName(name.Names).String(), []scalar.Type{f.Result})
		if final == nil {
			d.skip("an aggregate whose final function is not declared")
			return
		}
		f.Result = final.Result
	}
	d.Catalog.PutFunction(f)
}

// createOperator declares an operator, which is opaque and promises what its function does.
func (d *definer) createOperator(stmt *ast.DefineStmt) {
	options := definitionOptions(stmt)
	var params []scalar.Type
	for _, side := range []string{"leftarg", "rightarg"} {
		if options[side] != nil {
			params = append(params, d.signatureType(options[side]))
		}
	}
	var implementation *catalog.Function
	if name := cmp.Or(options["function"], options["procedure"]); name != nil {
		implementation = d.findFunction(dottedName(name.Names).String(), params)
	}
	if implementation == nil {
		d.skip("an operator whose function is not declared")
		return
	}
	f, symbol := *implementation.Func, writtenName(stmt.Defnames)
	f.Name, f.Infix, f.Spell = dottedName(stmt.Defnames).String(), symbol.Name, nil
	f.Syntax = "OPERATOR(" + scalar.InSyntax(spellOperator(symbol)) + ") $" + strconv.Itoa(len(params))
	if len(params) == 2 {
		f.Syntax = "$1 " + f.Syntax
	}
	d.Catalog.PutFunction(&catalog.Function{Func: &f})
}

// definitionOptions returns those of CREATE AGGREGATE or OPERATOR that name a type or a function.
func definitionOptions(stmt *ast.DefineStmt) map[string]*ast.TypeName {
	options := map[string]*ast.TypeName{}
	for _, n := range stmt.Definition {
		options[n.GetDefElem().Defname] = n.GetDefElem().Arg.GetTypeName()
	}
	return options
}

// defaultValue binds a DEFAULT. In a schema, one that Weir cannot bind is left to the engine.
func (d *definer) defaultValue(n *ast.Node, t scalar.Type) *scalar.Expr {
	var e *scalar.Expr
	if d.tolerate(func() { e = d.must(function.Assign(d.expr(&scope{clause: inDefinition}, n), t)) }) {
		return e
	}
	return engineDefault(t)
}

// engineDefault stands for a value that only the engine can supply, such as the next of a sequence.
func engineDefault(t scalar.Type) *scalar.Expr {
	return scalar.Call(&scalar.Func{Name: engineDefaultName, Result: t, Traits: scalar.Volatile | scalar.Fallible})
}

const engineDefaultName = "engine_default"
