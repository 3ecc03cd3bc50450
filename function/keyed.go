package function

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/weir/weir/scalar"
)

// Keyed returns value[key], for the types other than arrays that take a subscript.
func Keyed(value, key *scalar.Expr) (*scalar.Expr, error) {
	f, keyType := scalar.Func{Name: "key", Syntax: "($1)[$2]", Strict: true}, scalar.Int
	switch nameOf(value.Type()) {
	case "jsonb":
		f.Result = jsonb
		if !key.Type().IsInteger() {
			keyType = scalar.Text
		}
	case "hstore":
		f.Result, keyType = scalar.Text, scalar.Text
	case "point", "line":
		f.Result = scalar.Double
	case "box", "lseg":
		f.Result = scalar.Opaque("point")
	default:
		return nil, fmt.Errorf("cannot subscript type %s", value.Type())
	}
	if key.Type().Kind != keyType.Kind {
		var err error
		key, err = scalar.Coerce(key, keyType)
		if err != nil {
			return nil, fmt.Errorf("a subscript of %s: %w", value.Type(), err)
		}
	}
	return call(f, value, key), nil
}

// SetPartName is the name of what SetPart calls.
const SetPartName = "assignment to a subscript or a field"

// SetPart returns the new value of a column of type t, of which an UPDATE sets a part. Path is what follows the column's
// name, as in [$1].x, and has the subscripts as its operands. The call is written as the rest of the assignment.
func SetPart(t scalar.Type, path string, subscripts []*scalar.Expr, value *scalar.Expr) *scalar.Expr {
	args := append(slices.Clip(subscripts), value)
	syntax := path + " = ($" + strconv.Itoa(len(args)) + ")"
	return call(scalar.Func{Name: SetPartName, Syntax: syntax, Result: t, Traits: scalar.Stable | scalar.Fallible}, args...)
}
