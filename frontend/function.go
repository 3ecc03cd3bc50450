package frontend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// functionBody is the body of a SQL function: an expression or a query.
type functionBody struct {
	sql   string
	parse func() parsedBody
	// defaults holds those of the last parameters.
	defaults []*scalar.Expr
	// paramChecks and resultChecks are the constraints of the domains in its signature.
	paramChecks  [][]domainCheck
	resultChecks []domainCheck
}

func (f *functionBody) String() string { return f.sql }

// expansion is one call of a SQL function.
type expansion struct {
	function *catalog.Function
	args     []operand
}

// paramNamed returns the position of the parameter that r names, or -1.
func (x *expansion) paramNamed(r reference) int {
	if x == nil ||
		r.table.Name != "" && r.table.Name != x.function.Name[strings.LastIndexByte(x.function.Name, '.')+1:] {
		return -1
	}
	return slices.Index(x.function.ParamNames, r.name)
}

// argument returns the value of a parameter of the function body owner, as seen from s.
func (b *binder) argument(s, owner *scope, i int) *scalar.Expr {
	e := b.use(&owner.function.args[i], true)
	if s == owner {
		return e
	}
	return b.exported(s, owner.caller(), e)
}

// caller returns the scope whose rows the expressions of s are evaluated on: s, unless it is a function's body.
func (s *scope) caller() *scope {
	for s.function != nil && s.parent != nil {
		s = s.parent
	}
	return s
}

// expansionOf returns the call of a function whose body takes its place, or nil. F may be nil.
func (b *binder) expansionOf(s *scope, f *catalog.Function, choice function.Choice, operands []operand) *expansion {
	if f == nil || f.Body == nil || b.checking {
		return nil
	}
	x := &expansion{function: f, args: make([]operand, max(len(f.Params), len(f.ParamNames)))}
	if body, ok := f.Body.(*functionBody); ok {
		for i, e := range body.defaults {
			x.args[len(x.args)-len(body.defaults)+i] = operand{expr: e, scope: s}
		}
	}
	for i, o := range operands {
		o.expr = choice.Args[i]
		if choice.Places != nil {
			i = choice.Places[i]
		}
		x.args[i] = o
	}
	return x
}

// expandedCall returns the value of a function's body. Args are those that the call has.
func (b *binder) expandedCall(s *scope, x *expansion, args []*scalar.Expr, pos int) *scalar.Expr {
	f, result := x.function, b.expandCall(s, x, pos)
	if result.Type().Kind != scalar.KindText {
		return result
	}
	// The result has the collation of the arguments, whatever the body's is.
	collation, _ := scalar.CommonCollation(args...) // the call has resolved
	collation = cmp.Or(f.Result.Collation(), collation, b.collation)
	if slices.ContainsFunc(args, (*scalar.Expr).HasCollate) {
		return b.must(scalar.Collate(result, collation))
	}
	return b.must(scalar.Cast(result, result.Type().Collated(collation)))
}

func (b *binder) expandCall(s *scope, x *expansion, pos int) (result *scalar.Expr) {
	f := x.function
	if d, ok := f.Body.(domain); ok {
		return b.checked(s, b.convert(x.args[0].expr, f.Result, f.Result), d.checks)
	}
	body := bodyOf(f)
	parsed := body.parse()
	b.expand("function "+f.Name, parsed.src, pos, func() { result = b.functionResult(s, x, parsed.root()) })
	result = b.checked(s, result, body.resultChecks)
	if nulls := b.nullArguments(x); nulls != nil {
		result = scalar.New(scalar.OpCase, result.Type(), scalar.Or(nulls...), null(result.Type()), result)
	}
	for i, checks := range slices.Backward(body.paramChecks) {
		if checks != nil {
			result = provided(b.passes(s, &x.args[i], checks), result)
		}
	}
	return result
}

func bodyOf(f *catalog.Function) *functionBody {
	if body, ok := f.Body.(*functionBody); ok {
		return body
	}
	return &functionBody{parse: parseLater(f.Body.String())}
}

// nullArguments returns the tests of which any keeps a strict function from being called.
func (b *binder) nullArguments(x *expansion) (tests []*scalar.Expr) {
	for i := range x.args {
		if x.function.Strict && !x.args[i].expr.NeverNull(scalar.ColSet{}) {
			tests = append(tests, scalar.IsNull(b.use(&x.args[i], true)))
		}
	}
	return tests
}

// expandedRows returns the rows of the set-returning function that FROM has just called, if it has a body.
func (b *binder) expandedRows(s *scope, call *scalar.Expr, name string) (r relation, ok bool) {
	x := s.fromBody
	if x == nil || call.Traits().Has(scalar.HasSubquery) || scalar.TraitsOf(call.Args()...).Has(scalar.Volatile) {
		return r, false
	}
	body := bodyOf(x.function)
	if body.resultChecks != nil || slices.ContainsFunc(body.paramChecks, func(c []domainCheck) bool { return c != nil }) {
		return r, false
	}
	parsed := body.parse()
	b.expand("function "+x.function.Name, parsed.src, b.here(), func() {
		r = b.functionRows(&scope{parent: s, function: x, clause: inDefinition}, parsed.root(), name)
	})
	if nulls := b.nullArguments(x); nulls != nil {
		r.node = logical.New(logical.Filter{Conds: []*scalar.Expr{scalar.Not(scalar.Or(nulls...))}}, r.node)
	}
	return r, true
}

// functionRows binds a body that is a query, with a column for each field of the result, or else one of a given name.
func (b *binder) functionRows(s *scope, body *ast.Node, name string) relation {
	f, r := s.function.function, b.query(s, b.selectOf(body), logical.SubqueryBoundary)
	fields := f.Result.Fields()
	if fields == nil {
		fields = []scalar.Field{{Name: cmp.Or(f.ResultName, name), Type: f.Result}}
	} else if types := b.types(r.outputs); len(types) == 1 && types[0].IsRow() && !fields[0].Type.IsRow() {
		r = b.spread(r)
	}
	if len(r.outputs) != len(fields) {
		fail(b.here(), "the body has %d columns, but the function returns %d", len(r.outputs), len(fields))
	}
	names, types := make([]string, len(fields)), make([]scalar.Type, len(fields))
	for i, field := range fields {
		names[i], types[i] = field.Name, b.withDefaultType(field.Type)
	}
	node, cols, err := b.columns.Conform(b.arm(r), names, types, function.Assign)
	check(b.here(), err)
	return relation{node: node, outputs: outputsOf(names, cols), order: r.order}
}

// functionResult binds a body. A query gives the first of its rows.
func (b *binder) functionResult(caller *scope, x *expansion, body *ast.Node) *scalar.Expr {
	s, stmt := &scope{parent: caller, function: x, clause: inDefinition}, body.GetSelectStmt()
	var e *scalar.Expr
	switch result := x.function.Result; {
	case x.function.Kind == scalar.SetFunc:
		b.functionRows(s, body, "")
		return null(result)
	case result.IsRow() && stmt != nil:
		r := b.functionRows(s, body, "")
		fields := make([]*scalar.Expr, len(r.outputs))
		for i, out := range r.outputs {
			fields[i] = b.columns.Ref(out.Col)
		}
		return scalar.Subquery(b.firstRow(r), b.rowOf(result, fields))
	case body.GetReturnStmt() != nil:
		e = b.expr(s, body.GetReturnStmt().Returnval)
	case stmt != nil && onlyFilters(stmt) && isBare(stmt) && stmt.FromClause == nil && stmt.WhereClause == nil:
		e = b.expr(s, stmt.TargetList[0].GetResTarget().Val)
	default:
		r := b.query(s, b.selectOf(body), logical.NoBoundary)
		r.node = b.firstRow(r)
		e = b.scalarSubquery(r, b.here())
	}
	result, err := function.Assign(e, keepingCollation(x.function.Result, e.Type()))
	if err != nil {
		fail(b.here(), "the body has type %s, but the function returns %s", e.Type(), x.function.Result)
	}
	return result
}

func (b *binder) firstRow(r relation) *logical.Node {
	node := logical.New(logical.Limit{Count: logical.Rows(1), Order: r.order}, r.node)
	node.Source = logical.Source{Pos: int32(b.here()), Boundary: logical.SubqueryBoundary}
	return node
}
