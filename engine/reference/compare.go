package reference

import (
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// compareAs orders two values of a type. Under a collation whose order is not known they are in byte order, which
// serves to bring equal ones together.
func compareAs(t scalar.Type, a, b scalar.Value) int {
	if t.Collation() != nil && !t.KnowsEquality() {
		failf("the reference engine does not know when values of type %s are equal under collation %s", t,
			t.Collation())
	}
	return t.Compare(a, b)
}

// keyTypes are the types of the values in a key.
type keyTypes []scalar.Type

func (types keyTypes) hash(values []scalar.Value) scalar.Hash {
	var h scalar.Hash
	for i, v := range values {
		h = h.Add(uint64(types[i].Hash(v)))
	}
	return h
}

// same reports whether b starts with a.
func (types keyTypes) same(a, b []scalar.Value) bool {
	for i := range a {
		if compareAs(types[i], a[i], b[i]) != 0 {
			return false
		}
	}
	return true
}

func (x *execution) typeOf(col scalar.ColID) scalar.Type { return x.columns.Get(col).Type() }

func (x *execution) typesOf(cols []scalar.ColID) keyTypes { return mapped(cols, x.typeOf) }

func typesAt(table *catalog.Table, ordinals []int) keyTypes {
	return mapped(ordinals, func(i int) scalar.Type { return table.Columns[i].Type })
}

// requireOrder fails on a text whose order only its own engine knows.
func requireOrder(t scalar.Type) {
	if t.Kind == scalar.KindText && !t.KnowsOrder() {
		failf("the reference engine does not know the order of collation %s", t.Collation())
	}
}

// requireOrders is for an ordering that shows in the answer, and does not just bring equal values together.
func (x *execution) requireOrders(order logical.Ordering) {
	for _, key := range order {
		requireOrder(x.typeOf(key.Col))
	}
}
