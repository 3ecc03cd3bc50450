package duckdb

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/weir/weir/scalar"
)

// spelling is one way to write values of a kind. A column is read by the spellings that fit all its cells,
// and those must agree.
type spelling struct {
	kind scalar.Kind
	// read is SQL that gives the value of the cell @, or NULL if it is not spelt so. For a number it gives plain digits.
	read string
	// standard is set where no other reading need be considered.
	standard bool
}

func matching(pattern, value string) string {
	return "CASE WHEN regexp_full_match(@, '" + pattern + "') THEN " + value + " END"
}

// spellings lists the ways to write each kind. A leading zero marks a code and not a number, unless a type is declared.
func (c column) spellings() []spelling {
	whole := `[+-]?(0|[1-9]\d*)`
	if c.declared {
		whole = `[+-]?\d+`
	}
	const clock = `[ T]\d\d?:\d\d(:\d\d(\.\d+)?)?`
	all := []spelling{
		// Semicolons are the separator where the comma is the decimal mark, and there 1.234 may be a thousand.
		{scalar.KindDecimal, matching(whole+`(\.\d*)?|[+-]?\.\d+`, "@"), c.delimiter != ";"},
		{scalar.KindDecimal, matching(`(`+whole+`|[+-]?[1-9]\d?\d?([, \x{a0}\x{202f}'']\d{3})+)(\.\d+)?`, `regexp_replace(@, '[^-0-9.]', '', 'g')`), false},
		{scalar.KindDecimal, matching(`(`+whole+`|[+-]?[1-9]\d?\d?([. \x{a0}\x{202f}]\d{3})+)(,\d+)?`, `replace(regexp_replace(@, '[^-0-9,]', '', 'g'), ',', '.')`), false},
		{scalar.KindDouble, matching(`(?i)`+whole+`(\.\d*)?(e[+-]?\d+)?|[+-]?(\.\d+|inf|infinity|nan)`, "TRY_CAST(@ AS DOUBLE)"), true},
		{scalar.KindBool, matching(`(?i)true|false`, "CAST(@ AS BOOLEAN)"), true},
		{scalar.KindDate, matching(`\d{4}-\d\d?-\d\d?([ T]00:00(:00(\.0+)?)?)?`, "TRY_CAST(@ AS DATE)"), true},
		{scalar.KindTimestamp, matching(`\d{4}-\d\d?-\d\d?(`+clock+`)?`, "TRY_CAST(@ AS TIMESTAMP)"), true},
		{scalar.KindTimestampTZ, matching(`\d{4}-\d\d-\d\d`+clock+` ?(Z|UTC|[+-]\d\d(:?\d\d)?)`, "TRY_CAST(@ AS TIMESTAMPTZ)"), true},
		{scalar.KindTime, matching(`\d\d:\d\d:\d\d(\.\d+)?`, "TRY_CAST(@ AS TIME)"), true},
	}
	for _, kind := range []scalar.Kind{scalar.KindDate, scalar.KindTimestamp} {
		for _, order := range []string{"%d_%m_%Y", "%m_%d_%Y", "%Y_%m_%d", "%d_%b_%Y|%d_%B_%Y|%b_%d_%Y|%B_%d_%Y"} {
			all = append(all, spelling{kind, datesIn(order, kind), false})
		}
	}
	return all
}

// datesIn returns the reading of dates whose fields come in an order, whatever separates them.
func datesIn(orders string, kind scalar.Kind) string {
	clocks := []string{""}
	if kind == scalar.KindTimestamp {
		clocks = append(clocks, "_%H:%M", "_%H:%M:%S", "_%I:%M_%p", "_%I:%M:%S_%p")
	}
	var formats []string
	for order := range strings.SplitSeq(orders, "|") {
		for _, clock := range clocks {
			formats = append(formats, scalar.QuoteLiteral(order+clock))
		}
	}
	parsed := "try_strptime(regexp_replace(@, '[-/., ]+', '_', 'g'), [" + strings.Join(formats, ", ") + "])"
	return matching(`(.*\D)?\d{4}(\D.*)?`, "CAST("+parsed+" AS "+scalar.Type{Kind: kind}.String()+")")
}

// suits reports whether a column of type t, which may be unknown, can be read with the spelling.
func (p spelling) suits(t scalar.Type) bool {
	switch {
	case t == scalar.Unknown, p.kind == t.Kind:
		return true
	case t.IsNumeric():
		return p.kind == scalar.KindDecimal || p.kind == scalar.KindDouble && !t.IsInteger()
	}
	return p.kind == scalar.KindTimestamp && t.Kind == scalar.KindTimestampTZ
}

// column is one column of a sheet.
type column struct {
	*sheet
	// cell is SQL for the trimmed text, or NULL where the cell is blank or says that there is no value.
	cell string
	// declared is set where the schema gives the column's type.
	declared bool
}

func (c column) read(p spelling) string { return strings.ReplaceAll(p.read, "@", c.cell) }

// misfit returns the first cell for which value is NULL.
func (c column) misfit(value string) ([]scalar.Value, error) {
	return c.first(c.cell+" IS NOT NULL AND "+value+" IS NULL", c.cell)
}

// readColumn returns SQL for the values of a column, as type t or, if that is unknown, as the type that they have.
func (s *sheet) readColumn(name string, t scalar.Type) (string, error) {
	text := "nullif(" + name + ", '')"
	if t.Kind == scalar.KindText || t.Kind == scalar.KindOpaque {
		return text, nil
	}
	c := column{s, `CASE WHEN upper(trim(` + name + `)) NOT IN ('', 'NULL', 'NA', 'N/A', '#N/A', '\N') THEN trim(` + name + `) END`, t != scalar.Unknown}
	if some, err := c.misfit("NULL"); err != nil || some == nil && t == scalar.Unknown {
		return text, err
	}
	fitting, err := c.fitting(t)
	switch {
	case err != nil:
		return "", err
	case len(fitting) == 0 && t == scalar.Unknown:
		return text, cmp.Or(c.checkNoDates(), c.checkNoNumbers())
	case len(fitting) == 0 && t.Kind != scalar.KindBool && t.Kind != scalar.KindInterval && t.Kind != scalar.KindTime:
		return "", c.explainMisfit(t)
	case len(fitting) == 0:
		return c.cast(c.cell, t)
	}
	value := c.read(fitting[0])
	for _, other := range fitting[1:] {
		row, err := c.first(value+" <> "+c.read(other), c.cell, value, c.read(other))
		if err != nil {
			return "", err
		}
		if row != nil {
			return "", c.faultAt(row, fmt.Sprintf("may be %s or %s: write dates as 2024-12-31 and numbers as 1234.5, or declare the column as text", row[2], row[3]))
		}
	}
	if t == scalar.Unknown {
		t.Kind = fitting[0].kind
	}
	if fitting[0].kind == scalar.KindDecimal {
		return c.number(value, t)
	}
	return c.cast(value, t)
}

// fitting returns the spellings, all of one kind, that read every cell.
func (c column) fitting(t scalar.Type) ([]spelling, error) {
	var found []spelling
	for _, p := range c.spellings() {
		if !p.suits(t) || len(found) > 0 && (found[0].standard || found[0].kind != p.kind) {
			continue
		}
		row, err := c.misfit(c.read(p))
		if err != nil {
			return nil, err
		}
		if row == nil {
			found = append(found, p)
		}
	}
	return found, nil
}

// explainMisfit names the cell that stops the spelling that reads furthest.
func (c column) explainMisfit(t scalar.Type) error {
	var furthest []scalar.Value
	for _, p := range c.spellings() {
		if !p.suits(t) {
			continue
		}
		row, err := c.misfit(c.read(p))
		if err != nil {
			return err
		}
		if furthest == nil || row[0].Int() > furthest[0].Int() {
			furthest = row
		}
	}
	return c.faultAt(furthest, "is not a "+t.Base().String()+", or is not spelt like those above it")
}

// checkNoDates refuses to take for text what are dates in spellings that cannot be read, or in several.
func (c column) checkNoDates() error {
	const date = `(?i)(\d\d?[-/. ](\d\d?|[a-z]{3})[-/. ]\d\d(\d\d)?|\d{4}[-/.]\d\d?[-/.]\d\d?)([ T]\d\d?:.*)?`
	if other, err := c.misfit(strings.ReplaceAll(matching(date, "1"), "@", c.cell)); err != nil || other != nil {
		return err
	}
	return fmt.Errorf("%w: write dates as 2024-12-31, or declare the column as text", c.explainMisfit(scalar.Date))
}

// checkNoNumbers refuses to take for text, and so to sort as text, numbers with a few stray cells such as a total's label.
// Codes like 007 or 12A show that the column is text.
func (c column) checkNoNumbers() error {
	const number, code = `[+-]?(0|[1-9]\d*)([.,]\d+)?`, `[\w./ -]*\d[\w./ -]*\w`
	is := func(pattern string) string { return "regexp_full_match(" + c.cell + ", '" + pattern + "')" }
	rows, err := c.db.query(fmt.Sprintf("SELECT count_if(%s) >= 0.75 * count(%s) AND count_if(%s AND NOT %[1]s) = 0 FROM %[4]s",
		is(number), c.cell, is(code), cellTable))
	if err != nil || !rows[0][0].Bool() {
		return err
	}
	return fmt.Errorf("%w: mend or remove it, or declare the column as text", c.explainMisfit(scalar.Decimal))
}

// number reads plain digits. A decimal of no stated size gets one that holds them all, or is an integer if they are.
func (c column) number(digits string, t scalar.Type) (string, error) {
	if t.IsInteger() {
		if row, err := c.first(`regexp_matches(`+digits+`, '\.\d*[1-9]')`, c.cell); err != nil || row != nil {
			return "", cmp.Or(err, c.faultAt(row, "is not a whole number"))
		}
	}
	if t != scalar.Decimal {
		return c.cast(digits, t)
	}
	rows, err := c.db.query(fmt.Sprintf("SELECT max(len(split_part(ltrim(%s, '+-'), '.', 1))), max(len(split_part(%[1]s, '.', 2))) FROM %s", digits, cellTable))
	if err != nil {
		return "", err
	}
	const narrow = 18 // the digits that fit 64 bits
	switch whole, scale := rows[0][0].Int(), rows[0][1].Int(); {
	case whole+scale > maxPrecision || scale > narrow:
		t = scalar.Double
	case whole+scale > narrow:
		t.Precision, t.Scale = maxPrecision, int16(scale)
	case scale == 0 && !c.declared:
		t = scalar.BigInt
	default:
		t.Precision, t.Scale = narrow, int16(scale)
	}
	return c.cast(digits, t)
}

func (c column) cast(value string, t scalar.Type) (string, error) {
	value = "TRY_CAST(" + value + " AS " + storageType(t, defaultScale) + ")"
	row, err := c.misfit(value)
	return value, cmp.Or(err, c.faultAt(row, "does not fit type "+t.String()))
}
