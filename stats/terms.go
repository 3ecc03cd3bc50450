package stats

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

const (
	// maxTerms is the most terms that are listed for a column, and maxTermLength the most bytes in one.
	maxTerms      = 2000
	maxTermLength = 64
	// maxCountedTerms bounds the memory of counting them, and sampledTexts its time.
	maxCountedTerms = 1 << 18
	sampledTexts    = 30000
)

// termCounter counts the rows that have each term.
type termCounter struct {
	rows   int
	counts map[string]*termCount
}

type termCount struct{ rows, lastRow int }

func (c *termCounter) add(text scalar.Value) {
	c.rows++
	if c.counts == nil {
		c.counts = map[string]*termCount{}
	}
	for _, token := range scalar.Tokens(text.Text()) {
		switch count := c.counts[token]; {
		case count == nil && len(token) <= maxTermLength:
			c.makeRoom()
			c.counts[strings.Clone(token)] = &termCount{1, c.rows}
		case count != nil && count.lastRow != c.rows:
			*count = termCount{count.rows + 1, c.rows}
		}
	}
}

// makeRoom forgets the rarest terms of a full counter, until at most half are left.
func (c *termCounter) makeRoom() {
	if len(c.counts) < maxCountedTerms {
		return
	}
	for rare := 1; len(c.counts) > maxCountedTerms/2; rare *= 2 {
		maps.DeleteFunc(c.counts, func(_ string, count *termCount) bool { return count.rows <= rare })
	}
}

// terms returns the most common terms, in ascending order of word.
func (c *termCounter) terms() []Frequency {
	words := slices.SortedFunc(maps.Keys(c.counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(c.counts[b].rows, c.counts[a].rows), cmp.Compare(a, b))
	})
	words = words[:min(len(words), maxTerms)]
	slices.Sort(words)
	var terms []Frequency
	for _, word := range words {
		terms = append(terms, Frequency{scalar.TextValue(word), float64(c.counts[word].rows) / float64(c.rows)})
	}
	return terms
}

// searchable returns the ordinals of the text columns that have an inverted index.
func searchable(table *catalog.Table) (ordinals []int) {
	for i, c := range table.Columns {
		if c.Type.Kind == scalar.KindText && table.HasInvertedIndex(i) {
			ordinals = append(ordinals, i)
		}
	}
	return ordinals
}

func (t *Table) collectTerms(table *catalog.Table, rows [][]scalar.Value) {
	for _, ordinal := range searchable(table) {
		var counter termCounter
		for _, row := range rows {
			counter.add(row[ordinal])
		}
		t.Columns[table.Columns[ordinal].Name].Terms = counter.terms()
	}
}

func (a *analysis) analyzeTerms(ctx context.Context, table *catalog.Table, t *Table) error {
	for _, ordinal := range searchable(table) {
		var counter termCounter
		for text, err := range a.reader.Texts(ctx, table, ordinal, min(1, sampledTexts/t.Rows), a.options.Seed) {
			if err != nil {
				return err
			}
			counter.add(text)
		}
		t.Columns[table.Columns[ordinal].Name].Terms = counter.terms()
	}
	return nil
}
