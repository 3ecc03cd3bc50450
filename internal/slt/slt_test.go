package slt

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/scalar"
)

const sample = `# A comment.
hash-threshold 8
set workers 4

skipif postgresql # not ours
statement error no such.*
DROP TABLE t

onlyif weir
fires A, B
never C
plan costs
SELECT 1,
# Between the lines.
2
----
Values

query II rowsort label-1
----
1
2
`

func TestParse(t *testing.T) {
	for _, text := range []string{sample, byteOrderMark + strings.ReplaceAll(sample, "\n", "\r\n")} {
		f, err := Parse(text)
		require.NoError(t, err)
		require.Len(t, f.Records, 5)
		assert.Equal(t, []string{"workers", "4"}, f.Records[1].Args)
		statement, plan, query := f.Records[2], f.Records[3], f.Records[4]
		assert.True(t, statement.Skipped && statement.Fails)
		assert.Equal(t, "no such.*", statement.Pattern)
		assert.False(t, plan.Skipped)
		assert.Equal(t, []string{"A", "B"}, plan.Fires)
		assert.Equal(t, []string{"C"}, plan.Never)
		assert.Equal(t, 12, plan.Line)
		assert.Equal(t, "SELECT 1,\n\n2", query.Body)
		assert.Equal(t, 13, query.BodyLine)
		assert.Equal(t, []string{"1", "2"}, query.Expected)
		assert.Equal(t, text, string(f.Bytes()))
	}
}

func TestAValueOfSpacesDoesNotEndAnAnswer(t *testing.T) {
	f, err := Parse("query T\nSELECT 1\n----\n \na\n \nquery T\nSELECT 2\n")
	require.NoError(t, err)
	require.Len(t, f.Records, 2)
	assert.Equal(t, []string{" ", "a"}, f.Records[0].Expected)
}

func TestMalformed(t *testing.T) {
	for text, want := range map[string]string{
		"\nqeury I\nSELECT 1":          `line 2: unknown record "qeury"; did you mean "query"?`,
		"query X\nSELECT 1":            `line 1: a query needs one of I, R and T for each column, not "X"`,
		"query I sorted\nSELECT 1":     `line 1: a query's order is nosort, rowsort or valuesort, not "sorted"`,
		"query I\n----\n1":             "line 1: the query record has no SQL",
		"statement\nSELECT 1":          `line 1: write "statement ok" or "statement error"`,
		"statement ok\nSELECT 1\n----": "line 1: a statement record has no ---- part",
		"fires A\n\nplan\nSELECT 1":    "line 1: a record must follow this line, with no blank line between",
		"fires A\nset workers 2":       "line 2: fires and never must stand above a record with SQL, not above set",
		"never\nplan\nSELECT 1":        "line 1: never needs a name",
	} {
		_, err := Parse(text)
		assert.EqualError(t, err, want)
	}
}

func TestRewriteKeepsAllElse(t *testing.T) {
	f, err := Parse("# one\r\nquery I\r\nSELECT 1\r\n----\r\n7\r\n8\r\n\r\n# two\r\nplan\r\nSELECT 2")
	require.NoError(t, err)
	f.Records[0].Rewrite([]string{"1"})
	f.Records[1].Rewrite([]string{"Values"})
	assert.Equal(t, "# one\r\nquery I\r\nSELECT 1\r\n----\r\n1\r\n\r\n# two\r\nplan\r\nSELECT 2\r\n----\r\nValues\r\n",
		string(f.Bytes()))
}

func TestAnswer(t *testing.T) {
	rows := [][]scalar.Value{
		{scalar.IntValue(9), scalar.IntValue(2), scalar.TextValue("")},
		{scalar.DecimalValue(109, 1), scalar.Null, scalar.TextValue("é\n")},
		{scalar.DoubleValue(-0.5), scalar.DecimalValue(15, 1), scalar.BoolValue(true)},
	}
	r := &Record{Types: "IRT", Sort: RowSort}
	assert.Equal(t, []string{"0", "1.500", "t", "10", "NULL", "@@@", "9", "2.000", "(empty)"},
		r.Answer(rows, Layout{}))
	assert.Equal(t, []string{"0 | 1.500 | t", "10 | NULL | @@@", "9 | 2.000 | (empty)"},
		r.Answer(rows, Layout{Rows: true}))

	one := [][]scalar.Value{{scalar.IntValue(1)}}
	r = &Record{Types: "I", Expected: []string{"5 values hashing to 0"}}
	assert.Equal(t, []string{"1 values hashing to b026324c6904b2a9cb4b88d6d61c81d1"}, r.Answer(one, Layout{}))
}

func FuzzParse(f *testing.F) {
	f.Add(sample)
	f.Add("plan\r\nSELECT 1")
	f.Add(" # x\nstats t rows=1\n a distinct=2\n\nhalt")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Parse(text)
		if err != nil {
			require.ErrorAs(t, err, new(*SyntaxError))
			return
		}
		require.Equal(t, text, string(file.Bytes()))
		for _, r := range file.Records {
			if r.Kind == Plan {
				r.Rewrite([]string{"Values"})
			}
		}
		again, err := Parse(string(file.Bytes()))
		require.NoError(t, err)
		require.Len(t, again.Records, len(file.Records))
	})
}
