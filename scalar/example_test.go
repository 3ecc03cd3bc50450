package scalar_test

import (
	"fmt"

	"github.com/weir/weir/scalar"
)

func ExampleEval() {
	half, _ := scalar.Number("0.5")
	e, _ := scalar.Apply("*", []*scalar.Expr{scalar.Literal(scalar.IntValue(7)), half})
	v, _ := scalar.Eval(e, nil)
	fmt.Println(e, "is", v, "of type", e.Type())
	// Output: 7 * 0.5 is 3.5 of type numeric
}

func ExampleFunc() {
	double := &scalar.Func{
		Name: "twice", Params: []scalar.Type{scalar.Text}, Result: scalar.Text, Strict: true,
		Eval: func(args []scalar.Value) (scalar.Value, error) {
			return scalar.TextValue(args[0].Text() + args[0].Text()), nil
		},
	}
	e, _ := scalar.Apply("twice", []*scalar.Expr{scalar.Literal(scalar.TextValue("ab"))}, double)
	fmt.Println(scalar.Eval(e, nil))
	// Output: abab <nil>
}
