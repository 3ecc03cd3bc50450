package scalar

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"unicode/utf8"
)

const maxRegexpLength = 10_000

func (l library) addPatterns() {
	l.addLike("~~", "~~", func(s string) string { return s })
	l.addLike("~~*", "ILIKE", strings.ToLower)
	l.partial("like_escape", Text, dyadic(likeEscape), Text, Text)
	l.partial("similar_to_escape", Text, similarToRegexp, Text)
	l.partial("similar_to_escape", Text, similarToRegexp, Text, Text)

	l.addRegexp("~", Bool, "", matches(true), Text, Text)
	l.addRegexp("~*", Bool, "i", matches(true), Text, Text)
	l.addRegexp("!~", Bool, "", matches(false), Text, Text)
	l.addRegexp("!~*", Bool, "i", matches(false), Text, Text)
	l.addRegexp("regexp_like", Bool, "", matches(true), Text, Text)
	l.addRegexp("regexp_like", Bool, flagsLast, matches(true), Text, Text, Text)
	l.addRegexp("regexp_replace", Text, "", replaceMatches, Text, Text, Text)
	l.addRegexp("regexp_replace", Text, flagsLast, replaceMatches, Text, Text, Text, Text)
	l.addRegexp("substring", Text, "", firstMatch, Text, Text).NeverNull = false
	l.addRegexp("regexp_match", ArrayOf(Text), "", matchedGroups, Text, Text).NeverNull = false
	l.addRegexp("regexp_match", ArrayOf(Text), flagsLast, matchedGroups, Text, Text, Text).NeverNull = false
}

// addLike adds an operator and its negation.
func (l library) addLike(name, infix string, fold func(string) string) {
	match := func(want bool) evalFunc {
		return func(a []Value) (Value, error) {
			found, err := like(fold(a[0].s), fold(a[1].s))
			return BoolValue(found.Bool() == want), err
		}
	}
	plain := l.partial(name, Bool, match(true), Text, Text)
	negated := l.partial("!"+name, Bool, match(false), Text, Text)
	if infix != name {
		plain.Infix, negated.Infix = infix, "NOT "+infix
	}
	plain.CannotFail = constantAt(1, func(v Value) bool { return !endsInEscape(v.s) })
	negated.CannotFail = plain.CannotFail
}

// escapeOf returns the character of an ESCAPE clause, or -1 for none.
func escapeOf(v Value) (rune, error) {
	if v.s == "" {
		return -1, nil
	}
	escape, size := utf8.DecodeRuneInString(v.s)
	if size != len(v.s) {
		return 0, errors.New("invalid escape string: it must be empty or one character")
	}
	return escape, nil
}

// likeEscape rewrites a pattern so that its escape is the backslash.
func likeEscape(pattern, clause Value) (Value, error) {
	escape, err := escapeOf(clause)
	var b strings.Builder
	escaped := false
	for _, r := range pattern.s {
		switch {
		case escaped:
			escaped = false
		case r == escape:
			r, escaped = '\\', true
		case r == '\\':
			b.WriteRune(r)
		}
		b.WriteRune(r)
	}
	return TextValue(b.String()), errors.Join(err, checkLength(int64(b.Len())))
}

// similarToRegexp turns the pattern of SIMILAR TO into a regular expression.
func similarToRegexp(a []Value) (Value, error) {
	escape, err := escapeOf(optional(a, 1, TextValue(`\`)))
	b := []byte("^(?:")
	escaped, inClass := false, false
	for _, r := range a[0].s {
		switch {
		case escaped:
			b, escaped = utf8.AppendRune(append(b, '\\'), r), false
		case r == escape:
			escaped = true
		case r == '\\', !inClass && strings.ContainsRune(".^$", r):
			b = append(b, '\\', byte(r))
		case inClass || r == '[':
			b, inClass = utf8.AppendRune(b, r), r != ']'
		case r == '%':
			b = append(b, ".*"...)
		case r == '_':
			b = append(b, '.')
		case r == '(':
			b = append(b, "(?:"...)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return TextValue(string(b) + ")$"), errors.Join(err, checkLength(int64(len(b))))
}

// compiled is a regular expression with the text and flags that it was made from.
type compiled struct {
	*regexp.Regexp
	source, flags string
}

// flagsLast says that a function takes its flags as its last argument.
const flagsLast = "last"

// addRegexp adds a function whose second argument is a regular expression. Each call remembers the last
// that it compiled.
func (l library) addRegexp(
	name string, result Type, flags string, use func(*compiled, []Value) (Value, error), params ...Type,
) *Func {
	NewEval := func() evalFunc {
		var last atomic.Pointer[compiled]
		return func(a []Value) (_ Value, err error) {
			re, flags := last.Load(), flags
			if flags == flagsLast {
				flags = a[len(a)-1].s
			}
			if re == nil || re.source != a[1].s || re.flags != flags {
				if re, err = compileRegexp(a[1].s, flags); err != nil {
					return Null, err
				}
				last.Store(re)
			}
			return use(re, a)
		}
	}
	f := l.partial(name, result, func(a []Value) (Value, error) { return NewEval()(a) }, params...)
	f.NewEval = NewEval
	return f
}

// compileRegexp has Go read a pattern as PostgreSQL does. What Go lacks, such as back references, is an error.
func compileRegexp(source, flags string) (*compiled, error) {
	if strings.Trim(flags, "gics") != "" {
		return nil, fmt.Errorf("regular expression flags %.20q are not supported: g, i, c and s are", flags)
	}
	if len(source) > maxRegexpLength {
		return nil, fmt.Errorf("a regular expression may have %d bytes", maxRegexpLength)
	}
	mode := "(?s)"
	if strings.LastIndexByte(flags, 'i') > strings.LastIndexByte(flags, 'c') {
		mode = "(?si)"
	}
	escapes := strings.NewReplacer(`\\`, `\\`, `\y`, `\b`, `\Y`, `\B`, `\b`, `\x08`, `\B`, `\\`, `\Z`, `\z`)
	re, err := regexp.Compile(mode + escapes.Replace(source))
	if err != nil {
		return nil, fmt.Errorf("invalid regular expression: %w", err)
	}
	if !strings.Contains(source, "*?") && !strings.Contains(source, "+?") && !strings.Contains(source, "??") &&
		!strings.Contains(source, "}?") {
		re.Longest()
	}
	return &compiled{re, source, flags}, nil
}

func matches(want bool) func(*compiled, []Value) (Value, error) {
	return func(re *compiled, a []Value) (Value, error) { return BoolValue(re.MatchString(a[0].s) == want), nil }
}

// firstMatch returns what the first group matched, or with no group the whole pattern.
func firstMatch(re *compiled, a []Value) (Value, error) {
	spans, group := re.FindStringSubmatchIndex(a[0].s), min(re.NumSubexp(), 1)
	if spans == nil || spans[2*group] < 0 {
		return Null, nil
	}
	return TextValue(a[0].s[spans[2*group]:spans[2*group+1]]), nil
}

// matchedGroups returns an array of what each group matched, or with no group the whole pattern.
func matchedGroups(re *compiled, a []Value) (Value, error) {
	spans := re.FindStringSubmatchIndex(a[0].s)
	if spans == nil {
		return Null, nil
	}
	groups := make([]Value, re.NumSubexp()+1)
	for i := range groups {
		if spans[2*i] >= 0 {
			groups[i] = TextValue(a[0].s[spans[2*i]:spans[2*i+1]])
		}
	}
	return List(groups[min(re.NumSubexp(), 1):]...).Value()
}

func replaceMatches(re *compiled, a []Value) (Value, error) {
	text, count := a[0].s, 1
	if strings.Contains(re.flags, "g") {
		count = maxTextLength / (64 + 16*re.NumSubexp()) // what a match takes in memory
	}
	all := re.FindAllStringSubmatchIndex(text, count)
	if count > 1 && len(all) == count {
		return Null, errors.New("regexp_replace has too many matches")
	}
	var out []byte
	done := 0
	for _, spans := range all {
		out, done = expand(append(out, text[done:spans[0]]...), a[2].s, text, spans), spans[1]
		if err := checkLength(int64(len(out))); err != nil {
			return Null, err
		}
	}
	return TextValue(string(out) + text[done:]), nil
}

// expand appends a replacement, in which \1 to \9 are groups and \& is the whole match. It stops past the longest text.
func expand(out []byte, template, text string, spans []int) []byte {
	for i := 0; i < len(template) && len(out) <= maxTextLength; i++ {
		c := template[i]
		if c != '\\' || i+1 == len(template) {
			out = append(out, c)
			continue
		}
		i++
		switch group := strings.IndexByte("&123456789", template[i]); {
		case template[i] == '\\':
			out = append(out, c)
		case group < 0:
			out = append(out, c, template[i])
		case 2*group < len(spans) && spans[2*group] >= 0:
			out = append(out, text[spans[2*group]:spans[2*group+1]]...)
		}
	}
	return out
}
