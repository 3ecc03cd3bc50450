package frontend

import (
	"strings"

	"github.com/sqlc-dev/oliphant"
	"github.com/sqlc-dev/oliphant/ast"
	"google.golang.org/protobuf/proto"

	"github.com/weir/weir/scalar"
)

// The functions of SQL/JSON and SQL/XML have keywords among their arguments. Weir binds the operands, and hands the
// rest to PostgreSQL as it is written.

var (
	jsonType  = scalar.Opaque("json")
	jsonbType = scalar.Opaque("jsonb")
	xmlType   = scalar.Opaque("xml")
)

// keywordCall is what Weir needs to know of such a call.
type keywordCall struct {
	name     string
	operands []*ast.Node
	// result is the type that it has unless returning is set, and literal that of an operand which has none.
	result, literal scalar.Type
	returning       *ast.TypeName
}

// keywordCallOf returns a call without a name if n is none.
func keywordCallOf(n *ast.Node) keywordCall {
	c := keywordCall{result: jsonType, literal: scalar.Text}
	var output *ast.JsonOutput
	switch v := n.Node.(type) {
	case *ast.Node_JsonFuncExpr:
		return jsonQuery(v.JsonFuncExpr)
	case *ast.Node_XmlExpr:
		return xmlCall(v.XmlExpr)
	case *ast.Node_XmlSerialize:
		c.name, c.operands = "xmlserialize", []*ast.Node{v.XmlSerialize.Expr}
		c.literal, c.returning = xmlType, v.XmlSerialize.TypeName
		return c
	case *ast.Node_JsonObjectConstructor:
		c.name, output = "json_object", v.JsonObjectConstructor.Output
		for _, pair := range v.JsonObjectConstructor.Exprs {
			c.operands = append(c.operands, pair.GetJsonKeyValue().Key, pair.GetJsonKeyValue().Value.RawExpr)
		}
	case *ast.Node_JsonArrayConstructor:
		c.name, output = "json_array", v.JsonArrayConstructor.Output
		for _, element := range v.JsonArrayConstructor.Exprs {
			c.operands = append(c.operands, element.GetJsonValueExpr().RawExpr)
		}
	case *ast.Node_JsonParseExpr:
		c.name, c.operands = "json", []*ast.Node{v.JsonParseExpr.Expr.RawExpr}
	case *ast.Node_JsonScalarExpr:
		c.name, c.operands = "json_scalar", []*ast.Node{v.JsonScalarExpr.Expr}
	case *ast.Node_JsonSerializeExpr:
		c.name, c.operands = "json_serialize", []*ast.Node{v.JsonSerializeExpr.Expr.RawExpr}
		c.result, output = scalar.Text, v.JsonSerializeExpr.Output
	case *ast.Node_JsonIsPredicate:
		c.name, c.operands, c.result = "?column?", []*ast.Node{v.JsonIsPredicate.Expr}, scalar.Bool
	case *ast.Node_JsonArrayAgg:
		c.name = "json_arrayagg"
	case *ast.Node_JsonObjectAgg:
		c.name = "json_objectagg"
	}
	c.returning = output.GetTypeName()
	return c
}

func jsonQuery(f *ast.JsonFuncExpr) keywordCall {
	c := keywordCall{
		name:     strings.ToLower(strings.TrimSuffix(f.Op.String(), "_OP")),
		operands: []*ast.Node{f.ContextItem.RawExpr, f.Pathspec},
		result:   jsonbType, literal: scalar.Text, returning: f.Output.GetTypeName(),
	}
	switch f.Op {
	case ast.JsonExprOp_JSON_EXISTS_OP:
		c.result = scalar.Bool
	case ast.JsonExprOp_JSON_VALUE_OP:
		c.result = scalar.Text
	}
	for _, variable := range f.Passing {
		c.operands = append(c.operands, variable.GetJsonArgument().Val.RawExpr)
	}
	for _, behavior := range []*ast.JsonBehavior{f.OnEmpty, f.OnError} {
		if behavior.GetExpr() != nil {
			c.operands = append(c.operands, behavior.Expr)
		}
	}
	return c
}

func xmlCall(x *ast.XmlExpr) keywordCall {
	name := strings.ToLower(strings.TrimPrefix(x.Op.String(), "IS_"))
	c := keywordCall{name: name, operands: x.Args, result: xmlType, literal: scalar.Text}
	switch x.Op {
	case ast.XmlExprOp_IS_XMLPARSE: // the other argument stands for a keyword
		c.operands = x.Args[:1]
	case ast.XmlExprOp_IS_XMLCONCAT:
		c.literal = xmlType
	case ast.XmlExprOp_IS_DOCUMENT:
		c.name, c.result, c.literal = "?column?", scalar.Bool, xmlType
	case ast.XmlExprOp_IS_XMLROOT:
		return keywordCall{}
	}
	for _, named := range x.NamedArgs {
		c.operands = append(c.operands[:len(c.operands):len(c.operands)], named.GetResTarget().Val)
	}
	return c
}

// keywordCall returns nil if n is no such call.
func (b *binder) keywordCall(s *scope, n *ast.Node) *scalar.Expr {
	c := keywordCallOf(n)
	if c.name == "" {
		return nil
	}
	if n.GetJsonArrayAgg() != nil || n.GetJsonObjectAgg() != nil {
		return b.jsonAggregate(s, n)
	}
	f := &scalar.Func{Name: strings.ToUpper(c.name), Result: c.result, Traits: scalar.Stable | scalar.Fallible}
	args := b.exprs(s, c.operands)
	for i, arg := range args {
		if !isTyped(arg) {
			args[i] = b.coerce(arg, c.literal)
		}
		f.Params = append(f.Params, args[i].Type())
		if arg.Type() == jsonbType && (c.name == "json_object" || c.name == "json_array") {
			f.Result = jsonbType
		}
	}
	if c.returning != nil {
		_, f.Result = b.namedType(c.returning)
	}
	f.Syntax = b.syntaxOf(n)
	return b.withDefault(scalar.Call(f, args...))
}

// syntaxOf writes a call with $1, $2 and so on in place of its operands.
func (b *binder) syntaxOf(n *ast.Node) string {
	b.grow(proto.Size(n) / 16)
	n = proto.CloneOf(n) // the tree of a view is shared
	for _, named := range n.GetXmlExpr().GetNamedArgs() {
		if target := named.GetResTarget(); target.Name == "" {
			target.Name = outputName(target.Val)
		}
	}
	operands := keywordCallOf(n).operands
	for i, operand := range operands {
		operand.Node = &ast.Node_ParamRef{ParamRef: &ast.ParamRef{Number: int32(i + 1)}}
	}
	query := &ast.SelectStmt{
		TargetList: []*ast.Node{oliphant.MakeResTargetNodeWithVal(n, 0)}, Op: ast.SetOperation_SETOP_NONE,
	}
	text := b.deparse(&ast.Node{Node: &ast.Node_SelectStmt{SelectStmt: query}})
	if strings.Count(text, "$") != len(operands) {
		unsupported(b.here(), "a name with a dollar sign in this function")
	}
	return "(" + strings.TrimPrefix(text, "SELECT ") + ")"
}

// deparse writes a statement as SQL.
func (b *binder) deparse(statement *ast.Node) string {
	text, err := oliphant.Deparse(&ast.ParseResult{Stmts: []*ast.RawStmt{{Stmt: statement}}})
	check(b.here(), err)
	return text
}

// jsonAggregate binds JSON_ARRAYAGG and JSON_OBJECTAGG as the aggregates that PostgreSQL computes them by.
func (b *binder) jsonAggregate(s *scope, n *ast.Node) *scalar.Expr {
	array, object := n.GetJsonArrayAgg(), n.GetJsonObjectAgg()
	clauses, value, name := array.GetConstructor(), array.GetArg(), "_agg"
	var args []*ast.Node
	if object != nil {
		clauses, value, name = object.Constructor, object.Arg.Value, "_object_agg"
		args = append(args, object.Arg.Key)
	}
	if object.GetUnique() {
		name += "_unique"
	}
	if array.GetAbsentOnNull() || object.GetAbsentOnNull() {
		name += "_strict"
	}
	call := func(result scalar.Type) *scalar.Expr {
		return b.call(s, &ast.FuncCall{
			Funcname: []*ast.Node{oliphant.MakeStrNode(systemSchema), oliphant.MakeStrNode(result.String() + name)},
			Args:     append(args, value.RawExpr), AggOrder: clauses.AggOrder, AggFilter: clauses.AggFilter,
			Over: clauses.Over, Location: clauses.Location,
		})
	}
	pos, result := b.pos(clauses.Location), jsonType
	if returning := clauses.Output.GetTypeName(); returning != nil {
		result = b.typeOf(returning)
	} else if b.expr(&scope{parent: s, clause: inSelect}, value.RawExpr).Type() == jsonbType {
		result = jsonbType
	}
	if result != jsonType && result != jsonbType || value.Format.GetFormatType() > ast.JsonFormatType_JS_FORMAT_DEFAULT {
		unsupported(pos, "in an aggregate of SQL/JSON, FORMAT JSON or a result other than json and jsonb")
	}
	return call(result)
}
