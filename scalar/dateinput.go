package scalar

import (
	"cmp"
	"errors"
	"strings"
	"time"
)

// moment is what a text says of a date and a time.
type moment struct {
	// date is NULL if the text counts from the present, by so many days. Then a NULL clock is the present time.
	date, clock Value
	daysFromNow int64
	// nanos is what rounding the clock to microseconds has left out, which may be negative.
	nanos int64
	// fixed says that the text has an offset from UTC or needs none. Otherwise it may name a zone.
	fixed  bool
	offset int64
	zone   string
	// ambiguous says that the order of fields, or the present, decides the value.
	ambiguous bool
}

// mayBeUnread reports whether PostgreSQL may know a spelling at which Weir's reading has failed with err.
func mayBeUnread(text string, err error) bool {
	return errors.Is(err, errSyntax) && strings.ContainsAny(text, "0123456789")
}

// parseDatetime reads a date, time or timestamp.
func (s session) parseDatetime(text string, t Type) (Value, error) {
	order := monthFirst
	if s.Settings != nil {
		order = s.order
	}
	m, err := readMoment(text, t.Kind, order)
	if err != nil {
		return Null, err
	}
	zone := s.Zone()
	if m.zone != "" {
		if zone, err = s.ZoneNamed(m.zone); err != nil {
			return Null, err
		}
	}
	if m.date.IsNull() {
		if m.clock.IsNull() {
			return s.convert(s.now(), t)
		}
		today, _ := inZone(s.now(), s.Zone()).span()
		m.date = DateValue(today + m.daysFromNow)
	}
	switch {
	case t.Kind == KindTime:
		return m.clock, nil
	case !m.date.IsFinite():
		return infinite(t.Kind, m.date.infinity()), nil
	case t.Kind == KindDate:
		return m.date, nil
	case t.Kind == KindTimestampTZ && m.fixed:
		return checkedTimestamp(t.Kind, m.date.n, m.clock.n-m.offset)
	}
	local, err := atTime(m.date, m.clock)
	switch {
	case err != nil:
		return Null, err
	case t.Kind == KindTimestampTZ:
		return fromZone(local, zone)
	case t.keepsNanos():
		return local.plusNanos(m.nanos), nil
	}
	return local, nil
}

// momentReader collects the fields of a text, which may come in almost any order.
type momentReader struct {
	cursor
	moment
	// numbers are those of the date, and widths their lengths.
	numbers, widths [3]int64
	count           int
	namedMonth      int64
	beforeChrist    bool
	hasClock        bool
	word            string // one that stands for the whole date
	err             error
}

func readMoment(text string, kind Kind, order fieldOrder) (moment, error) {
	r := momentReader{cursor: cursor{rest: text}, moment: moment{clock: TimeValue(0)}}
	for r.rest != "" && !r.failed {
		r.field()
		r.rest = strings.TrimLeft(r.rest, whitespace+",")
	}
	switch {
	case r.failed:
	case r.word != "":
		r.standIn(kind)
	case kind == KindTime && r.count == 0 && r.namedMonth == 0:
		r.date, r.failed = DateValue(0), !r.hasClock
	default:
		r.resolve(order)
		r.failed = r.failed || kind == KindTime && !r.hasClock
	}
	switch {
	case r.failed:
		return r.moment, errSyntax
	case r.err != nil:
		return r.moment, errField
	}
	return r.moment, nil
}

func (r *momentReader) field() {
	afterDigits := strings.TrimLeft(r.rest, "0123456789")
	switch sign := r.rest[0] == '+' || r.rest[0] == '-'; {
	case r.atDigit() && strings.HasPrefix(afterDigits, ":"):
		r.readClock()
	case r.atDigit():
		r.readNumber(int64(len(r.rest) - len(afterDigits)))
	case sign && len(r.rest) > 1 && isDigit(r.rest[1]):
		r.readOffset()
	default:
		r.readWord()
	}
}

func (r *momentReader) readClock() {
	hour, minute, micros, nanos := r.cursor.clock()
	r.skipSpace()
	afternoon := r.skip("pm")
	if afternoon || r.skip("am") {
		r.failed = r.failed || hour > 12
		hour %= 12
	}
	if afternoon {
		hour += 12
	}
	r.failed, r.hasClock, r.nanos = r.failed || r.hasClock, true, nanos
	r.moment.clock, r.err = makeTime(hour, minute, micros)
}

func (r *momentReader) readNumber(width int64) {
	switch n := r.number(1, 8); {
	case width > 8 || r.dateIsWhole():
		r.failed = true
	case width == 8 && r.count == 0 && r.namedMonth == 0:
		r.numbers, r.widths, r.count = [3]int64{n / 10000, n / 100 % 100, n % 100}, [3]int64{4, 2, 2}, 3
	default:
		r.numbers[r.count], r.widths[r.count] = n, width
		r.count++
		r.skipSeparator()
	}
}

func (r *momentReader) dateIsWhole() bool { return r.count == 3 || r.count == 2 && r.namedMonth != 0 }

func (r *momentReader) skipSeparator() {
	if !r.dateIsWhole() && r.rest != "" && strings.IndexByte("-/.", r.rest[0]) >= 0 {
		r.rest = r.rest[1:]
	}
}

func (r *momentReader) readOffset() {
	sign := int64(1)
	if r.rest[0] == '-' {
		sign = -1
	}
	r.rest = r.rest[1:]
	hours, seconds := r.number(1, 2), int64(0)
	divided := r.skip(":")
	minutes := r.number(0, 2)
	if divided && r.skip(":") {
		seconds = r.number(1, 2)
	}
	// Three digits are an hour and its minutes, which is left to the engine.
	r.failed = r.failed || r.fixed || r.zone != "" || hours > 15 || minutes > 59 || seconds > 59 ||
		!divided && minutes > 0 && minutes < 10 || !r.hasClock && !r.dateIsWhole()
	r.fixed, r.offset = true, sign*((hours*60+minutes)*60+seconds)*microsPerSecond
}

func (r *momentReader) readWord() {
	end := 1
	for end < len(r.rest) && isLetter(r.rest[end]) {
		end++
	}
	whole := r.rest
	word := strings.ToLower(whole[:end])
	r.rest = whole[end:]
	switch word {
	case "t":
		r.failed = !r.atDigit()
	case "bc", "ad":
		r.beforeChrist = word == "bc"
	case "infinity", "+infinity", "-infinity", "epoch", "now", "today", "tomorrow", "yesterday", "allballs":
		r.failed, r.word = r.word != "", word
	default:
		if month := monthNamed(word); month != 0 {
			r.failed, r.namedMonth = r.namedMonth != 0, month
			r.skipSeparator()
		} else if !isWeekday(word) {
			r.readZone(whole)
		}
	}
}

func (r *momentReader) readZone(text string) {
	r.failed = r.fixed || r.zone != "" || !isLetter(text[0])
	r.zone, r.rest, _ = strings.Cut(text, " ")
	if strings.EqualFold(r.zone, "z") || strings.EqualFold(r.zone, "utc") || strings.EqualFold(r.zone, "gmt") {
		r.zone, r.fixed = "", true
	}
}

func isLetter(b byte) bool { return b|0x20 >= 'a' && b|0x20 <= 'z' }

func spells(word, name string) bool {
	return strings.EqualFold(word, name) || strings.EqualFold(word, name[:3])
}

func monthNamed(word string) int64 {
	for month := time.January; month <= time.December; month++ {
		if spells(word, month.String()) || word == "sept" && month == time.September {
			return int64(month)
		}
	}
	return 0
}

func isWeekday(word string) bool {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if spells(word, day.String()) {
			return true
		}
	}
	return false
}

// standIn takes the date from a word such as "today".
func (r *momentReader) standIn(kind Kind) {
	alone := !r.hasClock && !r.fixed && r.zone == ""
	r.failed = r.count > 0 || r.namedMonth != 0 || r.word != "now" && (kind == KindTime) != (r.word == "allballs")
	switch r.word {
	case "today", "tomorrow", "yesterday":
		r.ambiguous, r.daysFromNow = true, map[string]int64{"tomorrow": 1, "yesterday": -1}[r.word]
		return
	case "now":
		r.ambiguous, r.moment.clock = true, Null
	case "epoch", "allballs":
		r.date, r.fixed = DateValue(0), true
	case "-infinity":
		r.date, r.fixed = infinite(KindDate, -1), true
	default:
		r.date, r.fixed = infinite(KindDate, 1), true
	}
	r.failed = r.failed || !alone
}

// resolve decides which number is which field. A year of three or more digits that comes first settles the order.
func (r *momentReader) resolve(order fieldOrder) {
	if !r.dateIsWhole() || r.count == 3 && r.namedMonth != 0 {
		r.failed = true
		return
	}
	year, month, day := 2, 0, 1
	switch leadingYear := r.widths[0] > 2; {
	case r.namedMonth != 0 && (leadingYear || order == yearFirst && r.widths[1] <= 2):
		year, month, day = 0, 2, 1
	case r.namedMonth != 0:
		year, month, day = 1, 2, 0
	case leadingYear, order == yearFirst:
		year, month, day = 0, 1, 2
	case order == dayFirst:
		month, day = 1, 0
	}
	r.ambiguous = r.widths[0] <= 2 && (r.namedMonth == 0 || r.widths[1] <= 2)
	number := r.numbers[year]
	switch {
	case r.beforeChrist:
		number = -number
	case r.widths[year] <= 2:
		number = 1970 + (number+30)%100
	}
	date, err := makeDate(number, cmp.Or(r.namedMonth, r.numbers[month]), r.numbers[day])
	r.date, r.err = date, cmp.Or(r.err, err)
}
