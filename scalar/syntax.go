package scalar

import (
	"strconv"
	"strings"
)

// Write fills in the Syntax of f for a call with n arguments. Arg returns the i-th as SQL, and must put it in
// parentheses if it is an operand and is not one word or call.
func (f *Func) Write(n int, arg func(i int, isOperand bool) string) string {
	var text strings.Builder
	for rest := f.Syntax; ; {
		before, after, found := strings.Cut(rest, "$")
		text.WriteString(before)
		if !found {
			return text.String()
		}
		rest = strings.TrimLeft(after, "0123456789")
		number, err := strconv.Atoi(after[:len(after)-len(rest)])
		switch {
		case err == nil && number >= 1 && number <= n:
			text.WriteString(arg(number-1, !isWholeArgument(before, rest)))
		case strings.HasPrefix(after, "*"):
			for i := range n {
				if i > 0 {
					text.WriteString(", ")
				}
				text.WriteString(arg(i, false))
			}
			rest = after[1:]
		default:
			text.WriteString("$")
			rest = strings.TrimPrefix(after, "$")
		}
	}
}

// isWholeArgument reports whether what stands between two texts is set off by them.
func isWholeArgument(before, after string) bool {
	opens := strings.HasSuffix(before, "(") || strings.HasSuffix(before, "[") || strings.HasSuffix(before, ", ")
	return opens && (strings.HasPrefix(after, " AS ") || strings.IndexAny(after, ")],") == 0)
}

// InSyntax returns SQL as it must stand in a Syntax.
func InSyntax(sql string) string { return strings.ReplaceAll(sql, "$", "$$") }

// Opening returns the SQL before the arguments, for a function whose Syntax is a name with a list of them.
func (f *Func) Opening() string {
	quoted := false
	end := strings.IndexFunc(f.Syntax, func(r rune) bool {
		quoted = quoted != (r == '"')
		return r == '(' && !quoted
	})
	return strings.ReplaceAll(f.Syntax[:end+1], "$$", "$")
}
