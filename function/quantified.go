package function

import (
	"errors"
	"strings"

	"github.com/weir/weir/scalar"
)

// Quantified returns x operator ANY (array), or ALL. The operator is written as SQL, and takes x and an element as
// they are. Its traits are those of one test.
func Quantified(x *scalar.Expr, operator string, all bool, array *scalar.Expr, traits scalar.Traits) *scalar.Expr {
	name := operator + " ANY"
	if all {
		name = operator + " ALL"
	}
	return call(scalar.Func{
		Name: name, Infix: name, Syntax: "$1 " + scalar.InSyntax(name) + " ($2)", Result: scalar.Bool, Traits: traits,
		NeedsArguments: !all && traits == 0,
	}, x, array)
}

// Member returns x = ANY (array), for an array whose elements compare with x.
func Member(x, array *scalar.Expr) *scalar.Expr { return Quantified(x, "=", false, array, 0) }

// testOf returns the test that a function made by Quantified applies, to x as column 1 and an element as column 2.
func testOf(f *scalar.Func) (test *scalar.Expr, all bool, err error) {
	operator, quantifier, _ := strings.Cut(f.Name, " ")
	x, element := scalar.Column(1, f.Params[0]), scalar.Column(2, f.Params[1].Element())
	if op, ok := scalar.ComparisonNamed(operator); ok {
		test, err = scalar.Comparison(op, x, element)
	} else {
		test, err = scalar.Apply(operator, []*scalar.Expr{x, element})
	}
	return test, quantifier == "ALL", err
}

// pair is the scalar.Env of such a test.
type pair [2]scalar.Value

func (p *pair) Column(id scalar.ColID) scalar.Value { return p[id-1] }

func (*pair) Param(int) (scalar.Value, error) {
	return scalar.Null, errors.New("a test has no parameter")
}

func quantify(f *scalar.Func) evaluator {
	test, all, err := testOf(f)
	if err != nil || test.Traits().Has(scalar.Stable) {
		return nil
	}
	read, element := arrayReader(f.Params[1]), f.Params[1].Element()
	return func(args []scalar.Value) (scalar.Value, error) {
		a, err := read(args[1])
		if err != nil || args[1].IsNull() {
			return scalar.Null, err
		}
		result, values := scalar.BoolValue(all), &pair{args[0]}
		for _, v := range a.Elements {
			values[1] = element.Unpad(v)
			switch holds, err := scalar.Eval(test, values); {
			case err != nil || holds == scalar.BoolValue(!all):
				return holds, err
			case holds.IsNull():
				result = scalar.Null
			}
		}
		return result, nil
	}
}

// Membership returns the parts of x = ANY (array), if x and the elements compare as they are, as those of an IN do.
func Membership(e *scalar.Expr) (x, array *scalar.Expr, ok bool) {
	if !Is(e, MemberName) || e.Func().Traits != 0 {
		return nil, nil, false
	}
	x, array = e.Arg(0), e.Arg(1)
	own, element := x.Type(), array.Type().Element()
	if element.Collation() == nil {
		element = element.Collated(own.Collation())
	}
	return x, array, own.Unsized() == element.Unsized() || own.IsInteger() && element.IsInteger()
}

// AsList returns x = ANY (array) as an IN list if the elements are known, and else nil.
func AsList(e *scalar.Expr) *scalar.Expr {
	if !Is(e, MemberName) {
		return nil
	}
	elements, ok := Elements(e.Arg(1))
	switch {
	case !ok:
		return nil
	case len(elements) == 0:
		return scalar.False
	}
	list, _ := scalar.In(e.Arg(0), elements...) // which is nil if it fails
	return list
}
