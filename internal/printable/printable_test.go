package printable

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEscape(t *testing.T) {
	assert.Equal(t, `"größe" \ 表`, Escape(`"größe" \ 表`))
	assert.Equal(t, `a\nb\x1b[2J\u202e\xff`, Escape("a\nb\x1b[2J\u202e\xff"))
}

func TestLine(t *testing.T) {
	assert.Equal(t, "äöü", Line("äöü", 3))
	assert.Equal(t, "äö…", Line("äöüß", 3))
}
