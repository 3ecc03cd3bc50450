//go:build cgo

package duckdb_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/scalar"
)

func readCSV(t *testing.T, text string, declared ...catalog.Column) (string, error) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "Sales.csv"), []byte(text), 0o600))
	db, err := duckdb.OpenDir(dir, catalog.NewMemory(&catalog.Table{Name: "sales", Columns: declared}))
	require.NoError(t, err)
	defer db.Close()
	return dump(t, db, "sales")
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"clean":    "id,day,amount\n1,2024-01-13,1200.50\n2,2024-02-01,\n",
		"windows":  "\ufeffID,Day, Amount\r\n1,2024-01-13,1200.50\r\n2,2024-02-01,\r\n",
		"european": "id;day;amount\n1;13.01.2024;1.200,50\n2;01.02.2024;\n",
		"american": "id,day,amount\n1,1/13/2024,\"1,200.50\"\n2,2/1/2024,N/A\n",
		"title":    "Sales of 2024\n\nid,day,amount\n1,13 Jan 2024,1200.50\n\n2,1 Feb 2024,\n",
		"padded title": "Sales,,,\n,,,\nid,day,amount,\n" +
			"1,\"January 13, 2024\",1200.50,\n2,\"February 1, 2024\",,\n,,,\n",
		"old Mac":       "id,day,amount\r1,2024-01-13,1200.50\r2,2024-02-01,\r",
		"mixed endings": "id,day,amount\r\n1,2024-01-13,1200.50\n2,2024-02-01,\r\n",
		"spaced":        "\"id\", \"day\", amount\n1, \"Jan 13, 2024\", 1200.50\n2, \"Feb 1, 2024\", NA\n",
		"long title": "\"Sales\nof 2024\"\r\nBy day\r\n" +
			"id|day|amount\r\n1|2024-01-13|1 200,50\r\n2|2024-02-01|\r\n",
		"sep line":        "sep=;\nid;day;amount\n1;2024-01-13;1200,50\n2;2024-02-01;\n",
		"tabs and spaces": "id\tday\tamount\n 1\t2024/01/13\t1200.50 \n2\t2024/02/01\t\n",
	} {
		got, err := readCSV(t, text)
		require.NoError(t, err, name)
		assert.Equal(t, "id bigint, day date, amount numeric(18,2) [[1 2024-01-13 1200.50] [2 2024-02-01 NULL]]",
			got, name)
	}
}

func TestCSVTextStaysText(t *testing.T) {
	got, err := readCSV(t, "house, name\n1, Ann\n2, \n3, Bo\n12A, Cy\n")
	require.NoError(t, err)
	assert.Equal(t, "house text, name text [[1 Ann] [2 NULL] [3 Bo] [12A Cy]]", got)
}

func TestCSVThatCannotBeTrusted(t *testing.T) {
	for text, cause := range map[string]string{
		"id,day\n1,01/02/2024\n":               `"01/02/2024", may be 2024-02-01 or 2024-01-02`,
		"id,day\n1,13/02/2024\n2,02/13/2024\n": `line 3, "02/13/2024"`,
		"id,day\n1,13/02/24\n":                 "write dates as 2024-12-31",
		"id;n\n1;1.234\n":                      "may be 1.234 or 1234",
		"a,b\nx,y\nz,w,q\n1,2,3\n":             "has more cells than the header's 2",
		"a,b,c\n1,2,3\n4,5\n":                  "has fewer cells",
		"a,b\n1,2\na,b\n":                      "repeats the header",
		"a,b\n1,2\n2,2\n3,2\nTotal,6\n":        `"Total", is not a number`,
		"1,2\n3,4\n":                           "needs a header row",
		"Lisbon,5\nOsaka,6\n":                  "needs a header row",
		"tags\nred;blue\ngreen;red\n":          `"tags", may be a title or the header`,
		"name,\nAnn,x\nBo,y\n":                 `"name,", may be a title or the header`,
		"a,,\nx,y,z\np,q,r\n":                  `"a,,", may be a title or the header`,
		",a,\nx,2020,z\np,2021,r\n":            `",a,", may be a title or the header`,
		"t\nx\na\tb\nc\td\ne\tf\n":             `"t", may be a title or the header`,
		"title\nHome\nAbout\nShop,Acme\n":      `"title", may be a title or the header`,
		"Report\n\"\"\nname\nAnn\n":            `"Report", may be a title or the header`,
		"Report\n\nname\nAnn\n":                `"Report", may be a title or the header`,
		"a,b\n1,\"open\n2,x\n":                 "quotes that pair up",
		"a,b\r\n1,x\n2,\"open\r\n3,x\n":        "quote",
		"a,b\n1,2024-02-30\n":                  "mend the cell",
		"\xff\xfea\x00,\x00b\x00\n\x00":        "UTF-8",
		"a,A\n1,2\n":                           "two columns",
		"a,b\n1,caf\xe9\n":                     "UTF-8",
		"":                                     "empty",
	} {
		_, err := readCSV(t, text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func TestCSVRowThatIsTooLong(t *testing.T) {
	_, err := readCSV(t, "a,b\n1,"+strings.Repeat("x", 3<<20)+"\n")
	assert.ErrorContains(t, err, "longer than the 2 MB")
}

func TestDeclaredTypesApply(t *testing.T) {
	const text = "zip,n\n01234,7\n10001,2.5\n"
	got, err := readCSV(t, text,
		catalog.Column{Name: "zip", Type: scalar.Int}, catalog.Column{Name: "n", Type: scalar.Text})
	require.NoError(t, err)
	assert.Equal(t, "zip integer, n text [[1234 7] [10001 2.5]]", got)
	_, err = readCSV(t, text, catalog.Column{Name: "n", Type: scalar.Int})
	require.ErrorContains(t, err, `"2.5", is not a whole number`)
	_, err = readCSV(t, text, catalog.Column{Name: "city", Type: scalar.Text})
	require.ErrorContains(t, err, `declares a column "city"`)
	got, err = readCSV(t, "at\n2024-01-13 10:00:00.1234561\n", catalog.Column{Name: "at", Type: scalar.Timestamp})
	require.NoError(t, err)
	assert.Equal(t, "at timestamp [[2024-01-13 10:00:00.123456]]", got)
}

func TestDeclaredColumnsSettleTheHeader(t *testing.T) {
	for text, want := range map[string]string{
		"a,,\nx,y,z\np,q,r\n":      "a text, column2 text, column3 text [[x y z] [p q r]]",
		"Report,,\na,b,c\np,q,r\n": "a text, b text, c text [[p q r]]",
		"A\nred;blue\ngreen;red\n": "a text [[red;blue] [green;red]]",
	} {
		got, err := readCSV(t, text, catalog.Column{Name: "a", Type: scalar.Text})
		require.NoError(t, err, text)
		assert.Equal(t, want, got)
	}
	got, err := readCSV(t, "Sales\nid;sales\n1;2\n",
		catalog.Column{Name: "id", Type: scalar.Int}, catalog.Column{Name: "sales", Type: scalar.Int})
	require.NoError(t, err)
	assert.Equal(t, "id integer, sales integer [[1 2]]", got, "a title may be one of the names")
}

func TestCSVKeepsEveryRow(t *testing.T) {
	for text, want := range map[string]string{
		",amount\nLisbon,5\nOsaka,6\n":               "column1 text, amount bigint [[Lisbon 5] [Osaka 6]]",
		"amount,\n5,Lisbon\n6,Osaka\n":               "amount bigint, column2 text [[5 Lisbon] [6 Osaka]]",
		",0\n0,5\n1,6\n":                             "column1 bigint, 0 bigint [[0 5] [1 6]]",
		"country,2020\nPeru,5\n":                     "country text, 2020 bigint [[Peru 5]]",
		"title\nHome\n\nAbout\nShop | Acme\n":        "title text [[Home] [About] [Shop | Acme]]",
		"tags\nred\nblue\nred;blue\ngreen;red\n":     "tags text [[red] [blue] [red;blue] [green;red]]",
		"id,code\n1,\"a;\nb;\nc\"\n":                 "id bigint, code text [[1 a;\nb;\nc]]",
		"\"i\nd\",s\r\n1,\"a\nb\"\r\n2,5\" pipe\r\n": "i\nd bigint, s text [[1 a\nb] [2 5\" pipe]]",
		"Report\nname,city\nAnn,Oslo\n":              "name text, city text [[Ann Oslo]]",
		"\ufeff\"i\nd\",s\r\n1,a\r\n":                "i\nd bigint, s text [[1 a]]",
		"\ufeff\"A, b\"\n\n,\nid,s\n1,a\n":           "id bigint, s text [[1 a]]",
		"Report,\n,\nname,city\nAnn,Oslo\n":          "name text, city text [[Ann Oslo]]",
		"n\n1\n\"\"\n\n3\n":                          "n bigint [[1] [NULL] [3]]",
		"Report\n\"\"\nid,s\n1,a\n\"\"\n":            "id bigint, s text [[1 a]]",
		"word\nthe\nword\n":                          "word text [[the] [word]]",
		"# exported: today\nname\nAnn\n":             "name text [[Ann]]",
		"size 5\";b\n1;x\n2;y\n":                     "size 5\" bigint, b text [[1 x] [2 y]]",
		"a,b\n":                                      "a text, b text []",
		"\"a\nb\"\nx\n":                              "a\nb text [[x]]",
		"\"a\"\" FROM x; --\",@'\n1,NA\n2, 3\n":      "a\" from x; -- bigint, @' bigint [[1 NULL] [2 3]]",
	} {
		got, err := readCSV(t, text)
		require.NoError(t, err, text)
		assert.Equal(t, want, got)
	}
}

func TestCSVCellsLoseNothing(t *testing.T) {
	for cells, want := range map[string]string{
		"192.168.100.200|172.217.160.110": "text [[192.168.100.200] [172.217.160.110]]",
		"+4915112345|+3312345678":         "text [[+4915112345] [+3312345678]]",
		"1|2|3|+4":                        "text [[1] [2] [3] [+4]]",
		"12E345|99":                       "text [[12E345] [99]]",
		"1e-400|99":                       "text [[1e-400] [99]]",
		"007|12":                          "text [[007] [12]]",
		"9007199254740993|1e3":            "text [[9007199254740993] [1e3]]",
		strings.Repeat("9", 39):           "text [[" + strings.Repeat("9", 39) + "]]",
		"12345678901234567890":            "numeric(38,0) [[12345678901234567890]]",
		"0.12345678901234567890123":       "numeric(38,23) [[0.12345678901234567890123]]",
		"2024-01-13 10:00:00.123456789":   "text [[2024-01-13 10:00:00.123456789]]",
		"10:00:00.1234567":                "text [[10:00:00.1234567]]",
		`"1,5"|1e+05|"2,5e-01"`:           "double precision [[1.5] [100000] [0.25]]",
		"1.5e3|2":                         "double precision [[1500] [2]]",
		"1.234.567|12":                    "bigint [[1234567] [12]]",
		"TRUE| false":                     "boolean [[t] [f]]",
		"01/01/2024|02/02/2024":           "date [[2024-01-01] [2024-02-02]]",
		"1/13/2024 1:05 PM":               "timestamp [[2024-01-13 13:05:00]]",
		"2024-01-13 10:00:00 +0200":       "timestamptz [[2024-01-13 08:00:00+00]]",
	} {
		got, err := readCSV(t, "v\n"+strings.ReplaceAll(cells, "|", "\n"))
		require.NoError(t, err, cells)
		assert.Equal(t, "v "+want, got)
	}
}

// Past its first rows, a file is checked by DuckDB as it loads. A row there must count as it does among the first.
func TestCSVLateRowsCountAsEarlyOnes(t *testing.T) {
	for usual, odd := range map[string][]string{
		"1,5": {"2,5.25", "2,007", "2,+5", "2,1e3", "2,NA", "2, 6", "2,1_000",
			"2,Total", ",", " ", "2", "2,3,4"},
		"1,5.5":         {"2,5.125", "2,123456789012345678.5", "2,05.5", "2,12E345", "2,.5"},
		"1,\"1,200.5\"": {"2,5.25", "2,\"1,20\""},
		"1,1 200":       {"2,\"1,200\"", "2,\"1,5\""},
		"1,1e3":         {"2,12E345", "2,9007199254740993"},
		"1,":            {"2,7", "2,x"},
		"1,NA":          {"2,7"},
		"1,2024-01-05":  {"2,2024-01-05 10:00:00", "2,05/01/2024", "2,2024-02-30", "2,2024-1-5", "2, 024-01-05"},
		"1,10:00:00.5":  {"2,10:00:00.123456789"},
		"1":             {`""`, "", " ", "x"},
		"1,01/01/2024":  {"2,01/02/2024", "2,01/13/2024"},
		"x,y":           {"a,b", "z,caf\xe9", "z,\"open"},
	} {
		start, bulk := "a,b\n"+usual+"\n", strings.Repeat(usual+"\n", 10100)
		if !strings.Contains(usual, ",") {
			start = "a\n" + usual + "\n"
		}
		for _, row := range odd {
			early, earlyErr := readCSV(t, start+row+"\n"+bulk)
			late, lateErr := readCSV(t, start+bulk+row+"\n")
			require.Equal(t, earlyErr == nil, lateErr == nil, "%q among %q: %v, %v", row, usual, earlyErr, lateErr)
			assert.Equal(t, tally(early), tally(late), "%q among %q", row, usual)
		}
	}
}

// tally counts the parts of a dump, whatever the order of its rows.
func tally(dump string) map[string]int {
	counts := map[string]int{}
	for _, part := range strings.FieldsFunc(dump, func(r rune) bool { return r == '[' || r == ']' }) {
		counts[part]++
	}
	return counts
}

func TestCSVCompressedUnderAnOddName(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, "a\tb\n1\tx\n")
	require.NoError(t, w.Close())
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "it's [1].TSV.GZ"), packed.Bytes(), 0o600))
	got, err := dump(t, openDir(t, dir), "it's [1]")
	require.NoError(t, err)
	assert.Equal(t, "a bigint, b text [[1 x]]", got)
}

func TestCSVLoadReportsAndStops(t *testing.T) {
	dir := t.TempDir()
	text := "a,b\n\n,\n" + strings.Repeat("1,2\n", 200000) // the blank row makes Weir read all the others first
	require.NoError(t, os.WriteFile(filepath.Join(dir, "t.csv"), []byte(text), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var shares []float64
	db, err := duckdb.OpenDirContext(ctx, dir, duckdb.DirOptions{Progress: func(_ string, share float64) {
		shares = append(shares, share)
		cancel()
	}})
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Relation(catalog.Name{Name: "t"})
	require.ErrorIs(t, err, context.Canceled)
	assert.Less(t, shares[0], 0.5)
	assert.InDelta(t, 1, shares[len(shares)-1], 0)
}
