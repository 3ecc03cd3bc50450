package plantest

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/slt"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// inject puts a record's statistics in the place of a table's own. With none, it gives the table its own back.
func (r *runner) inject(record *slt.Record) error {
	if len(record.Args) == 0 {
		return errors.New("write: stats TABLE rows=N")
	}
	table, err := r.table(record.Args[0])
	if err != nil {
		return err
	}
	if len(record.Args) == 1 && record.Body == "" {
		r.injected.Put(table.FullName(), nil)
		return nil
	}
	rows, ok := strings.CutPrefix(strings.Join(record.Args[1:], " "), "rows=")
	if !ok {
		return errors.New("write: stats TABLE rows=N")
	}
	injected := &stats.Table{Columns: map[string]*stats.Column{}}
	injected.Rows, err = number(rows, math.MaxFloat64)
	if err != nil {
		return fmt.Errorf("rows: %w", err)
	}
	for line := range strings.SplitSeq(strings.ReplaceAll(record.Body, "\t", " "), "\n") {
		if err := addColumn(injected, table, splitOutsideQuotes(line, " ")); err != nil {
			return err
		}
	}
	r.injected.Put(table.FullName(), injected)
	return nil
}

func (r *runner) table(text string) (*catalog.Table, error) {
	name := catalog.Name{Name: text}
	if schema, rest, ok := strings.Cut(text, "."); ok {
		name = catalog.Name{Schema: schema, Name: rest}
	}
	return r.tableNamed(name)
}

func (r *runner) tableNamed(name catalog.Name) (*catalog.Table, error) {
	relation, err := r.db.Catalog().Relation(name)
	table, ok := relation.(*catalog.Table)
	if err == nil && !ok {
		err = fmt.Errorf("%q is not a table", name)
	}
	return table, err
}

// addColumn reads a column's name and its key=value pairs.
func addColumn(injected *stats.Table, table *catalog.Table, words []string) error {
	if len(words) == 0 {
		return nil
	}
	name, column := unquote(words[0]), &stats.Column{}
	ordinal := table.Ordinal(name)
	if ordinal < 0 {
		return fmt.Errorf("table %q has no column %q", table.Name, name)
	}
	for _, word := range words[1:] {
		key, value, _ := strings.Cut(word, "=")
		if err := setFigure(column, table.Columns[ordinal].Type, key, value); err != nil {
			return fmt.Errorf("%s of column %q: %w", key, name, err)
		}
	}
	injected.Columns[name] = column
	return nil
}

func setFigure(c *stats.Column, t scalar.Type, key, value string) (err error) {
	switch key {
	case "distinct":
		c.Distinct, err = number(value, math.MaxFloat64)
	case "nulls":
		c.NullFraction, err = number(value, 1)
	case "frequent":
		c.Frequent, err = frequencies(value, t)
	case "terms":
		c.Terms, err = frequencies(value, scalar.Text)
	case "range":
		c.Histogram, err = bounds(value, t)
	default:
		err = errors.New("not one of distinct, nulls, frequent, range and terms")
	}
	return err
}

func number(text string, most float64) (float64, error) {
	f, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(f) {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	if f < 0 || f > most {
		return 0, fmt.Errorf("%s is out of range", text)
	}
	return f, nil
}

func frequencies(text string, t scalar.Type) ([]stats.Frequency, error) {
	var list []stats.Frequency
	for _, item := range splitOutsideQuotes(text, ",") {
		colon := strings.LastIndexByte(item, ':')
		if colon < 0 {
			return nil, fmt.Errorf("write VALUE:FRACTION, not %q", item)
		}
		value, badValue := scalar.Parse(unquote(item[:colon]), t)
		fraction, badFraction := number(item[colon+1:], 1)
		if err := errors.Join(badValue, badFraction); err != nil {
			return nil, err
		}
		list = append(list, stats.Frequency{Value: value, Fraction: fraction})
	}
	return list, nil
}

func bounds(text string, t scalar.Type) ([]scalar.Value, error) {
	items := splitOutsideQuotes(text, "..")
	if len(items) < 2 {
		return nil, fmt.Errorf("write LOW..HIGH, not %q", text)
	}
	values := make([]scalar.Value, len(items))
	for i, item := range items {
		var err error
		values[i], err = scalar.Parse(unquote(item), t)
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}
