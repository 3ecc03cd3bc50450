package function

import (
	"errors"
	"fmt"
	"slices"

	"github.com/weir/weir/scalar"
)

// ErrNoOverload reports that no signature takes the arguments of a call.
var ErrNoOverload = errors.New("no overload takes these arguments")

// Choice is the overload that a call means.
type Choice struct {
	*Signature
	// Func is the overload for just these arguments, as they are written.
	Func *scalar.Func
	// Args are converted for it.
	Args []*scalar.Expr
	// Places has the position of each argument's parameter.
	Places []int
}

// candidate is a signature that takes as many arguments as a call has, and by those names.
type candidate struct {
	*Signature
	places []int
	// wants has a type for each argument.
	wants []scalar.Type
	// spreads says that a variadic parameter takes elements.
	spreads bool
	bound   bindings
}

// Resolve picks the signature that PostgreSQL would for a call. Of equal ones the first wins.
func Resolve(call Call, signatures []*Signature) (Choice, error) {
	types := make([]scalar.Type, len(call.Args))
	for i, arg := range call.Args {
		types[i] = arg.Type()
	}
	var fitting []*candidate
	for _, s := range signatures {
		if c := s.candidateFor(call); c != nil && c.takes(types) {
			fitting = withCandidate(fitting, c)
		}
	}
	if len(fitting) == 0 {
		return Choice{}, ErrNoOverload
	}
	best := narrow(fitting, types)
	if len(best) > 1 {
		return Choice{}, fmt.Errorf("%s is not unique for these arguments; they may need casts", best[0].Name)
	}
	return best[0].choice(call)
}

func (s *Signature) candidateFor(call Call) *candidate {
	last, positional := len(s.Params)-1, len(call.Args)-len(call.Names)
	spreads := s.Variadic && call.IsPlain() && len(call.Args) > last
	if !spreads && (len(call.Args) > len(s.Params) || len(call.Args) < len(s.Params)-s.Defaults) {
		return nil
	}
	c := &candidate{Signature: s, spreads: spreads}
	for i := range call.Args {
		place := min(i, last)
		if i >= positional {
			place = slices.IndexFunc(s.Params, func(p scalar.Field) bool { return p.Name == call.Names[i-positional] })
			if place < 0 || slices.Contains(c.places, place) {
				return nil
			}
		}
		want := s.Params[place].Type
		if spreads && place == last {
			want = elementOfVariadic(want)
		}
		c.places, c.wants = append(c.places, place), append(c.wants, want)
	}
	for place := range len(s.Params) - s.Defaults {
		if !slices.Contains(c.places, place) {
			return nil
		}
	}
	return c
}

func elementOfVariadic(t scalar.Type) scalar.Type {
	switch familyOf(t) {
	case sameElement:
		return scalar.Opaque("anyelement")
	case commonElement:
		return scalar.Opaque("anycompatible")
	case unrelated:
		return t
	}
	return t.Element()
}

// takes reports whether arguments of these types convert to the parameters, and binds the polymorphic ones.
func (c *candidate) takes(types []scalar.Type) bool {
	c.bound = bindings{}
	for i, t := range types {
		if want := c.wants[i]; IsPolymorphic(want) && !c.bound.bind(want, t) || !IsPolymorphic(want) && !converts(t, want) {
			return false
		}
	}
	return true
}

// withCandidate adds c, unless one with the same parameters hides it. A variadic one gives way.
func withCandidate(list []*candidate, c *candidate) []*candidate {
	i := slices.IndexFunc(list, func(other *candidate) bool { return slices.Equal(other.wants, c.wants) })
	if i < 0 {
		return append(list, c)
	}
	if list[i].spreads && !c.spreads {
		list[i] = c
	}
	return list
}

// narrow applies PostgreSQL's criteria in turn, as "Type Conversion" in its manual lists them.
func narrow(list []*candidate, types []scalar.Type) []*candidate {
	if exact := keep(list, func(c *candidate) bool { return c.isExact(types) }); len(exact) > 0 {
		return exact[:1]
	}
	isSame := func(have, want scalar.Type) bool { return have != scalar.Unknown && nameOf(have) == nameOf(want) }
	list = mostOften(list, types, isSame)
	list = mostOften(list, types, func(have, want scalar.Type) bool {
		return isSame(have, want) || infoOf(want).preferred && infoOf(want).category == infoOf(have).category
	})
	if len(list) > 1 {
		list = byLiterals(list, types)
	}
	if len(list) > 1 {
		list = byOtherArguments(list, types)
	}
	return list
}

// isExact takes a literal operand for one of the other's type.
func (c *candidate) isExact(types []scalar.Type) bool {
	for i, t := range types {
		if t == scalar.Unknown && IsOperator(c.Name) {
			t = types[len(types)-1-i]
		}
		if nameOf(t) != nameOf(c.wants[i]) {
			return false
		}
	}
	return true
}

func keep(list []*candidate, test func(*candidate) bool) []*candidate {
	return slices.DeleteFunc(slices.Clone(list), func(c *candidate) bool { return !test(c) })
}

// mostOften keeps the candidates that pass a test for the most arguments.
func mostOften(list []*candidate, types []scalar.Type, test func(have, want scalar.Type) bool) []*candidate {
	count := func(c *candidate) (n int) {
		for i, t := range types {
			if test(t, c.wants[i]) {
				n++
			}
		}
		return n
	}
	most := count(slices.MaxFunc(list, func(a, b *candidate) int { return count(a) - count(b) }))
	return keep(list, func(c *candidate) bool { return count(c) == most })
}

// byLiterals reads each literal as a string if any candidate does, and else in the category that all agree on.
// Within a category, the preferred type wins.
func byLiterals(list []*candidate, types []scalar.Type) []*candidate {
	kept := list
	for i, t := range types {
		if t != scalar.Unknown {
			continue
		}
		isOf := func(category byte) func(*candidate) bool {
			return func(c *candidate) bool { return infoOf(c.wants[i]).category == category }
		}
		suits := isOf(stringCategory)
		if !slices.ContainsFunc(list, suits) {
			suits = isOf(infoOf(list[0].wants[i]).category)
			if len(keep(list, suits)) < len(list) {
				return list
			}
		}
		kept = keep(kept, suits)
		isPreferred := func(c *candidate) bool { return suits(c) && infoOf(c.wants[i]).preferred }
		if slices.ContainsFunc(list, isPreferred) {
			kept = keep(kept, isPreferred)
		}
	}
	if len(kept) == 0 {
		return list
	}
	return kept
}

// byOtherArguments takes the literals for values of the type that all the other arguments have.
func byOtherArguments(list []*candidate, types []scalar.Type) []*candidate {
	known := slices.DeleteFunc(slices.Clone(types), func(t scalar.Type) bool { return t == scalar.Unknown })
	known = slices.CompactFunc(known, func(a, b scalar.Type) bool { return nameOf(a) == nameOf(b) })
	if len(known) != 1 {
		return list
	}
	assumed := slices.Repeat(known, len(types))
	kept := keep(list, func(c *candidate) bool {
		trial := *c
		return trial.takes(assumed)
	})
	if len(kept) != 1 {
		return list
	}
	return kept
}
