package crosscheck

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/scalar"
)

func pairs(numbers ...int64) (rows []row) {
	for i := 0; i < len(numbers); i += 2 {
		rows = append(rows, row{scalar.IntValue(numbers[i]), scalar.IntValue(numbers[i+1])})
	}
	return rows
}

func TestOpenLimitAdmitsOnlyLegalRows(t *testing.T) {
	// ORDER BY 1 LIMIT 3, where three rows tie for the last two places.
	answer := Answer{
		rows: pairs(1, 0, 2, 1, 2, 2), legal: pairs(1, 0, 2, 1, 2, 2, 2, 3, 3, 4), decided: []int{0}, sorted: []int{0},
	}
	assert.NoError(t, answer.Admits(pairs(1, 0, 2, 3, 2, 1)))
	assert.ErrorContains(t, answer.Admits(pairs(1, 0, 2, 3)), "2 rows where 3")
	assert.ErrorContains(t, answer.Admits(pairs(1, 0, 2, 3, 2, 9)), "[2 9] is wrong")
	assert.ErrorContains(t, answer.Admits(pairs(1, 0, 2, 3, 2, 3)), "too often")
	assert.ErrorContains(t, answer.Admits(pairs(1, 0, 2, 3, 3, 4)), "in place of a better one")
	assert.ErrorContains(t, answer.Admits(pairs(2, 1, 1, 0, 2, 3)), "out of order")
}
