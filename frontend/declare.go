package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// createFunction declares an overload for each number of arguments that the defaults allow.
func (d *definer) createFunction(stmt *ast.CreateFunctionStmt) {
	if stmt.IsProcedure || stmt.ReturnType == nil || stmt.ReturnType.Setof {
		d.skip("a procedure, or a function that returns a set or has no RETURNS")
		return
	}
	f := &catalog.Function{Func: &scalar.Func{Name: dottedName(stmt.Funcname).String(), Result: d.typeOf(stmt.ReturnType).Base()}}
	defaults := d.declareParams(f, stmt.Parameters)
	body := d.functionOptions(f.Func, stmt)
	if !stmt.Replace && !d.lenient && d.findFunction(f.Name, f.Params) != nil {
		fail(d.here(), "function %q already exists with the same argument types", f.Name)
	}
	if body != nil {
		f.Body = body
		d.checkFunction(f, body, stmt.SqlBody != nil)
	}
	d.Catalog.PutFunction(f)
	for n := range defaults {
		short, signature := *f, *f.Func
		short.Func, signature.Params = &signature, f.Params[:len(f.Params)-len(defaults)+n]
		if f.Body != nil {
			short.Body = &functionBody{body.sql, body.parse, defaults[n:]}
		}
		d.Catalog.PutFunction(&short)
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
		t := d.typeOf(p.ArgType).Base()
		switch p.Mode {
		case ast.FunctionParameterMode_FUNC_PARAM_OUT:
			continue
		case ast.FunctionParameterMode_FUNC_PARAM_VARIADIC:
			f.Variadic, t = true, d.elementType(p.ArgType).Base()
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
	language, text, expands := "sql", "", !f.Variadic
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

// checkFunction binds a body once. In a schema, a function whose body Weir cannot bind stays a call.
func (d *definer) checkFunction(f *catalog.Function, body *functionBody, inPlace bool) {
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
		f.Body = nil
	}
}

func (d *definer) createDomain(stmt *ast.CreateDomainStmt) {
	t := d.typeOf(stmt.TypeName)
	cast := &scalar.Func{Name: dottedName(stmt.Domainname).String(), Params: []scalar.Type{t.Base()}, Result: t}
	d.Catalog.PutFunction(&catalog.Function{Func: cast, Body: domain(d.statement.Text())})
}

// defaultValue binds a DEFAULT. In a schema, one that Weir cannot bind is left to the engine.
func (d *definer) defaultValue(n *ast.Node, t scalar.Type) *scalar.Expr {
	var e *scalar.Expr
	if d.tolerate(func() { e = d.must(scalar.Assign(d.expr(&scope{clause: inDefinition}, n), t)) }) {
		return e
	}
	return engineDefault(t)
}

// engineDefault stands for a value that only the engine can supply, such as the next of a sequence.
func engineDefault(t scalar.Type) *scalar.Expr {
	return scalar.Call(&scalar.Func{Name: engineDefaultName, Result: t, Traits: scalar.Volatile | scalar.Fallible})
}

const engineDefaultName = "engine_default"
