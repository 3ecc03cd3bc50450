package frontend

import (
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/scalar"
)

// arrayElements returns the elements of ARRAY[...] or of a literal such as '{1,2}', through any casts.
func (b *binder) arrayElements(s *scope, n *ast.Node) []*scalar.Expr {
	pos := b.pos(locationOf(n))
	switch {
	case n.GetAArrayExpr() != nil:
		return b.exprs(s, n.GetAArrayExpr().Elements)
	case n.GetAConst().GetSval() != nil:
		return arrayLiteral(n.GetAConst().GetSval().Sval, pos)
	case n.GetTypeCast().GetTypeName().GetArrayBounds() != nil:
		named, value := b.elementType(n.GetTypeCast().TypeName)
		elements := b.arrayElements(s, n.GetTypeCast().Arg)
		for i, e := range elements {
			elements[i] = b.convert(e, named, value)
		}
		return elements
	}
	unsupported(pos, "an array whose elements are not written out")
	return nil
}

// arrayLiteral reads an array of one dimension.
func arrayLiteral(text string, pos int) []*scalar.Expr {
	rest, ok := strings.CutPrefix(strings.TrimSpace(text), "{")
	if ok && strings.TrimSpace(rest) == "}" {
		return nil
	}
	var elements []*scalar.Expr
	for ok {
		var element *scalar.Expr
		element, rest = arrayElement(strings.TrimSpace(rest))
		if element == nil {
			break
		}
		elements = append(elements, element)
		if rest == "}" {
			return elements
		}
		rest, ok = strings.CutPrefix(rest, ",")
	}
	fail(pos, "malformed array literal")
	return nil
}

// arrayElement returns the element that text begins with, or nil.
func arrayElement(text string) (element *scalar.Expr, rest string) {
	if !strings.HasPrefix(text, `"`) {
		end := strings.IndexAny(text, `,{}"\`)
		if end <= 0 {
			return nil, ""
		}
		word := strings.TrimSpace(text[:end])
		if strings.EqualFold(word, "null") {
			return null(scalar.Unknown), text[end:]
		}
		return scalar.Literal(scalar.TextValue(word)), text[end:]
	}
	var value []byte
	for i := 1; i+1 < len(text); i++ {
		if text[i] == '"' {
			return scalar.Literal(scalar.TextValue(string(value))), strings.TrimSpace(text[i+1:])
		}
		if text[i] == '\\' {
			i++
		}
		value = append(value, text[i])
	}
	return nil, ""
}
