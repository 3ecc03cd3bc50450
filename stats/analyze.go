package stats

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Reader gives Analyze the counts and rows that it needs of an engine's data. Its answers must be the same on every
// call.
type Reader interface {
	// Count returns the number of rows.
	Count(ctx context.Context, table *catalog.Table) (float64, error)
	// Sample returns each row with the given chance, with all its columns.
	Sample(ctx context.Context, table *catalog.Table, chance float64, seed uint64) ([][]scalar.Value, error)
	// Texts yields the whole value of one text column, NULL too, for each row with the given chance.
	Texts(
		ctx context.Context, table *catalog.Table, ordinal int, chance float64, seed uint64,
	) iter.Seq2[scalar.Value, error]
	// Profile describes each column. It may count just one in thinning[i] of the distinct values of column i, and scale
	// that up; where thinning is zero it need not count them.
	Profile(ctx context.Context, table *catalog.Table, thinning []int) ([]ColumnProfile, error)
	// Degrees sums up how many rows each value of a key has.
	Degrees(ctx context.Context, key KeyColumns) (Degrees, error)
	// Heaviest returns up to limit values of a key that several tables have, those with the most rows first.
	Heaviest(ctx context.Context, keys []KeyColumns, limit int) ([]KeyValue, error)
}

// ColumnProfile is what a pass over all rows tells of a column.
type ColumnProfile struct {
	Nulls, Distinct float64
	Least, Greatest scalar.Value
}

// KeyColumns are the columns of one table that hold a join key. Rows with a NULL there are left out of all counts.
type KeyColumns struct {
	Table    *catalog.Table
	Ordinals []int
	// Trend is the ordinal of a number, date or timestamp that is averaged for each value, or -1. One table at most has
	// one.
	Trend int
}

// Degrees sums, over the values of a key, one, the number of rows, and its square.
type Degrees struct {
	Values, Rows, Squares float64
}

// KeyValue is one value of a join key, with its number of rows in each table.
type KeyValue struct {
	Value []scalar.Value
	Rows  []float64
	// Trend is the mean of the trend column in any unit, or NaN.
	Trend float64
}

// Options are the settings of Analyze. The zero value is ready to use.
type Options struct {
	// Seed decides which rows are sampled.
	Seed uint64
	// Progress, unless nil, is told before each step how many are done, and once more at the end.
	Progress func(done, total int, step string)
}

// These bound the memory of Analyze, whatever the size of the data.
const (
	// maxPoolCells is the most values that are read of one table. One that has more is sampled, to about
	// sampledPoolRows.
	maxPoolCells    = 3 << 20
	sampledPoolRows = 40000
	// maxListedKeys is the most values of one join key that are put in bins one by one.
	maxListedKeys = 1 << 17
)

// Analyze collects the statistics of some tables, and of the joins between them.
func Analyze(ctx context.Context, reader Reader, tables []*catalog.Table, options Options) (*Set, error) {
	shared := sharedKeys(tables)
	a := analysis{
		reader:  reader,
		options: options,
		steps:   len(shared) + len(tables),
		keys:    map[*catalog.Table][]analyzedKey{},
	}
	for _, members := range shared {
		first := members[0]
		a.begin("joins on " + first.Table.Name + "." + first.Table.Columns[first.Ordinals[0]].Name)
		if err := a.analyzeKey(ctx, members); err != nil {
			return nil, fmt.Errorf("analyzing the keys of %q: %w", first.Table.FullName(), err)
		}
	}
	set := &Set{}
	for _, table := range tables {
		a.begin(table.FullName().String())
		t, err := a.analyzeTable(ctx, table)
		if err != nil {
			return nil, fmt.Errorf("analyzing %q: %w", table.FullName(), err)
		}
		set.Put(table.FullName(), t)
	}
	a.begin("")
	return set, nil
}

// Steps returns the total that Analyze reports to Options.Progress.
func Steps(tables []*catalog.Table) int { return len(sharedKeys(tables)) + len(tables) }

type analysis struct {
	reader      Reader
	options     Options
	done, steps int
	keys        map[*catalog.Table][]analyzedKey
}

// analyzedKey is a join key of a table whose sample is yet to be drawn.
type analyzedKey struct {
	*joinKey
	ordinals []int
	// filled counts the rows without a NULL.
	filled float64
	// bins is shared by the keys of one domain, and pull says how much a row in each bin matters to joins with the
	// others.
	bins map[scalar.Hash]uint8
	pull []float64
}

func (a *analysis) begin(step string) {
	if a.options.Progress != nil {
		a.options.Progress(a.done, a.steps, step)
	}
	a.done++
}

// evenSkew is how many times larger than with evenly spread keys a table's join with itself may be, without bins.
const evenSkew = 2

// skewed reports whether bins would pay for a table, where the one with the most values has the given number. Among far
// more values than can be listed, bins show heavy ones, but not which of the others a table lacks.
func (d Degrees) skewed(widest float64) bool {
	if widest > 8*maxListedKeys {
		widest = d.Values
	}
	return d.Squares*widest > evenSkew*d.Rows*d.Rows
}

func (a *analysis) analyzeKey(ctx context.Context, members []KeyColumns) error {
	keys, degrees, widest := make([]analyzedKey, len(members)), make([]Degrees, len(members)), 0.0
	for i, m := range members {
		d, err := a.reader.Degrees(ctx, m)
		if err != nil {
			return err
		}
		keys[i] = analyzedKey{joinKey: &joinKey{distinct: d.Values}, ordinals: m.Ordinals, filled: d.Rows}
		for _, ordinal := range m.Ordinals {
			keys[i].columns = append(keys[i].columns, m.Table.Columns[ordinal].Name)
		}
		degrees[i], widest = d, max(widest, d.Values)
	}
	if slices.ContainsFunc(degrees, func(d Degrees) bool { return d.skewed(widest) }) {
		chooseTrend(members, degrees)
		values, err := a.reader.Heaviest(ctx, members, min(maxListedKeys, maxPoolCells/len(members)))
		if err != nil {
			return err
		}
		divide(values, degrees, keys)
	}
	for i, m := range members {
		a.keys[m.Table] = append(a.keys[m.Table], keys[i])
	}
	return nil
}

func (a *analysis) analyzeTable(ctx context.Context, table *catalog.Table) (*Table, error) {
	rows, err := a.reader.Count(ctx, table)
	if err != nil {
		return nil, err
	}
	chance := 1.0
	if most := float64(maxPoolCells / max(8, len(table.Columns))); rows > most {
		chance = min(most, sampledPoolRows) / rows
	}
	pool, err := a.reader.Sample(ctx, table, chance, a.options.Seed)
	if err != nil {
		return nil, err
	}
	// Queries often name one value of a key, whose frequency then decides the size of every join.
	t := summarizeTable(table, pool, func(ordinal int) int {
		isSharedKey := func(k analyzedKey) bool { return k.domain != nil && slices.Equal(k.ordinals, []int{ordinal}) }
		if slices.ContainsFunc(a.keys[table], isSharedKey) {
			return maxFrequentKeys
		}
		return maxFrequent
	})
	t.Rows = rows
	if chance < 1 {
		if err := a.profile(ctx, table, t, len(pool)); err != nil {
			return nil, err
		}
	}
	if len(pool) > 0 {
		a.sample(table, t, pool)
	}
	delete(a.keys, table)
	return t, a.analyzeTerms(ctx, table, t)
}

// profile corrects what a sample cannot tell: how many values there are, and the extremes.
func (a *analysis) profile(ctx context.Context, table *catalog.Table, t *Table, sampled int) error {
	const counted = 4096 // values, which makes an error of about 2%
	thinning := make([]int, len(table.Columns))
	for i, declared := range table.Columns {
		c := t.Columns[declared.Name]
		thinning[i] = max(1, int(c.Distinct)/counted)
		for _, key := range a.keys[table] {
			if len(key.ordinals) == 1 && key.ordinals[0] == i {
				c.Distinct, thinning[i] = key.distinct, 0
			}
		}
	}
	profiles, err := a.reader.Profile(ctx, table, thinning)
	if err != nil {
		return err
	}
	for i, p := range profiles {
		c := t.Columns[table.Columns[i].Name]
		c.NullFraction = p.Nulls / t.Rows
		if thinning[i] > 0 {
			c.Distinct = clamp(p.Distinct, c.Distinct, t.Rows-p.Nulls)
		}
		if len(c.Histogram) == 0 && c.Distinct > float64(len(c.Frequent)) {
			// The values that the sample missed get the share of one sampled row.
			c.Histogram = make([]scalar.Value, 2)
			scale := (1 - c.NullFraction) * (1 - 1/float64(sampled+1)) / max(sumFractions(c.Frequent), 1e-9)
			for k := range c.Frequent {
				c.Frequent[k].Fraction *= scale
			}
		}
		if n := len(c.Histogram); n > 0 {
			c.Histogram[0], c.Histogram[n-1] = shorten(p.Least), shorten(p.Greatest)
		}
	}
	return nil
}

// sample draws the table's sample: half of it evenly, and half in favour of the rows whose keys have many partners.
func (a *analysis) sample(table *catalog.Table, t *Table, pool [][]scalar.Value) {
	var binned []analyzedKey
	for _, key := range a.keys[table] {
		t.keys = append(t.keys, key.joinKey)
		if key.domain != nil {
			key.rows[nullBin] = max(0, t.Rows-key.filled)
			binned = append(binned, key)
		}
	}
	var importance []float64
	if len(binned) > 0 {
		importance = slices.Repeat([]float64{1}, len(pool))
	}
	pulls := make([]float64, len(pool))
	for _, key := range binned {
		total := 1e-300
		for i, row := range pool {
			pulls[i] = key.pull[key.binOf(row)]
			total += pulls[i]
		}
		for i, pull := range pulls {
			importance[i] += pull / total * float64(len(pool)) / float64(len(binned))
		}
	}
	picked := t.drawSample(table, pool, importance, a.options.Seed)
	for _, key := range binned {
		for _, at := range picked {
			key.sampled = append(key.sampled, key.binOf(pool[at]))
		}
		key.prepare(t.sample)
	}
}

func (k analyzedKey) binOf(row []scalar.Value) uint8 {
	var hash scalar.Hash
	for _, ordinal := range k.ordinals {
		if row[ordinal].IsNull() {
			return nullBin
		}
		hash = hash.Add(uint64(row[ordinal].Hash()))
	}
	if bin, ok := k.bins[hash]; ok {
		return bin
	}
	return restBin
}
