package frontend

import (
	"strconv"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
)

// partValue binds the assignment of a value to the part of a column that subscripts and field names lead to.
func (b *binder) partValue(s *scope, value *ast.Node, c catalog.Column, steps []*ast.Node) *scalar.Expr {
	if value.GetSetToDefault() != nil {
		fail(b.here(), "cannot set a subscript or a field to DEFAULT")
	}
	var args []*scalar.Expr
	operand := func(e *scalar.Expr) string {
		if e == nil {
			return ""
		}
		args = append(args, e)
		return "$" + strconv.Itoa(len(args))
	}
	// part stands for what the steps so far have reached, and only its type is used.
	part, path := null(c.Type), ""
	for len(steps) > 0 {
		indices, taken := steps[0].GetAIndices(), 1
		switch {
		case indices == nil:
			part = b.indirection(s, part, steps[:1])
			path += "." + scalar.InSyntax(scalar.QuoteIdent(stringOf(steps[0])))
		case isArray(part):
			element := null(part.Type().Element())
			for taken = 0; taken < len(steps) && steps[taken].GetAIndices() != nil; taken++ {
				path += "["
				if indices = steps[taken].GetAIndices(); indices.IsSlice {
					path, element = path+operand(b.subscript(s, indices.Lidx))+":", part
				}
				path += operand(b.subscript(s, indices.Uidx)) + "]"
			}
			part = element
		default:
			if indices.IsSlice {
				fail(b.here(), "type %s has no slices", part.Type())
			}
			member, err := function.Keyed(part, b.expr(s, indices.Uidx))
			check(b.here(), err)
			part, path = null(member.Type()), path+"["+operand(member.Arg(1))+"]"
		}
		steps = steps[taken:]
	}
	assigned := b.assigned(b.expr(s, value), catalog.Column{Name: c.Name, Type: part.Type()})
	return function.SetPart(c.Type, path, args, assigned)
}
