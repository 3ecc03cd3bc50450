package suggest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/internal/suggest"
)

func TestNearest(t *testing.T) {
	names := []string{"orders", "order_id", "lineitem", "Name", "x"}
	for typed, want := range map[string]string{
		"order": "orders", "oredrs": "orders", "line_items": "lineitem", "name": "Name", "customer": "", "y": "", "": "",
	} {
		assert.Equal(t, want, suggest.Nearest(typed, names), typed)
	}
}
