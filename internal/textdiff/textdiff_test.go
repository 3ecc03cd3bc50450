package textdiff

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLines(t *testing.T) {
	before, after := strings.Fields("a b c d e f g h"), strings.Fields("a b X d e f g h i")
	assert.Equal(t, []string{"  ...", "  b", "- c", "+ X", "  d", "  ...", "  h", "+ i"}, Lines(before, after, 1))
	assert.Equal(t, []string{"+ a"}, Lines(nil, []string{"a"}, 1))
	assert.Equal(t, []string{"- a", "  a"}, Lines([]string{"a", "a"}, []string{"a"}, 1))
}

func TestOutline(t *testing.T) {
	assert.Equal(t, []string{"- Filter", "  Join", "    Scan"},
		Outline([]string{"Filter", "  Join", "    Scan"}, []string{"Join", "  Scan"}, 2))
}
