package function

import (
	"fmt"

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
