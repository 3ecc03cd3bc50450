package appgen

import "strings"

// The indexes that a column may get, with @ for its name. An empty one is an index that nobody made.
var (
	onReference = []string{
		"", "", "(@)", "(@)", "(@)", "(@)", "(@, created_at)", "(@, created_at)", "(@, created_at DESC, id DESC)",
		"(@, created_at DESC)", "(@, id)", "(@, status)", "(@, status, created_at)", "(@, amount)",
		"(@) INCLUDE (amount, status)", "USING hash (@)",
	}
	// A reference may get one of these besides.
	alsoOnReference = []string{
		"(@, created_at DESC) WHERE deleted_at IS NULL", "(@) WHERE status = 'active'", "(@, amount DESC, id)",
		"(@, updated_at DESC NULLS LAST)", "(@) WHERE @ IS NOT NULL", "(@, name)",
	}
	onColumn = map[string][]string{
		"name":  {"", "(@)", "(@)", "(lower(@))", "(@ text_pattern_ops)"},
		"email": {"", "(lower(@))"},
		"status": {
			"", "", "(@)", "(@, created_at)", "(created_at) WHERE @ = 'pending'", "(amount, id) WHERE @ = 'failed'",
			"(id) WHERE @ <> 'done'",
		},
		"amount":     {"", "", "", "(@)", "(@ DESC, id)", "(@, id)"},
		"created_at": {"", "(@)", "(@)", "(@ DESC)", "(@, id)", "(@, id)", "(@) INCLUDE (amount)"},
		"updated_at": {"", "(@)", "(@ DESC NULLS LAST, id DESC)"},
		"deleted_at": {"", "", "(@) WHERE @ IS NOT NULL"},
		"flagged":    {"", "", "(created_at) WHERE @"},
	}
)

func (t *Table) addIndexes(r random) {
	t.columns[0].indexed = true // by the primary key
	if t.link {
		t.addIndex(t.columns[1], pick(r, "", "(@)", "(@)", "(@)", "(@, "+t.columns[0].name+")"))
		return
	}
	for _, c := range t.columns {
		switch {
		case c.target != nil:
			t.addIndex(c, pick(r, onReference...))
			if r.chance(0.3) {
				t.addIndex(c, pick(r, alsoOnReference...))
			}
		case onColumn[c.name] != nil && t.Rows > tiny.most:
			t.addIndex(c, pick(r, onColumn[c.name]...))
		}
	}
}

// addIndex passes over an index that is empty, or that needs a column which the table lacks.
func (t *Table) addIndex(c *column, definition string) {
	for _, optional := range []string{"updated_at", "deleted_at"} {
		if strings.Contains(definition, optional) && t.column(optional) == nil {
			return
		}
	}
	if definition == "" {
		return
	}
	t.indexes = append(t.indexes, strings.ReplaceAll(definition, "@", c.name))
	if !strings.Contains(definition, "WHERE") {
		c.indexed = true
	}
}
