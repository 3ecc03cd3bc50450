package scalar

import (
	"crypto/md5"
	"encoding/hex"
	"errors"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Reaching this limit does not make a function Fallible, unless an argument sets the length.
var errTooLong = errors.New("requested length too large: a text may have 10 MiB")

func checkLength(bytes int64) error {
	if bytes > maxTextLength {
		return errTooLong
	}
	return nil
}

func (l library) addText() {
	concatenate := func(a []Value) (Value, error) { return join(a, "", Value.asText) }
	l.total("||", Text, concatenate, Text, Text)
	l.total("||", Text, concatenate, Text, AnyType)
	l.total("||", Text, concatenate, AnyType, Text)
	l.add(&Func{Name: "concat", Params: []Type{AnyType}, Variadic: true, Result: Text, NeverNull: true,
		Eval: func(a []Value) (Value, error) { return join(a, "", Value.String) }})
	l.add(&Func{
		Name: "concat_ws", Params: []Type{Text, AnyType}, Variadic: true, Result: Text, NeverNull: true,
		Eval: joinWithSeparator,
	})

	l.total("length", Int, measure(utf8.RuneCountInString), Text)
	l.alias("char_length", "length")
	l.alias("character_length", "length")
	l.total("octet_length", Int, measure(func(s string) int { return len(s) }), Text)
	l.total("bit_length", Int, measure(func(s string) int { return 8 * len(s) }), Text)
	l.total("ascii", Int, measure(firstCodePoint), Text)
	l.partial("chr", Text, monadic(character), Int)
	l.total("lower", Text, onText(strings.ToLower), Text)
	l.total("upper", Text, onText(strings.ToUpper), Text)
	l.total("initcap", Text, onText(capitalize), Text)
	l.total("reverse", Text, onText(reverse), Text)
	l.total("md5", Text, onText(digest), Text)
	l.total("starts_with", Bool, func(a []Value) (Value, error) {
		return BoolValue(strings.HasPrefix(a[0].s, a[1].s)), nil
	}, Text, Text)
	l.total("strpos", Int, dyadic(position), Text, Text)
	l.alias("position", "strpos")
	l.total("replace", Text, replace, Text, Text, Text)
	l.total("translate", Text, translate, Text, Text, Text)
	l.partial("repeat", Text, dyadic(repeat), Text, Int)
	l.addTrim("btrim", strings.Trim)
	l.addTrim("ltrim", strings.TrimLeft)
	l.addTrim("rtrim", strings.TrimRight)
	l.alias("trim", "btrim")
	l.addPad("lpad", func(text, fill string) string { return fill + text })
	l.addPad("rpad", func(text, fill string) string { return text + fill })
	l.addSlicing()
}

func (l library) addSlicing() {
	l.total("substr", Text, substring, Text, Int)
	l.partial("substr", Text, substring, Text, Int, Int).CannotFail = constantAt(2, func(v Value) bool {
		return v.n >= 0
	})
	l.alias("substring", "substr")
	l.total("left", Text, func(a []Value) (Value, error) {
		return TextValue(a[0].s[:cutPoint(a[0].s, a[1].n, a[1].n < 0)]), nil
	}, Text, Int)
	l.total("right", Text, func(a []Value) (Value, error) {
		return TextValue(a[0].s[cutPoint(a[0].s, -a[1].n, a[1].n >= 0):]), nil
	}, Text, Int)
	l.partial("overlay", Text, overlay, Text, Text, Int)
	l.partial("overlay", Text, overlay, Text, Text, Int, Int)
	l.partial("split_part", Text, splitPart, Text, Text, Int).CannotFail = constantAt(2, func(v Value) bool {
		return v.n != 0
	})
}

func (l library) addTrim(name string, trim func(s, characters string) string) {
	l.total(name, Text, onText(func(s string) string { return trim(s, " ") }), Text)
	l.total(name, Text, func(a []Value) (Value, error) { return TextValue(trim(a[0].s, a[1].s)), nil }, Text, Text)
}

func (l library) addPad(name string, attach func(text, fill string) string) {
	pad := func(a []Value) (Value, error) {
		text, fill := a[0].s[:runeOffset(a[0].s, a[1].n)], optional(a, 2, TextValue(" ")).s
		missing, fillLength := a[1].n-runeCount(text), runeCount(fill)
		if missing <= 0 || fill == "" {
			return TextValue(text), nil
		}
		whole, err := repeat(TextValue(fill), IntValue(missing/fillLength))
		return TextValue(attach(text, whole.s+fill[:runeOffset(fill, missing%fillLength)])), err
	}
	modest := constantAt(1, func(v Value) bool { return v.n <= maxTextLength/utf8.UTFMax })
	l.partial(name, Text, pad, Text, Int).CannotFail = modest
	l.partial(name, Text, pad, Text, Int, Text).CannotFail = modest
}

func optional(args []Value, i int, otherwise Value) Value {
	if i < len(args) {
		return args[i]
	}
	return otherwise
}

func onText(f func(string) string) evalFunc {
	return func(a []Value) (Value, error) { return TextValue(f(a[0].s)), nil }
}

func measure(f func(string) int) evalFunc {
	return func(a []Value) (Value, error) { return IntValue(int64(f(a[0].s))), nil }
}

func runeCount(s string) int64 { return int64(utf8.RuneCountInString(s)) }

// join skips NULLs.
func join(values []Value, separator string, spell func(Value) string) (Value, error) {
	var all joined
	for _, v := range values {
		if v.IsNull() {
			continue
		}
		if err := all.append(spell(v), separator); err != nil {
			return Null, err
		}
	}
	return TextValue(all.text.String()), nil
}

func joinWithSeparator(a []Value) (Value, error) {
	if a[0].IsNull() {
		return Null, nil
	}
	return join(a[1:], a[0].s, Value.String)
}

func firstCodePoint(s string) int {
	for _, r := range s {
		return int(r)
	}
	return 0
}

func character(code Value) (Value, error) {
	if code.n == 0 || !utf8.ValidRune(rune(code.n)) {
		return Null, errors.New("requested character not valid for encoding: " + code.String())
	}
	return TextValue(string(rune(code.n))), nil
}

func capitalize(s string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		convert := unicode.ToUpper
		if inWord {
			convert = unicode.ToLower
		}
		inWord = unicode.IsLetter(r) || unicode.IsDigit(r)
		return convert(r)
	}, s)
}

func reverse(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

func digest(s string) string {
	sum := md5.Sum([]byte(s))
	return hex.EncodeToString(sum[:])
}

func position(text, sought Value) (Value, error) {
	if before, _, found := strings.Cut(text.s, sought.s); found {
		return IntValue(runeCount(before) + 1), nil
	}
	return IntValue(0), nil
}

func replace(a []Value) (Value, error) {
	text, from, to := a[0].s, a[1].s, a[2].s
	if from == "" {
		return a[0], nil
	}
	if err := checkLength(int64(len(text)) + int64(strings.Count(text, from))*int64(len(to)-len(from))); err != nil {
		return Null, err
	}
	return TextValue(strings.ReplaceAll(text, from, to)), nil
}

func translate(a []Value) (Value, error) {
	const drop = -1
	to := []rune(a[2].s)
	table := make(map[rune]rune)
	for i, r := range slices.Backward([]rune(a[1].s)) { // the first mention wins
		table[r] = drop
		if i < len(to) {
			table[r] = to[i]
		}
	}
	return TextValue(strings.Map(func(r rune) rune {
		if mapped, ok := table[r]; ok {
			return mapped
		}
		return r
	}, a[0].s)), nil
}

func repeat(text, times Value) (Value, error) {
	if err := checkLength(int64(len(text.s)) * times.n); err != nil {
		return Null, err
	}
	return TextValue(strings.Repeat(text.s, int(max(times.n, 0)))), nil
}

// cutPoint returns the byte offset of the character at n from the start, or from the end.
func cutPoint(s string, n int64, fromEnd bool) int {
	if fromEnd {
		n += runeCount(s)
	}
	return runeOffset(s, n)
}

var errNegativeLength = errors.New("negative substring length not allowed")

func substring(a []Value) (Value, error) {
	text, skip, length := a[0].s, a[1].n-1, optional(a, 2, IntValue(math.MaxInt64/2)).n
	if length < 0 {
		return Null, errNegativeLength
	}
	text = text[runeOffset(text, skip):]
	return TextValue(text[:runeOffset(text, length+min(skip, 0))]), nil
}

func overlay(a []Value) (Value, error) {
	text, keep, length := a[0].s, a[2].n-1, optional(a, 3, IntValue(runeCount(a[1].s))).n
	if keep < 0 {
		return Null, errNegativeLength
	}
	before, after := text[:runeOffset(text, keep)], text[runeOffset(text, keep+length):]
	return join([]Value{TextValue(before), a[1], TextValue(after)}, "", Value.Text)
}

func splitPart(a []Value) (Value, error) {
	text, separator, n := a[0].s, a[1].s, a[2].n
	switch {
	case n == 0:
		return Null, errors.New("field position must not be zero")
	case separator == "" && (n == 1 || n == -1):
		return a[0], nil
	case separator == "":
		return TextValue(""), nil
	case n < 0:
		n += int64(strings.Count(text, separator)) + 2
	}
	for field := range strings.SplitSeq(text, separator) {
		n--
		if n == 0 {
			return TextValue(field), nil
		}
	}
	return TextValue(""), nil
}
