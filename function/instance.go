package function

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/weir/weir/scalar"
)

// choice makes the function for one call, with no polymorphic type left, and converts the arguments.
func (c *candidate) choice(call Call) (Choice, error) {
	f := &scalar.Func{
		Name: c.Name, Kind: c.Kind, Traits: c.Traits, Rows: c.Rows, Syntax: c.syntax(call),
		// A variadic function gets an array, which is not NULL when an element is.
		Strict: c.Strict && !c.spreads && c.Kind != scalar.AggregateFunc && c.Kind != scalar.WindowFunc,
	}
	if IsOperator(c.Name) {
		f.Infix = c.Name
	}
	args := make([]*scalar.Expr, len(call.Args))
	for i, arg := range call.Args {
		var err error
		args[i], err = c.convert(arg, c.wants[i])
		if err != nil {
			return Choice{}, err
		}
		f.Params = append(f.Params, args[i].Type())
	}
	if err := c.setResult(f, args); err != nil {
		return Choice{}, err
	}
	if c.builtin && c.Extension == "" && call.IsPlain() {
		compute(f)
	}
	return Choice{c.Signature, f, args, c.places}, nil
}

// convert leaves an argument as it is where PostgreSQL takes it so, since an index may be on just that call.
func (c *candidate) convert(arg *scalar.Expr, want scalar.Type) (*scalar.Expr, error) {
	have := arg.Type()
	if familyOf(want) == unrelated {
		want = cmp.Or(have, scalar.Text)
	}
	want = asValue(c.bound.concrete(want))
	switch {
	case want == scalar.Unknown:
		return nil, c.undetermined()
	case have == scalar.Unknown:
		return scalar.Cast(arg, want.Unsized())
	case nameOf(have) == nameOf(want), want == scalar.Record,
		have.Kind == scalar.KindText && want.Kind == scalar.KindText && !have.Padded:
		return arg, nil
	}
	return scalar.Cast(arg, want.Unsized())
}

// asValue returns the type that the values of t have in Weir.
func asValue(t scalar.Type) scalar.Type {
	if t == nameType {
		return scalar.Text
	}
	return t
}

func (c *candidate) undetermined() error {
	return fmt.Errorf("could not determine the polymorphic type of %s, whose arguments need casts", c.Name)
}

func (c *candidate) setResult(f *scalar.Func, args []*scalar.Expr) error {
	f.Result = asValue(c.bound.concrete(c.Result))
	outputs := slices.Clone(c.Outputs)
	for i, out := range outputs {
		outputs[i].Type = asValue(c.bound.concrete(out.Type))
		outputs[i].Name = cmp.Or(out.Name, "column"+strconv.Itoa(i+1))
	}
	switch {
	case f.Result == scalar.Unknown:
		return c.undetermined()
	case len(outputs) == 1:
		f.ResultName = c.Outputs[0].Name
	case len(outputs) > 1:
		f.Result = scalar.Record.WithFields(outputs...)
	}
	collation, err := scalar.CommonCollation(args...)
	if f.Result.Kind == scalar.KindText && f.Result.Collation() == nil {
		f.Result = f.Result.Collated(collation)
	}
	if element := f.Result.Element(); element.Kind == scalar.KindText && element.Collation() == nil {
		f.Result = scalar.ArrayOf(element.Collated(collation))
	}
	return err
}
