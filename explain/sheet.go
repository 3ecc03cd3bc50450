package explain

import (
	"cmp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/weir/weir/internal/printable"
)

const (
	defaultWidth = 120
	// minText is the room that text keeps, however deep it is indented.
	minText = 40
	// maxText is where a label is cut short, such as one with an IN list of thousands.
	maxText = 1000
	// maxGuides is how many levels of a tree are drawn; a line below them starts with the number left out.
	maxGuides = 64
)

// sheet lays out lines of wrapped text to the right of aligned figures.
type sheet struct {
	lines  []sheetLine
	widths []int
}

type sheetLine struct {
	figures []string
	// first stands before the text, and rest before each line that it wraps to.
	first, rest, text string
}

// heading names the columns, if there are any.
func (s *sheet) heading(figures []string, text string) {
	if len(figures) > 0 {
		s.add(figures, "", "", text)
	}
}

func (s *sheet) add(figures []string, first, rest, text string) {
	for i, figure := range figures {
		if i == len(s.widths) {
			s.widths = append(s.widths, 0)
		}
		s.widths[i] = max(s.widths[i], len(figure))
	}
	s.lines = append(s.lines, sheetLine{figures, first, rest, printable.Line(text, maxText)})
}

// extend adds to the last line, even if its text was cut short.
func (s *sheet) extend(text string) { s.lines[len(s.lines)-1].text += text }

func (s *sheet) render(width int) string {
	var out strings.Builder
	for _, line := range s.lines {
		lead := s.margin(line.figures) + line.first
		for text := line.text; text != ""; lead = s.margin(nil) + line.rest {
			var head string
			head, text = wrap(text, max(cmp.Or(width, defaultWidth)-utf8.RuneCountInString(lead), minText))
			out.WriteString(lead + head + "\n")
		}
	}
	return out.String()
}

func (s *sheet) margin(figures []string) string {
	var out strings.Builder
	for i, width := range s.widths {
		figure := ""
		if i < len(figures) {
			figure = figures[i]
		}
		out.WriteString(strings.Repeat(" ", width-len(figure)) + figure + "  ")
	}
	return out.String()
}

// wrap splits off at most width characters, at a space if there is one.
func wrap(text string, width int) (head, tail string) {
	runes := []rune(text)
	if len(runes) <= width {
		return text, ""
	}
	cut := strings.LastIndexByte(string(runes[:width+1]), ' ')
	if cut <= 0 {
		cut = len(string(runes[:width]))
	}
	return strings.TrimRight(text[:cut], " "), strings.TrimLeft(text[cut:], " ")
}

// drawTree visits a tree, parents first, with the guides for each node's first line and for those that it wraps to.
func drawTree[T any](root T, inputs func(T) []T, visit func(node T, first, rest string)) {
	var guides []string
	var draw func(node T, branch string)
	draw = func(node T, branch string) {
		below, stem := inputs(node), "    "
		if len(below) > 0 {
			stem = "│   "
		}
		shown, prefix := guides, ""
		if hidden := len(guides) - maxGuides; hidden > 0 {
			shown, prefix = guides[hidden:], "+"+strconv.Itoa(hidden)+" "
		}
		visit(node, prefix+strings.Join(shown[:max(len(shown)-1, 0)], "")+branch, prefix+strings.Join(shown, "")+stem)
		for i, input := range below {
			guide, branch := "│  ", "├─ "
			if i == len(below)-1 {
				guide, branch = "   ", "└─ "
			}
			guides = append(guides, guide)
			draw(input, branch)
			guides = guides[:len(guides)-1]
		}
	}
	draw(root, "")
}

func joinWords(a, b string) string { return strings.TrimSpace(a + " " + b) }
