package sqlgen

import "strings"

// Lines are broken by marks, and indented once at the end. Indenting as subqueries nest would take quadratic time,
// and would change a literal that spans lines.
const (
	mark    = "\x00"
	newline = mark + "="
	indent  = mark + ">"
	outdent = mark + "<"

	maxIndent = 12
)

// enclose puts a query in parentheses, on lines of its own.
func enclose(query string) string { return "(" + indent + query + outdent + ")" }

func layOut(text string) string {
	var b strings.Builder
	depth := 0
	for {
		line, rest, more := strings.Cut(text, mark)
		if b.WriteString(line); !more {
			return b.String()
		}
		switch mark + rest[:1] {
		case indent:
			depth++
		case outdent:
			depth--
		}
		b.WriteString("\n" + strings.Repeat("  ", min(depth, maxIndent)))
		text = rest[1:]
	}
}
