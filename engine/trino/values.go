package trino

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	client "github.com/trinodb/trino-go-client/trino"

	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
)

func decode(raw any, typeName string) (scalar.Value, error) {
	switch v := raw.(type) {
	case bool:
		return scalar.BoolValue(v), nil
	case int64:
		return scalar.IntValue(v), nil
	case float64:
		return scalar.DoubleValue(v), nil
	case time.Time:
		return source.TimeValue(v, typeOf(typeName)), nil
	case string:
		if strings.HasPrefix(typeName, "CHAR") {
			v = strings.TrimRight(v, " ")
		}
		if rest, negative := strings.CutPrefix(v, "-"); negative && typeName == "INTERVAL DAY TO SECOND" {
			v = "-" + strings.Replace(rest, " ", " -", 1) // the sign is for the time too
		}
		return scalar.Parse(v, typeOf(typeName).Base())
	}
	return scalar.TextValue(nestedText(raw, typeName)), nil
}

// nestedText writes an array, a map or a row as Trino's command line does. The keys of a map are sorted.
func nestedText(raw any, typeName string) string {
	var parts []string
	switch inner := innerTypes(typeName); v := raw.(type) {
	case nil:
		return "NULL"
	case []byte:
		return fmt.Sprintf(`\x%x`, v)
	case time.Time:
		return v.Format(layoutOf(typeName))
	case []any:
		for _, element := range v {
			parts = append(parts, nestedText(element, inner[0]))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, key+"="+nestedText(v[key], inner[len(inner)-1]))
		}
	case client.Row:
		for i := range v.Len() {
			parts = append(parts, v.Name(i)+"="+nestedText(v.Value(i), inner[min(i, len(inner)-1)]))
		}
	default:
		return fmt.Sprint(raw)
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// innerTypes splits the list in a type's parentheses, in which a field's type comes after its name. It is never empty.
func innerTypes(typeName string) (inner []string) {
	depth, start, quoted := 0, 0, false
	for i, c := range typeName {
		switch {
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '(':
			depth++
			if depth == 1 {
				start = i + 1
			}
		case c == ',' && depth == 1:
			inner, start = append(inner, typeName[start:i]), i+1
		case c == ')':
			depth--
			if depth == 0 {
				return append(inner, typeName[start:i])
			}
		}
	}
	return []string{""}
}

// timeType matches the type of a time or timestamp at the end of a text, with the digits of its seconds.
var timeType = regexp.MustCompile(`(?i)\btime(stamp)?\((\d+)\)( with time zone)?$`)

func layoutOf(typeName string) string {
	m := timeType.FindStringSubmatch(typeName)
	if m == nil {
		return time.DateOnly
	}
	layout := time.TimeOnly
	if m[1] != "" {
		layout = time.DateTime
	}
	if digits, _ := strconv.Atoi(m[2]); digits > 0 {
		layout += "." + strings.Repeat("0", digits)
	}
	if m[3] != "" {
		layout += "-07:00"
	}
	return layout
}

func typeOf(name string) scalar.Type {
	const microDigits, nanoDigits = 6, 9
	name = strings.ToLower(name)
	if m := timeType.FindStringSubmatch(name); m != nil {
		switch digits, _ := strconv.Atoi(m[2]); {
		case digits <= microDigits:
		case digits <= nanoDigits && m[1] != "" && m[3] == "":
			return scalar.TimestampNS
		default:
			return scalar.Opaque(name)
		}
	}
	switch {
	case name == "tinyint":
		return scalar.SmallInt
	case strings.HasPrefix(name, "interval "):
		return scalar.Interval
	case strings.HasPrefix(name, "varchar"), strings.HasPrefix(name, "char"):
		return scalar.Text
	}
	return source.TypeNamed(name)
}
