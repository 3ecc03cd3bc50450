package duckdb

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/scalar"
)

// spelling is one way to write values of a kind. A pattern may tell cells apart only by what shapeOf keeps of them.
type spelling struct {
	kind    scalar.Kind
	pattern *regexp.Regexp
	// read is SQL that turns the cell @ into what DuckDB can cast, and point is a number's decimal mark.
	read, point string
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile(`(?i)^(?:` + pattern + `)$`) }

const (
	integer = `-?(0|[1-9]\d*)` // a leading zero or a plus would be lost
	groups  = `-?[1-9]\d?\d?`
	month   = `(0?\d|1[0-2])`
	isoDate = `\d{4}-\d\d?-\d\d?`
	clock   = `\d\d?:\d\d(:\d\d(\.\d{1,6})?)?` // DuckDB would cut off any more digits
)

// spellings lists the preferred ones first. Four groups between dots are an address, not a number. Compiling them would
// slow the start of every program.
var spellings = sync.OnceValue(func() []spelling {
	return slices.Concat([]spelling{
		{scalar.KindDecimal, whole(integer + `(\.\d*)?|-?\.\d+`), "@", "."},
		{scalar.KindDecimal, whole(`(` + integer + `|` + groups + `([, \x{a0}\x{202f}'’]\d{3})+)(\.\d+)?`),
			`regexp_replace(@, '[^-0-9.]', '', 'g')`, "."},
		{scalar.KindDecimal, whole(integer + `(,\d+)?|` + groups + `((\.\d{3}){1,2}|(\.\d{3})+,\d+|` +
			`([ \x{a0}\x{202f}]\d{3})+(,\d+)?)`), `replace(regexp_replace(@, '[^-0-9,]', '', 'g'), ',', '.')`, ","},
		{scalar.KindDouble, whole(`-?((0|[1-9]\d{0,14})(\.\d{0,20})?|\.\d{1,20})(e[+-]?0?\d\d?)?|` +
			`[+-]?(inf(inity)?|nan)|-?\d(\.\d{0,20})?e[+-]?([12]\d\d|30[0-7])`), "@", "."},
		{scalar.KindDouble, whole(`-?(0|[1-9]\d{0,14})(,\d{1,20})?(e[+-]\d\d)?`), "replace(@, ',', '.')", ""},
		{scalar.KindBool, whole(`true|false`), "@", ""},
		{scalar.KindDate, whole(isoDate + `([ T]00:00(:00(\.0+)?)?)?`), "@", ""},
		{scalar.KindTimestamp, whole(isoDate + `([ T]` + clock + `)?`), "@", ""},
		{scalar.KindTimestampTZ, whole(isoDate + `[ T]` + clock + `(Z| UTC|[+-]\d\d(:?\d\d)?)`), "@", ""},
		{scalar.KindTimestampTZ, whole(isoDate + `[ T]` + clock + ` ?(Z|UTC|[+-]\d\d(:?\d\d)?)`),
			`regexp_replace(replace(@, 'UTC', 'Z'), ' ([Z+-])', '\1')`, ""},
		{scalar.KindTime, whole(`\d\d:\d\d:\d\d(\.\d{1,6})?`), "@", ""},
	}, dates(`\d\d?_`+month+`_\d{4}`, "%d_%m_%Y"), dates(month+`_\d\d?_\d{4}`, "%m_%d_%Y"),
		dates(`\d{4}_`+month+`_\d\d?`, "%Y_%m_%d"),
		dates(`(\d\d?_`+monthName+`|`+monthName+`_\d\d?)_\d{4}`, "%d_%b_%Y", "%d_%B_%Y", "%b_%d_%Y", "%B_%d_%Y"))
})

var (
	monthName = `(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}`
	missing   = whole(`|NULL|NA|#?N/A|\\N`)
	dateLike  = whole(`(\d\d?[-/. ](\d\d?|[a-z]{3})[-/. ]\d\d(\d\d)?|\d{4}[-/.]\d\d?[-/.]\d\d?)([ T]\d\d?:.*)?`)
	nanos     = regexp.MustCompile(`(:\d\d\.\d{6})\d+`)
	codeLike  = whole(`[\w./ +-]*\d[\w./ -]*`)
)

// dates returns the spellings, without and with a time, of dates whose fields come in an order.
func dates(pattern string, orders ...string) []spelling {
	var formats []string
	for _, order := range orders {
		for _, clock := range []string{"", "_%H:%M", "_%H:%M:%S", "_%I:%M_%p", "_%I:%M:%S_%p"} {
			formats = append(formats, order+clock)
		}
	}
	read := `strptime(regexp_replace(@, '[-/., ]+', '_', 'g'), ` + textList(formats) + ")"
	pattern = strings.ReplaceAll(pattern, "_", "[-/., ]+")
	timed := whole(pattern + `([-, ]+\d\d?:\d\d(:\d\d)?( [ap]m)?)?`)
	return []spelling{{scalar.KindDate, whole(pattern), read, ""}, {scalar.KindTimestamp, timed, read, ""}}
}

// rivals returns the spellings that must agree with the first that fits. DuckDB's own needs no second opinion, except
// that 1.234 may be a thousand where semicolons separate the cells.
func (c *column) rivals(delimiter string) []spelling {
	return slices.DeleteFunc(slices.Clone(c.fitting[1:]), func(p spelling) bool {
		return p.kind != c.fitting[0].kind || c.fitting[0].read == "@" && (delimiter != ";" || p.point != ",")
	})
}

// checkText refuses to take for text, and so to sort as text, dates that cannot be read, or numbers with a few stray
// cells such as a total's label. Codes like 007 or 12A show that a column is text.
func (c *column) checkText() error {
	other := func(e *example) bool { return !dateLike.MatchString(e.cell) || nanos.MatchString(e.cell) }
	if !slices.ContainsFunc(c.examples, other) {
		return c.misfit.fault("is not a date in the column's one spelling: write dates as 2024-12-31" + orText)
	}
	numbers, strays, stray := 0, 0, c.misfit
	for _, e := range slices.Backward(c.examples) {
		switch {
		case slices.ContainsFunc(spellings()[:3], func(p spelling) bool { return p.pattern.MatchString(e.cell) }):
			numbers += e.count
		case codeLike.MatchString(e.cell):
			return nil
		default:
			strays, stray = strays+e.count, e
		}
	}
	if numbers < 3*strays && (strays > 1 || numbers < 2) {
		return nil
	}
	return stray.fault("is not a number in the column's one spelling: mend or remove it" + orText)
}

// decimalType returns the narrowest type that holds every digit of the column's numbers.
func (c *column) decimalType() (scalar.Type, error) {
	const narrow = 18 // the digits that fit 64 bits
	before, scale := 0, 0
	for _, e := range c.examples {
		units, fraction, _ := strings.Cut(e.cell, c.fitting[0].point)
		before, scale = max(before, countDigits(units)), max(scale, len(fraction))
		if c.Type.IsInteger() && strings.Trim(fraction, "0") != "" {
			return c.Type, e.fault("is not a whole number: mend it, or declare the column as numeric")
		}
	}
	switch {
	case c.declared && (c.Type != scalar.Decimal || before+scale > maxPrecision):
		return c.Type, nil
	case before+scale > maxPrecision:
		return scalar.Text, nil
	case before+scale > narrow:
		return scalar.Type{Kind: scalar.KindDecimal, Precision: maxPrecision, Scale: int16(scale)}, nil
	case scale == 0 && !c.declared:
		return scalar.BigInt, nil
	}
	return scalar.Type{Kind: scalar.KindDecimal, Precision: narrow, Scale: int16(scale)}, nil
}
