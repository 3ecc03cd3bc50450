package scalar

import (
	"strings"
	"unicode"
)

// Tokens returns the runs of letters and digits in a text, in lower case: what an inverted index holds of it.
func Tokens(text string) []string {
	tokens := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, token := range tokens {
		tokens[i] = strings.ToLower(token)
	}
	return tokens
}
