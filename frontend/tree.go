package frontend

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"
)

// locationOf returns where an expression begins, or -1.
func locationOf(n *ast.Node) int32 {
	for {
		switch v := n.GetNode().(type) {
		case *ast.Node_ColumnRef:
			return v.ColumnRef.Location
		case *ast.Node_AConst:
			return v.AConst.Location
		case *ast.Node_FuncCall:
			return v.FuncCall.Location
		case *ast.Node_SubLink:
			return v.SubLink.Location
		case *ast.Node_CaseExpr:
			return v.CaseExpr.Location
		case *ast.Node_RowExpr:
			return v.RowExpr.Location
		case *ast.Node_AArrayExpr:
			return v.AArrayExpr.Location
		case *ast.Node_NamedArgExpr:
			return v.NamedArgExpr.Location
		case *ast.Node_AExpr:
			n = v.AExpr.Lexpr
			if n == nil {
				return v.AExpr.Location
			}
		case *ast.Node_BoolExpr:
			n = v.BoolExpr.Args[0]
		case *ast.Node_TypeCast:
			n = v.TypeCast.Arg
		case *ast.Node_NullTest:
			n = v.NullTest.Arg
		case *ast.Node_AIndirection:
			n = v.AIndirection.Arg
		default:
			return -1
		}
	}
}

// writtenAlike reports whether two trees differ only in their locations. Few statements need it, so it may be slow.
func (b *binder) writtenAlike(x, y *ast.Node) bool {
	compared := 0
	var same func(x, y reflect.Value) bool
	same = func(x, y reflect.Value) bool {
		compared++
		if !x.IsValid() || !y.IsValid() || x.Type() != y.Type() {
			return !x.IsValid() && !y.IsValid()
		}
		alike := true
		switch x.Kind() {
		case reflect.Pointer, reflect.Interface:
			return same(x.Elem(), y.Elem())
		case reflect.Slice:
			alike = x.Len() == y.Len()
			for i := 0; alike && i < x.Len(); i++ {
				alike = same(x.Index(i), y.Index(i))
			}
		case reflect.Struct:
			for i := 0; alike && i < x.NumField(); i++ {
				f := x.Type().Field(i)
				isPlace := strings.HasSuffix(f.Name, "Location") || strings.HasSuffix(f.Name, "ListStart") ||
					strings.HasSuffix(f.Name, "ListEnd")
				alike = !f.IsExported() || isPlace || same(x.Field(i), y.Field(i))
			}
		default:
			return x.Equal(y)
		}
		return alike
	}
	alike := same(reflect.ValueOf(x), reflect.ValueOf(y))
	b.grow(compared / 8)
	return alike
}

// construct names a kind of node that is not supported, for an error message.
func construct(node any) string {
	switch node.(type) {
	case *ast.Node_NamedArgExpr:
		return "a named argument here"
	case *ast.Node_SetToDefault:
		return "DEFAULT as a part of an expression"
	}
	name := strings.TrimPrefix(fmt.Sprintf("%T", node), "*ast.Node_")
	switch {
	case name == "JsonTable":
		return "JSON_TABLE"
	case strings.HasPrefix(name, "Json"):
		return "JSON_ARRAY of a query"
	case strings.HasPrefix(name, "Xml"), name == "RangeTableFunc":
		return "XMLTABLE or XMLROOT"
	}
	return "this syntax (" + name + ")"
}

func extremeName(e *ast.MinMaxExpr) string {
	if e.Op == ast.MinMaxOp_IS_GREATEST {
		return "greatest"
	}
	return "least"
}

// valueFunctionName returns the word for CURRENT_DATE and its like.
func valueFunctionName(f *ast.SQLValueFunction) string {
	return strings.ToLower(strings.TrimSuffix(strings.TrimPrefix(f.Op.String(), "SVFOP_"), "_N"))
}
