package stats

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// relatedColumn says how many values a column has for each value of another.
type relatedColumn struct {
	other  *Column
	values float64
}

const (
	// maxRelated is the most columns of a table that are compared with each other.
	maxRelated = 64
	// maxTwins is the most pairs of rows on which two columns are compared, and minTwins the fewest that prove
	// anything.
	maxTwins = 1000
	minTwins = 20
)

// relate finds the columns that go together, as a city and its state, or a receipt and its customer: rows that agree on
// the one agree on the other far more often than by chance.
func (t *Table) relate(table *catalog.Table, pool [][]scalar.Value, random *rand.Rand) {
	pool = slices.Clone(pool)
	random.Shuffle(len(pool), func(i, k int) { pool[i], pool[k] = pool[k], pool[i] })
	declared := table.Columns[:min(len(table.Columns), maxRelated)]
	for a := range declared {
		by, twins := t.Columns[declared[a].Name], twinsOn(pool, a)
		for b := range declared {
			c, compared, agreed := t.Columns[declared[b].Name], 0.0, 0.0
			for _, pair := range twins {
				if x, y := pair[0][b], pair[1][b]; !x.IsNull() && !y.IsNull() {
					compared++
					if x == y {
						agreed++
					}
				}
			}
			rate, chance := agreed/compared, c.agreement()
			if a != b && agreed >= minTwins && (rate > 2*chance || rate > 0.98 && chance < 0.8) {
				c.related = append(c.related, relatedColumn{by, max(1, min(c.Distinct*chance/rate, 1/(rate*rate)))})
			}
		}
	}
}

// twinsOn returns pairs of rows that have the same value in a column.
func twinsOn(rows [][]scalar.Value, ordinal int) (twins [][2][]scalar.Value) {
	last := map[scalar.Value]int{}
	for i, row := range rows {
		if before, ok := last[row[ordinal]]; ok && !row[ordinal].IsNull() {
			twins = append(twins, [2][]scalar.Value{rows[before], row})
			if len(twins) == maxTwins {
				break
			}
		}
		last[row[ordinal]] = i
	}
	return twins
}

// agreement returns the chance that two rows without a NULL have the same value.
func (c *Column) agreement() float64 {
	rest, values := c.rest(c.Distinct)
	sum := rest * rest / max(1, values)
	for _, f := range c.Frequent {
		sum += f.Fraction * f.Fraction
	}
	return sum / ((1 - c.NullFraction) * (1 - c.NullFraction))
}

// valuesPer returns how many values c has for each of another column's, if that is known to be few. Either may be nil.
func (c *Column) valuesPer(other *Column) float64 {
	if c != nil {
		for _, r := range c.related {
			if r.other == other {
				return r.values
			}
		}
	}
	return maxRows
}

// markOrdered finds the columns that rise with a key of one column, which is among them if there are any.
func (t *Table) markOrdered(table *catalog.Table) {
	at := slices.IndexFunc(table.Keys, func(k catalog.Key) bool { return len(k.Columns) == 1 })
	if at < 0 {
		return
	}
	key, words := t.Columns[table.Columns[table.Keys[at].Columns[0]].Name], len(t.sample.weights)
	byKey := make([]int, len(key.sampled.values)+1)
	for row := range t.sample.rows {
		byKey[key.sampled.rank(row, words)] = row
	}
	for _, c := range t.Columns {
		var rises, falls int
		for i := 1; i < len(key.sampled.values); i++ {
			switch cmp.Compare(c.sampled.rank(byKey[i-1], words), c.sampled.rank(byKey[i], words)) {
			case -1:
				rises++
			case 1:
				falls++
			}
		}
		if c != key && rises > 1 && falls <= rises/50 {
			c.ordered, key.ordered = true, true
		}
	}
}
