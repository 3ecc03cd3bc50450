package scalar

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// letters says how far Weir knows which characters a collation takes for letters, and how it changes their case.
type letters uint8

const (
	unknownLetters letters = iota
	// knownOnASCII says nothing of other characters.
	knownOnASCII
	// onlyASCII has no other letters.
	onlyASCII
	// simpleUnicode maps each character to one other.
	simpleUnicode
)

func (t Type) letters() letters {
	if c := t.Collation(); c != nil {
		return c.letters
	}
	return simpleUnicode
}

// dependence is what the result of a built-in takes from the collation of its arguments.
type dependence uint8

const (
	onNothing dependence = iota
	onEquality
	onOrder
	onCase
	onRegexp
)

// addDependences marks the built-ins that consult a collation.
func (l library) addDependences() {
	for d, names := range [...]string{
		onEquality: "nullif ~~ !~~ starts_with strpos position replace split_part",
		onOrder:    "greatest least min max mode percentile_disc",
		onCase:     "lower upper initcap ~~* !~~*",
		onRegexp:   "~ ~* !~ !~* regexp_like regexp_match regexp_replace substring",
	} {
		for name := range strings.FieldsSeq(names) {
			for _, f := range l[name] {
				if dependence(d) != onRegexp || f.NewEval != nil {
					f.depends = dependence(d)
				}
			}
		}
	}
}

// ComparesArguments reports whether f is a built-in whose result depends on the order of its arguments' type.
func (f *Func) ComparesArguments() bool { return f.depends == onOrder }

// EstimateEnv is an Env in which a result that is usually right will do. There a function on texts whose collation
// only the engine knows is computed as if they had none.
type EstimateEnv interface {
	Env
	Estimates()
}

// isUnsure reports whether an expression that reads no column may have another value on the engine than in Eval.
func (e *Expr) isUnsure() bool {
	t := firstText(e.args)
	switch {
	case t == Unknown:
		return false
	case e.op == OpCast:
		return e.typ.IsBpchar() && e.args[0].op == OpConst && strings.HasSuffix(e.args[0].Value().s, " ")
	case e.op.IsRange():
		return !t.KnowsOrder()
	case e.op.IsComparison(), e.op == OpNotDistinct, e.op == OpIn:
		return !t.KnowsEquality()
	case e.op == OpLike:
		return !t.EqualMeansSame()
	case e.op != OpCall:
		return false
	}
	switch e.extra.fn.depends {
	case onEquality:
		return !t.EqualMeansSame()
	case onOrder:
		return !t.KnowsOrder()
	case onRegexp:
		// Dialects differ in escapes, classes, bounds, options, and in which of several matches they prefer.
		if !isASCIIConstant(e.args[1]) || strings.ContainsAny(e.args[1].Value().s, `\[{(?|`) {
			return true
		}
		fallthrough
	case onCase:
		beyondASCII := slices.ContainsFunc(e.args, func(arg *Expr) bool { return !isASCIIConstant(arg) })
		return beyondASCII || t.letters() == unknownLetters
	}
	return false
}

func isASCIIConstant(e *Expr) bool { return e.op == OpConst && isASCII(e.Value().s) }

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

func leftToEngine(what string, t Type) error {
	return fmt.Errorf("%s under collation %s is left to the engine", what, t.Collation())
}

// checkComparison fails if only the engine can make the comparison op of two values of type t.
func checkComparison(op Op, t Type, env Env) error {
	switch {
	case t.Collation() == nil:
		return checkOpaque(t, env)
	case isEstimate(env):
	case op.IsRange() && !t.KnowsOrder():
		return leftToEngine("the order of "+t.String(), t)
	case op == OpLike && !t.EqualMeansSame():
		return leftToEngine("LIKE", t)
	case !t.KnowsEquality():
		return leftToEngine("the equality of "+t.String(), t)
	}
	return nil
}

func isEstimate(env Env) bool {
	_, ok := env.(EstimateEnv)
	return ok
}

// evalCollated computes a call of a built-in that consults the collation of t. Plain is the function without one.
func evalCollated(f *Func, t Type, plain evalFunc, args []Value, env Env) (Value, error) {
	known := t.EqualMeansSame()
	switch f.depends {
	case onOrder:
		known = t.KnowsOrder()
	case onEquality:
		known = known || f.Name == "nullif" && t.KnowsEquality()
	case onCase, onRegexp:
		ascii := !slices.ContainsFunc(args, func(v Value) bool { return !isASCII(v.s) })
		switch l := t.letters(); {
		case l == unknownLetters:
			known = false
		case ascii, l == simpleUnicode && f.depends == onCase:
		case l == onlyASCII && f.depends == onCase:
			return withoutOtherLetters(plain, args)
		default: // Go's classes hold only ASCII, but it ignores the case of any letter
			known = l == onlyASCII && isASCII(args[1].s)
		}
	}
	if !known && !isEstimate(env) {
		return Null, leftToEngine(cmp.Or(f.Infix, f.Name), t)
	}
	return plain(args)
}

// withoutOtherLetters computes f as if no character outside ASCII were a letter, by putting one of the private use
// area in the place of each.
func withoutOtherLetters(f evalFunc, args []Value) (Value, error) {
	const privateUse = 0xF0000
	var hidden []rune
	standIns := map[rune]rune{}
	hide := func(r rune) rune {
		if r < utf8.RuneSelf {
			return r
		}
		if standIns[r] == 0 {
			standIns[r], hidden = privateUse+rune(len(hidden)), append(hidden, r)
		}
		return standIns[r]
	}
	masked := Map(args, func(v Value) Value { return TextValue(strings.Map(hide, v.s)) })
	if len(hidden) > utf8.MaxRune-privateUse {
		return Null, errTooLong
	}
	v, err := f(masked)
	v.s = strings.Map(func(r rune) rune {
		if r < privateUse {
			return r
		}
		return hidden[r-privateUse]
	}, v.s)
	return v, err
}
