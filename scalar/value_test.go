package scalar_test

import (
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/scalar"
)

// samples holds ordinary and extreme values of each type.
var samples = map[string]string{
	"boolean":     "t|f",
	"smallint":    "0|-1|2|32767|-32768",
	"integer":     "0|-1|2|2147483647|-2147483648",
	"bigint":      "0|-1|2|9007199254740993|9223372036854775807|-9223372036854775808",
	"numeric":     "0|-1.00|2|0.5|9007199254740993.0|9223372036854775808|-1e400|1e-400|-9.223372036854775808",
	"real":        "0|-1|0.5|3e38|NaN",
	"float8":      "0|-0|-1|0.5|9007199254740992|9223372036854775808|1e308|1e-308|NaN|-Infinity",
	"text":        `|year|%ö_|\|(|FM"`,
	"date":        "1970-01-01|1969-12-31|4000-01-01 BC|275760-09-13",
	"time":        "00:00|12:34:56.789|24:00",
	"timestamp":   "1970-01-01|1969-12-31 23:59:59.5|4000-01-01 BC|275760-09-13 23:59",
	"timestamptz": "1970-01-01 01:00+01|2020-02-29 10:00",
	"interval":    "0|1 mon|30 days|29 days 24:00|-1 day 00:00:01|-600000 years|2147483647 days|900000000 hours",
}

func samplesOf(t scalar.Type) (values []scalar.Value) {
	if t == scalar.AnyType {
		t = scalar.Int
	}
	for name, texts := range samples {
		if typeOf(name) == t.Base() {
			for text := range strings.SplitSeq(texts, "|") {
				values = append(values, must(scalar.Parse(text, t.Base())))
			}
		}
	}
	return values
}

func TestValueIsSmall(t *testing.T) { assert.EqualValues(t, 32, unsafe.Sizeof(scalar.Null)) }

func TestStringParsesBack(t *testing.T) {
	for name := range samples {
		for _, v := range samplesOf(typeOf(name)) {
			assert.Equal(t, v, must(scalar.Parse(v.String(), typeOf(name))), "%s %s", name, v)
		}
	}
}

func TestCompareIsAnOrderThatHashRespects(t *testing.T) {
	for _, family := range [][]scalar.Type{
		{scalar.BigInt, scalar.Decimal}, {scalar.BigInt, scalar.Real, scalar.Double}, {scalar.Date, scalar.Timestamp, scalar.TimestampTZ},
		{scalar.Interval}, {scalar.Text}, {scalar.Bool}, {scalar.Time},
	} {
		values := []scalar.Value{scalar.Null}
		for _, typ := range family {
			values = append(values, samplesOf(typ)...)
		}
		for _, a := range values {
			require.LessOrEqual(t, a.Compare(scalar.Null), 0)
			for _, b := range values {
				require.Equal(t, a.Compare(b), -b.Compare(a), "%s, %s", a, b)
				require.True(t, a.Compare(b) != 0 || a.Hash() == b.Hash(), "%s, %s", a, b)
				for _, c := range values {
					require.False(t, a.Compare(b) <= 0 && b.Compare(c) <= 0 && a.Compare(c) > 0, "%s, %s, %s", a, b, c)
				}
			}
		}
	}
	half, alsoHalf := scalar.DecimalValue(50, 2), scalar.DoubleValue(0.5)
	assert.Zero(t, half.Compare(alsoHalf))
	assert.Equal(t, half.Hash(), alsoHalf.Hash())
	assert.NotEqual(t, scalar.IntValue(1<<60).Hash(), scalar.IntValue(1<<60+1).Hash())
}

func TestDatesAndTimestampsShareANumberLine(t *testing.T) {
	noon := time.Date(1970, 1, 11, 12, 0, 0, 0, time.UTC)
	assert.InDelta(t, 10.0, scalar.DateOf(noon).Float(), 0)
	assert.InDelta(t, 10.5, scalar.TimestampValue(noon.UnixMicro()).Float(), 0)
}

func TestParseIntervalWithField(t *testing.T) {
	assert.Equal(t, "90 days", must(scalar.ParseInterval("90", "day")).String())
	assert.Equal(t, "1 year", must(scalar.ParseInterval("1.5", "year")).String())
	assert.Equal(t, "1 day 02:00:00", must(scalar.ParseInterval("1 day 2:30", "hour")).String())
	assert.Equal(t, "00:00:01.5", must(scalar.ParseInterval("1.5", "second")).String())
}

func TestStoreRefusesWhatCastCuts(t *testing.T) {
	short := typeOf("varchar(2)")
	assert.Equal(t, "ab", must(scalar.Convert(scalar.TextValue("abc"), short)).Text())
	assert.Equal(t, "ab", must(scalar.Store(scalar.TextValue("ab  "), short)).Text())
	_, err := scalar.Store(scalar.TextValue("abc"), short)
	assert.EqualError(t, err, "value too long for type varchar(2)")
}

func FuzzParse(f *testing.F) {
	for _, texts := range samples {
		for text := range strings.SplitSeq(texts, "|") {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name := range samples {
			if v, err := scalar.Parse(text, typeOf(name)); err == nil {
				again, err := scalar.Parse(v.String(), typeOf(name))
				require.NoError(t, err)
				require.Equal(t, v, again, name)
			}
		}
	})
}
