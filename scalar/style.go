package scalar

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// dateStyle is the part of PostgreSQL's DateStyle that says how dates are written.
type dateStyle uint8

const (
	isoDates dateStyle = iota
	sqlDates
	postgresDates
	germanDates
)

// intervalStyle is PostgreSQL's IntervalStyle.
type intervalStyle uint8

const (
	postgresIntervals intervalStyle = iota
	verboseIntervals
	standardIntervals
	isoIntervals
)

// Format returns a value as a session with these settings writes it.
func (s *Settings) Format(v Value) string {
	switch kind := v.Kind(); {
	case s == nil, kind < KindDate, kind == KindTime, !v.IsFinite():
		return v.String()
	case kind != KindInterval:
		return v.datetimeString(s.dates, s.order, s.Zone())
	case s.intervals == verboseIntervals:
		return v.verboseInterval()
	case s.intervals == standardIntervals:
		return v.standardInterval()
	case s.intervals == isoIntervals:
		return v.isoInterval()
	}
	return v.String()
}

func (v Value) datetimeString(style dateStyle, order fieldOrder, zone *time.Location) string {
	local := v
	if v.Kind() == KindTimestampTZ {
		local = inZone(v, zone)
	}
	at := local.Time()
	year := uint64(max(at.Year(), 1-at.Year()))
	spelled := style == postgresDates && v.Kind() != KindDate
	b := make([]byte, 0, 40)
	switch {
	case style == isoDates:
		b = at.AppendFormat(appendPadded(b, year, 4), "-01-02")
	case spelled && order == dayFirst:
		b = at.AppendFormat(b, "Mon 02 Jan")
	case spelled:
		b = at.AppendFormat(b, "Mon Jan 02")
	default:
		b = appendPadded(at.AppendFormat(b, dayAndMonthLayout(style, order)), year, 4)
	}
	if v.Kind() != KindDate {
		_, micros := local.span()
		b = appendFraction(appendSeconds(append(b, ' '), uint64(micros)), micros%microsPerSecond*1000+v.nanos())
	}
	if spelled {
		b = appendPadded(append(b, ' '), year, 4)
	}
	if v.Kind() == KindTimestampTZ {
		b = appendZone(b, v.Time().In(zone), style)
	}
	if at.Year() < 1 {
		b = append(b, " BC"...)
	}
	return string(b)
}

func dayAndMonthLayout(style dateStyle, order fieldOrder) string {
	separator := [...]string{sqlDates: "/", postgresDates: "-", germanDates: "."}[style]
	if style == germanDates || order == dayFirst {
		return "02" + separator + "01" + separator
	}
	return "01" + separator + "02" + separator
}

func appendZone(b []byte, at time.Time, style dateStyle) []byte {
	switch name, offset := at.Zone(); {
	case style != isoDates:
		return append(append(b, ' '), name...)
	case offset%60 != 0:
		return at.AppendFormat(b, "-07:00:00")
	case offset%(60*60) != 0:
		return at.AppendFormat(b, "-07:00")
	}
	return at.AppendFormat(b, "-07")
}

// intervalFields returns the years, months, days, hours, minutes, and microseconds, each with the sign of its part.
func (v Value) intervalFields() [6]int64 {
	months, days, micros := v.Interval()
	return [...]int64{
		months / 12, months % 12, days, micros / microsPerHour, micros / microsPerMinute % 60, micros % microsPerMinute,
	}
}

// fieldString writes the i-th of intervalFields, of which the last counts in seconds.
func fieldString(i int, n int64) string {
	if i == 5 {
		return DecimalValue(n, secondDigits).trimScale().String()
	}
	return strconv.FormatInt(n, 10)
}

// verboseInterval takes the sign of the first field for that of the whole, and writes it as "ago".
func (v Value) verboseInterval() string {
	text, ago := "@", false
	for i, n := range v.intervalFields() {
		if n == 0 {
			continue
		}
		ago = ago || text == "@" && n < 0
		if ago {
			n = -n
		}
		amount := fieldString(i, n)
		text += " " + amount + [...]string{" year", " mon", " day", " hour", " min", " sec"}[i]
		if amount != "1" && (amount != "-1" || i != 5) {
			text += "s"
		}
	}
	switch {
	case text == "@":
		return "@ 0"
	case ago:
		return text + " ago"
	}
	return text
}

// standardInterval has one sign if the interval is one that the standard knows, and else one for each part.
func (v Value) standardInterval() string {
	months, days, micros := v.Interval()
	sign := func(n int64, plus string) string {
		if n < 0 {
			return "-"
		}
		return plus
	}
	yearMonth := fmt.Sprintf("%d-%d", max(months, -months)/12, max(months, -months)%12)
	clock := strings.TrimPrefix(string(appendClock(nil, uint64(max(micros, -micros)))), "0")
	switch least := min(months, days, micros); {
	case months == 0 && days == 0 && micros == 0:
		return "0"
	case least < 0 && max(months, days, micros) > 0, months != 0 && (days != 0 || micros != 0):
		return fmt.Sprintf("%s%s %+d %s%s", sign(months, "+"), yearMonth, days, sign(micros, "+"), clock)
	case months != 0:
		return sign(months, "") + yearMonth
	case days != 0:
		return fmt.Sprintf("%d %s", days, clock)
	}
	return sign(micros, "") + clock
}

func (v Value) isoInterval() string {
	text := "P"
	for i, n := range v.intervalFields() {
		if i == 3 && v.n != 0 {
			text += "T"
		}
		if n != 0 {
			text += fieldString(i, n) + "YMDHMS"[i:i+1]
		}
	}
	if text == "P" {
		return "PT0S"
	}
	return text
}
