package appgen

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/frontend"
)

func TestEveryFormFitsSomeSchema(t *testing.T) {
	r := random{rand.New(rand.NewPCG(1, 2))}
	written := map[string]bool{}
	for number := range blueprints {
		s := NewSchema(1, number, 1)
		var ddl string
		for _, table := range s.Tables {
			table.partitioned = false
			ddl += table.Create() + table.Constrain()
		}
		tables, err := frontend.Schema(ddl)
		require.NoError(t, err)
		for _, kind := range kinds {
			fits := false
			for _, form := range kind.forms {
				if q, ok := s.write(r, form); ok {
					_, err := frontend.Bind(tables, q.SQL)
					assert.NoError(t, err, q.SQL)
					fits, written[form] = true, true
				}
			}
			assert.True(t, fits, "blueprint %d has no query of the kind %q", number, kind.name)
		}
	}
	for _, kind := range kinds {
		for _, form := range kind.forms {
			assert.True(t, written[form], form)
		}
	}
}

func TestTheSeedDecidesEverything(t *testing.T) {
	sample := func(seed uint64) []string {
		s := NewSchema(seed, 0, 1)
		last := s.Tables[len(s.Tables)-2]
		return []string{last.Create() + last.Constrain(), last.Row(7), s.Query(seed, 3).SQL}
	}
	first, again, other := sample(1), sample(1), sample(2)
	assert.Equal(t, first, again)
	for i := range first {
		assert.NotEqual(t, first[i], other[i])
	}
}
