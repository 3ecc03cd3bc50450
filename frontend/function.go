package frontend

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// functionBody is the body of a SQL function: an expression or a query.
type functionBody struct {
	sql   string
	parse func() parsedBody
	// defaults holds the values of the parameters that this overload leaves out.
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

// declaredCall binds a call of a name that the catalog has.
func (b *binder) declaredCall(s *scope, n *ast.FuncCall, name string, declared []*scalar.Func) *scalar.Expr {
	operands, args := b.operands(s, n.Args), make([]*scalar.Expr, len(n.Args))
	for i, o := range operands {
		args[i] = o.expr
	}
	pos := b.pos(n.Location)
	f, args := b.overload(writtenName(n.Funcname), declared, args)
	at := slices.Index(declared, f)
	if at < 0 || b.checking || b.functions(name)[at].Body == nil {
		return b.plainCall(f, args, pos)
	}
	for i := range operands {
		operands[i].expr = args[i]
	}
	result := b.expandCall(s, &expansion{b.functions(name)[at], operands}, pos)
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
	body, ok := f.Body.(*functionBody)
	if !ok {
		body = &functionBody{parse: parseLater(f.Body.String())}
	}
	for _, e := range body.defaults {
		x.args = append(x.args, operand{expr: e, scope: s})
	}
	parsed := body.parse()
	b.expand("function "+f.Name, parsed.src, pos, func() { result = b.functionResult(s, x, parsed.root()) })
	result = b.checked(s, result, body.resultChecks)
	var nulls []*scalar.Expr
	for i := range x.args {
		if f.Strict && !x.args[i].expr.NeverNull(scalar.ColSet{}) {
			nulls = append(nulls, scalar.IsNull(b.use(&x.args[i], true)))
		}
	}
	if nulls != nil {
		result = scalar.New(scalar.OpCase, result.Type(), scalar.Or(nulls...), null(result.Type()), result)
	}
	for i, checks := range slices.Backward(body.paramChecks) {
		if checks != nil {
			result = provided(b.passes(s, &x.args[i], checks), result)
		}
	}
	return result
}

// functionResult binds a body. A query gives the first of its rows.
func (b *binder) functionResult(caller *scope, x *expansion, body *ast.Node) *scalar.Expr {
	s, stmt := &scope{parent: caller, function: x, clause: inDefinition}, body.GetSelectStmt()
	var e *scalar.Expr
	switch {
	case body.GetReturnStmt() != nil:
		e = b.expr(s, body.GetReturnStmt().Returnval)
	case stmt != nil && onlyFilters(stmt) && isBare(stmt) && stmt.FromClause == nil && stmt.WhereClause == nil:
		e = b.expr(s, stmt.TargetList[0].GetResTarget().Val)
	default:
		r := b.query(s, b.selectOf(body), logical.NoBoundary)
		r.node = logical.New(logical.Limit{Count: logical.Rows(1), Order: r.order}, r.node)
		r.node.Source = logical.Source{Pos: int32(b.here()), Boundary: logical.SubqueryBoundary}
		e = b.scalarSubquery(r, b.here())
	}
	result, err := scalar.Assign(e, keepingCollation(x.function.Result, e.Type()))
	if err != nil {
		fail(b.here(), "the body has type %s, but the function returns %s", e.Type(), x.function.Result)
	}
	return result
}
