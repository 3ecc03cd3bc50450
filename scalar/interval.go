package scalar

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// maxMonths is what fits a Value beside the days: about 699,000 years.
const maxMonths = 1<<23 - 1

var errIntervalRange = errors.New("interval out of range")

// IntervalValue returns an interval, or an error if it has more than 2^23 months or 2^31 days.
func IntervalValue(months, days, micros int64) (Value, error) {
	if months > maxMonths || months < -maxMonths || days != int64(int32(days)) || micros == math.MinInt64 {
		return Null, errIntervalRange
	}
	return Value{head: days<<32 | months&(1<<24-1)<<8 | int64(KindInterval), n: micros}, nil
}

// Interval returns the three parts of an interval.
func (v Value) Interval() (months, days, micros int64) {
	return int64(int32(v.head) >> 8), v.head >> 32, v.n
}

func addIntervals(a, b Value) (Value, error) {
	if !a.IsFinite() || !b.IsFinite() {
		return infiniteSum(KindInterval, a.infinity(), b.infinity())
	}
	aMonths, aDays, _ := a.Interval()
	bMonths, bDays, _ := b.Interval()
	micros, ok := addInts(a.n, b.n)
	if !ok {
		return Null, errIntervalRange
	}
	return IntervalValue(aMonths+bMonths, aDays+bDays, micros)
}

func negateInterval(v Value) (Value, error) {
	months, days, micros := v.Interval()
	return IntervalValue(-months, -days, -micros)
}

// scaleInterval applies scale to each part; fractions of months spill into days, and those of days into the time.
func scaleInterval(v Value, scale func(float64) float64) (Value, error) {
	toMicros := func(f float64) float64 { return math.RoundToEven(f*microsPerSecond) / microsPerSecond }
	m, d, u := v.Interval()
	months, monthRest := math.Modf(scale(float64(m)))
	days, dayRest := math.Modf(scale(float64(d)))
	spilled, spilledRest := math.Modf(toMicros(monthRest * daysPerMonth))
	seconds := toMicros((dayRest + spilledRest) * secondsPerDay)
	carry := math.Trunc(seconds / secondsPerDay)
	wholeMonths, monthsFit := wholeFloat(months)
	wholeDays, daysFit := wholeFloat(days + spilled + carry)
	micros, microsFit := wholeFloat(math.RoundToEven(scale(float64(u)) + (seconds-carry*secondsPerDay)*microsPerSecond))
	if !monthsFit || !daysFit || !microsFit {
		return Null, errIntervalRange
	}
	return IntervalValue(wholeMonths, wholeDays, micros)
}

func multiplyInterval(v, factor Value) (Value, error) {
	if !v.IsFinite() || !factor.IsFinite() {
		return infiniteProduct(v, factor.Float())
	}
	return scaleInterval(v, func(part float64) float64 { return part * factor.Float() })
}

func divideInterval(v, divisor Value) (Value, error) {
	if divisor.Float() == 0 {
		return Null, errDivisionByZero
	}
	if !v.IsFinite() {
		return infiniteProduct(v, 1/divisor.Float())
	}
	return scaleInterval(v, func(part float64) float64 { return part / divisor.Float() })
}

// infiniteProduct multiplies where one at least of the two is not finite.
func infiniteProduct(v Value, factor float64) (Value, error) {
	sign := floatSign(v.Float()) * floatSign(factor)
	if sign == 0 {
		return Null, errIntervalRange
	}
	return infinite(KindInterval, int(sign)), nil
}

func (v Value) intervalString() string {
	months, days, micros := v.Interval()
	var b []byte
	afterNegative := false
	start := func(n int64) {
		if len(b) > 0 {
			b = append(b, ' ')
		}
		if n < 0 {
			b = append(b, '-')
		} else if afterNegative {
			b = append(b, '+')
		}
		afterNegative = n < 0
	}
	for i, n := range [...]int64{months / 12, months % 12, days} {
		if n != 0 {
			start(n)
			b = append(strconv.AppendInt(b, max(n, -n), 10), [...]string{" year", " mon", " day"}[i]...)
			if n != 1 {
				b = append(b, 's')
			}
		}
	}
	if micros != 0 || len(b) == 0 {
		start(micros)
		b = appendClock(b, uint64(max(micros, -micros)))
	}
	return string(b)
}

// unit is a length of time in just one of an interval's parts.
type unit struct{ months, days, micros int64 }

// unitNamed knows the spellings that intervals, extract and date_trunc share, and returns the standard one.
func unitNamed(name string) (standard string, size unit) {
	switch name = strings.ToLower(name); name {
	case "microsecond", "microseconds", "us", "usec", "usecs":
		return "microsecond", unit{micros: 1}
	case "millisecond", "milliseconds", "ms", "msec", "msecs":
		return "millisecond", unit{micros: 1000}
	case "second", "seconds", "s", "sec", "secs":
		return "second", unit{micros: microsPerSecond}
	case "minute", "minutes", "m", "min", "mins":
		return "minute", unit{micros: microsPerMinute}
	case "hour", "hours", "h", "hr", "hrs":
		return "hour", unit{micros: microsPerHour}
	case "day", "days", "d":
		return "day", unit{days: 1}
	case "week", "weeks", "w":
		return "week", unit{days: 7}
	case "month", "months", "mon", "mons":
		return "month", unit{months: 1}
	case "quarter", "qtr":
		return "quarter", unit{months: 3}
	case "year", "years", "y", "yr", "yrs":
		return "year", unit{months: 12}
	case "decade", "decades":
		return "decade", unit{months: 120}
	case "century", "centuries":
		return "century", unit{months: 1200}
	case "millennium", "millennia":
		return "millennium", unit{months: 12000}
	}
	return name, unit{}
}

// times returns amount units, where amount is a decimal.
func (u unit) times(amount Value) (Value, error) {
	if u.micros != 0 || u.months > 1 { // these round to a whole number of their part
		product, err := multiplyDecimals(amount, IntValue(u.micros+u.months))
		n, ok := roundDecimal(product, 0, halfAway).whole()
		switch {
		case err != nil || !ok:
			return Null, errIntervalRange
		case u.micros != 0:
			return IntervalValue(0, 0, n)
		}
		return IntervalValue(n, 0, 0)
	}
	one, _ := IntervalValue(u.months, u.days, 0)
	return multiplyInterval(one, amount)
}

// ParseInterval reads INTERVAL 'text' field: field, such as "day", is the unit of a number that has
// none, and finer parts are dropped. With no field it is Parse.
func ParseInterval(text, field string) (Value, error) {
	if field == "" {
		return Parse(text, Interval)
	}
	v, err := parseInterval(strings.Trim(text, whitespace), field, false)
	if name, size := unitNamed(field); err == nil && name != "second" {
		return truncateInterval(v, size)
	}
	return v, inputError(err, text, Interval)
}

func truncateInterval(v Value, to unit) (Value, error) {
	switch months, days, micros := v.Interval(); {
	case !v.IsFinite():
		return v, nil
	case to.months != 0:
		return IntervalValue(months-months%to.months, 0, 0)
	case to.micros != 0:
		return IntervalValue(months, days, micros-micros%to.micros)
	default:
		return IntervalValue(months, days, 0)
	}
}

// signSpreads reports whether the only sign of an interval's text is a minus before the first of several parts.
// The SQL standard applies that to all of them.
func signSpreads(text string) bool {
	c := cursor{rest: strings.ToLower(text)}
	if !strings.HasPrefix(text, "-") {
		return false
	}
	_, err := c.intervalPart("second")
	return err == nil && strings.ContainsAny(c.rest, "0123456789") && !strings.ContainsAny(c.rest, "+-")
}

func parseInterval(text, field string, standard bool) (Value, error) {
	if standard && signSpreads(text) {
		v, err := parseInterval(text[1:], field, false)
		if err != nil {
			return Null, err
		}
		return negateInterval(v)
	}
	text = strings.ToLower(text)
	switch {
	case text == "infinity", text == "+infinity":
		return infinite(KindInterval, 1), nil
	case text == "-infinity":
		return infinite(KindInterval, -1), nil
	case strings.HasPrefix(text, "p"):
		date, clock, _ := strings.Cut(text[1:], "t") // ISO 8601, where M is a month before the T
		text = strings.ReplaceAll(date, "m", "mon") + clock
	}
	text, ago := strings.CutSuffix(strings.TrimPrefix(text, "@"), " ago")
	c := cursor{rest: strings.ReplaceAll(text, ",", " ")}
	sum, err := c.intervalPart(field)
	for err == nil && c.rest != "" {
		var part Value
		part, err = c.intervalPart(field)
		if err == nil {
			sum, err = addIntervals(sum, part)
		}
	}
	if err == nil && ago {
		return negateInterval(sum)
	}
	return sum, err
}

// take reads the longest run of the given characters, and the spaces round it.
func (c *cursor) take(characters string) string {
	c.skipSpace()
	run := c.rest[:len(c.rest)-len(strings.TrimLeft(c.rest, characters))]
	c.rest = c.rest[len(run):]
	c.skipSpace()
	return run
}

// intervalPart reads an amount with its unit, a clock, or years-months.
func (c *cursor) intervalPart(field string) (Value, error) {
	sign := c.take("+-")
	number := c.take("0123456789.:-")
	if strings.ContainsAny(number, ":-") && len(sign) < 2 {
		v, err := parseCompound(number)
		if err == nil && sign == "-" {
			return negateInterval(v)
		}
		return v, err
	}
	name := c.take("abcdefghijklmnopqrstuvwxyz")
	if name == "" && c.rest == "" {
		name = field
	} else if name == "" && strings.Contains(c.rest, ":") {
		name = "day"
	}
	amount, err := parseDecimal(sign + number)
	if _, size := unitNamed(name); err == nil && size != (unit{}) {
		return size.times(amount)
	}
	return Null, errSyntax
}

func parseCompound(text string) (Value, error) {
	c := cursor{rest: text}
	var months, hours, minutes, micros int64
	if strings.Contains(text, ":") {
		hours, minutes, micros, _ = c.clock()
	} else {
		years, divided, extra := c.number(1, 9), c.skip("-"), c.number(1, 2)
		months, c.failed = 12*years+extra, c.failed || !divided || extra > 11
	}
	if c.failed || c.rest != "" || minutes > 59 || micros > microsPerMinute {
		return Null, errSyntax
	}
	whole, wholeFits := multiplyInts(hours, microsPerHour)
	total, totalFits := addInts(whole, minutes*microsPerMinute+micros)
	if !wholeFits || !totalFits {
		return Null, errIntervalRange
	}
	return IntervalValue(months, 0, total)
}
