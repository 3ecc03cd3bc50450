package plantest

import (
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/stats"
)

// statistics returns the records with those of the query's tables.
func (c *capture) statistics() (string, error) {
	if c.Stats == nil {
		return "", nil
	}
	var set stats.Set
	var records []string
	for _, t := range c.tables {
		if known := c.Stats.Table(t); known != nil {
			set.Put(t.FullName(), known)
			records = append(records, countsOf(t, known))
		}
	}
	if !c.Samples {
		return strings.TrimSpace(paragraphs(records)), nil
	}
	data, err := set.MarshalBinary()
	const bytesPerLine = 90
	lines := []string{"given statistics"}
	for part := range slices.Chunk(data, bytesPerLine) {
		lines = append(lines, base64.StdEncoding.EncodeToString(part))
	}
	return strings.Join(lines, "\n"), err
}

// isWord reports whether a stats record can have a name as it is.
func isWord(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune("_$-", r)
	})
}

// countsOf returns a stats record with none of the table's values. The given estimates make up for what it lacks.
func countsOf(t *catalog.Table, known *stats.Table) string {
	if !isWord(t.Schema) || !isWord(t.Name) {
		return ""
	}
	record := "stats " + t.FullName().String() + " rows=" + exactly(known.Rows)
	for _, name := range slices.Sorted(maps.Keys(known.Columns)) {
		if !isWord(name) || t.Ordinal(name) < 0 {
			continue
		}
		column := known.Columns[name]
		record += "\n" + name + " distinct=" + exactly(column.Distinct)
		if column.NullFraction > 0 {
			record += " nulls=" + exactly(min(column.NullFraction, 1))
		}
	}
	return record
}
