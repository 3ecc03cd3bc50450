// Package printable makes users' text safe to show on a terminal.
package printable

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Width returns how many cells of a terminal an escaped text takes. It ignores the locale, so that output is the same
// everywhere.
func Width(text string) int {
	return (&runewidth.Condition{StrictEmojiNeutral: true}).StringWidth(text)
}

// Escape writes control characters, direction marks and invalid bytes as Go would in a string, and leaves all else.
func Escape(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if char := text[:size]; strconv.IsGraphic(r) && utf8.ValidString(char) {
			out.WriteString(char)
		} else {
			out.WriteString(strings.Trim(strconv.Quote(char), `"`))
		}
		text = text[size:]
	}
	return out.String()
}

// Line escapes text and cuts it to at most limit characters, the last of them an ellipsis.
func Line(text string, limit int) string {
	text = Escape(text)
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}
