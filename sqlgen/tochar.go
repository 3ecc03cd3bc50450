package sqlgen

import (
	"regexp"
	"strings"

	"github.com/weir/weir/scalar"
)

// datePattern divides a format of to_char into quoted texts, words and what stands between them.
// A word is a name, or a run of one letter, so that no longer pattern passes for two short ones.
var datePattern = regexp.MustCompile(
	`"[^"\\]*"|FMMonth|FMDay|Mon|Dy|HH24|HH12|IYYY|IW|MI|AM|PM|Y+|M+|D+|S+|Q|[^A-Za-z"\\]+|.`)

// strftimeCodes holds the patterns that mean the same in strftime.
var strftimeCodes = map[string]string{
	"YYYY": "%Y", "YY": "%y", "IYYY": "%G", "IW": "%V", "MM": "%m", "Mon": "%b", "FMMonth": "%B", "DD": "%d",
	"DDD": "%j",
	"Dy":  "%a", "FMDay": "%A", "HH24": "%H", "HH12": "%I", "MI": "%M", "SS": "%S", "AM": "%p", "PM": "%p",
}

// strftime writes to_char of a timestamp and a constant format, for DuckDB.
func (g *generator) strftime(of term, format *scalar.Expr) term {
	const quarter = "\x01" // strftime has no code for it
	if format.Op() != scalar.OpConst || format.Value().Text() == "" ||
		strings.Contains(format.Value().Text(), quarter) {
		return g.unsupported("to_char with a format that is not a constant text")
	}
	var codes strings.Builder
	for _, part := range datePattern.FindAllString(format.Value().Text(), -1) {
		switch code, ok := strftimeCodes[part]; {
		case ok:
			codes.WriteString(code)
		case part == "Q":
			codes.WriteString(quarter)
		case len(part) > 1 && part[0] == '"', part != `"` && part != `\` && !strings.ContainsFunc(part, isLetter):
			codes.WriteString(strings.ReplaceAll(strings.Trim(part, `"`), "%", "%%"))
		default:
			return g.unsupported("the format %.40q of to_char", format.Value().Text())
		}
	}
	var parts []term
	for i, text := range strings.Split(codes.String(), quarter) {
		if i > 0 {
			parts = append(parts, g.expand("CAST(quarter(CAST($1 AS TIMESTAMP)) AS VARCHAR)", of))
		}
		if text != "" {
			parts = append(parts, g.expand("strftime(CAST($1 AS TIMESTAMP), $2)", of, g.quoted(text)))
		}
	}
	text := combine(joinTerms(parts, " || ", term.operand), infix, parts...)
	if of.volatile {
		return text
	}
	return g.expand("CASE WHEN isfinite($1) THEN $2 END", of, text)
}

func isLetter(r rune) bool { return r|0x20 >= 'a' && r|0x20 <= 'z' }
