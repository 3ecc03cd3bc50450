package scalar

import (
	"errors"
	"strings"
	"unicode/utf8"
)

var errTrailingEscape = errors.New("LIKE pattern must not end with escape character")

func endsInEscape(pattern string) bool {
	return (len(pattern)-len(strings.TrimRight(pattern, `\`)))%2 == 1
}

func like(text, pattern string) (Value, error) {
	if endsInEscape(pattern) {
		return Null, errTrailingEscape
	}
	return BoolValue(matchLike(text, pattern)), nil
}

// matchLike backtracks to the last % alone, since whatever an earlier one could take, that one can too.
func matchLike(text, pattern string) bool {
	t, p, retryText, retryPattern := 0, 0, 0, -1
	for {
		switch {
		case p < len(pattern) && pattern[p] == '%':
			p++
			if p == len(pattern) {
				return true
			}
			retryText, retryPattern = t, p
		case t == len(text):
			return p == len(pattern)
		case p < len(pattern) && pattern[p] == '_':
			t, p = t+runeSize(text[t:]), p+1
		case p < len(pattern) && pattern[p] == '\\' && pattern[p+1] == text[t]:
			t, p = t+1, p+2
		case p < len(pattern) && pattern[p] != '\\' && pattern[p] == text[t]:
			t, p = t+1, p+1
		case retryPattern < 0:
			return false
		default:
			retryText += runeSize(text[retryText:])
			if next := pattern[retryPattern]; next != '_' && next != '\\' {
				skip := strings.IndexByte(text[retryText:], next)
				if skip < 0 {
					return false
				}
				retryText += skip
			}
			t, p = retryText, retryPattern
		}
	}
}

func runeSize(s string) int {
	_, size := utf8.DecodeRuneInString(s)
	return size
}

// LikePrefix returns the text with which every match of a LIKE pattern starts, and the rest of the pattern.
func LikePrefix(pattern string) (prefix, rest string) {
	var b strings.Builder
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '%', c == '_', c == '\\' && i+1 == len(pattern):
			return b.String(), pattern[i:]
		case c == '\\':
			i++
		}
		b.WriteByte(pattern[i])
	}
	return b.String(), ""
}
