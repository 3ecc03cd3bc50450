package scalar

import (
	"fmt"
	"math"
	"regexp"
	"strings"
)

// numberPattern matches the formats that Weir evaluates: digits with separators and a point, between plain texts.
var numberPattern = regexp.MustCompile(`^(FM|fm)?([$%# ]*)([90][90,G]*)(?:([.D])([90]+))?([$% ]*)$`)

type numberFormat struct {
	compact                  bool
	prefix, suffix           string
	whole, point, fractional string
}

func parseNumberFormat(format string) (numberFormat, error) {
	m := numberPattern.FindStringSubmatch(format)
	if m == nil {
		return numberFormat{}, fmt.Errorf("the number format %.40q cannot be evaluated here", format)
	}
	f := numberFormat{compact: m[1] != "", prefix: m[2], whole: m[3], point: m[4], fractional: m[5], suffix: m[6]}
	return f, nil
}

func numberToChar(v, format Value) (Value, error) {
	f, err := parseNumberFormat(format.s)
	if err != nil {
		return Null, err
	}
	var digits string
	switch x := v.Float(); {
	case !v.IsFinite():
		return Null, fmt.Errorf("to_char of %s cannot be evaluated here", v)
	case !v.isFloat():
		digits = roundDecimal(v, len(f.fractional), halfAway).String()
	default:
		reliable := v.Kind().reliableDigits() - len(fmt.Sprintf("%.0f", math.Abs(x)))
		f.fractional = f.fractional[:min(len(f.fractional), max(reliable, 0))]
		digits = fmt.Sprintf("%.*f", len(f.fractional), x)
	}
	return TextValue(f.prefix + f.fill(strings.CutPrefix(digits, "-")) + f.suffix), nil
}

// fill writes digits, which have the format's scale, into its places. A number that is too large shows as # signs.
func (f numberFormat) fill(digits string, negative bool) string {
	whole, fraction, _ := strings.Cut(digits, ".")
	places := strings.Count(f.whole, "9") + strings.Count(f.whole, "0")
	if f.compact {
		forced := strings.LastIndexByte(f.fractional, '0') + 1
		fraction = fraction[:max(len(strings.TrimRight(fraction, "0")), forced)]
	}
	if whole == "0" && fraction != "" {
		whole = ""
	}
	if len(whole) > places {
		whole, fraction = strings.Repeat("#", places), strings.Repeat("#", len(f.fractional))
	}
	var blanks, text string
	for _, place := range f.whole {
		isDigit := place == '9' || place == '0'
		switch {
		case isDigit && places <= len(whole):
			text += whole[len(whole)-places:][:1]
		case place == '0', isDigit && text != "":
			text += "0"
		case text != "":
			text += ","
		default:
			blanks += " "
		}
		if isDigit {
			places--
		}
	}
	if f.fractional != "" {
		text += "." + fraction
	}
	if negative {
		text = "-" + text
	} else {
		blanks += " "
	}
	if f.compact {
		return text
	}
	return blanks + text
}

// plainNumber matches the texts that to_number reads: what a number format could have written.
var plainNumber = regexp.MustCompile(`^([$ ]*)(-?)([\d,]*)(?:\.(\d*))?[$% ]*$`)

// toNumber refuses a text that does not fit the format, from which PostgreSQL would pick some digits.
func toNumber(text, format Value) (Value, error) {
	f, err := parseNumberFormat(format.s)
	if err != nil {
		return Null, err
	}
	m := plainNumber.FindStringSubmatch(text.s)
	if m == nil || !f.holds(m[1], m[3], m[4]) {
		return Null, fmt.Errorf("%.100q does not match the format %.100q", text.s, format.s)
	}
	return Parse(m[2]+strings.ReplaceAll(m[3], ",", "")+"."+m[4][:min(len(m[4]), len(f.fractional))], Decimal)
}

func (f numberFormat) holds(prefix, whole, fraction string) bool {
	commas, separators := strings.Count(whole, ","), strings.Count(f.whole, ",")+strings.Count(f.whole, "G")
	return strings.TrimSpace(prefix) == strings.TrimSpace(f.prefix) && len(prefix) <= len(f.prefix)+1 &&
		commas <= separators && len(whole)-commas <= len(f.whole)-separators && (fraction == "" || f.point != "")
}
