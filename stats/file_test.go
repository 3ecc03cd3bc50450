package stats_test

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// probes are plans that use every part of a forum's statistics.
func (f *forum) probes() []*logical.Node {
	u, p := f.scan(f.users), f.scan(f.posts)
	some := where(p.Node, is(p.col["score"], scalar.OpGt, 1), is(p.col["user_id"], scalar.OpNe, 3), scalar.Compare(scalar.OpLt, p.col["score"], p.col["id"]))
	wrote := scalar.Eq(u.col["id"], p.col["user_id"])
	return []*logical.Node{groupBy(inner(u.Node, some, wrote), p.col["score"], p.col["user_id"]), joinOf(logical.LeftJoin, u.Node, some, wrote)}
}

func marshal(t testing.TB, set *stats.Set) []byte {
	data, err := set.MarshalBinary()
	require.NoError(t, err)
	return data
}

func TestSaveAndLoad(t *testing.T) {
	f, path := newForum(t, 1000), filepath.Join(t.TempDir(), "forum.stats")
	require.NoError(t, os.WriteFile(path, []byte("old"), 0o644))
	require.NoError(t, f.set.Save(path))
	info, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), info.Mode())
	loaded, err := stats.Load(path)
	require.NoError(t, err)
	assert.Equal(t, marshal(t, &f.set), marshal(t, loaded))
	for _, plan := range f.probes() {
		assert.InEpsilon(t, f.rows(plan), (&world{set: *loaded}).rows(plan), 1e-5)
	}

	dir := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(dir, "taken"), 0o700))
	require.Error(t, f.set.Save(filepath.Join(dir, "taken")))
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, left, 1, "a failed write leaves nothing behind")
}

func valuesOfEveryKind(t testing.TB) *stats.Set {
	columns := map[string]*stats.Column{"mixed": {}}
	for kind, texts := range map[scalar.Type][]string{
		scalar.Bool: {"f", "t"}, scalar.BigInt: {"-9223372036854775808", "9223372036854775807"},
		scalar.Decimal: {"-1.50", "2", "123456789012345678901234567890.1"}, scalar.Real: {"0.1", "NaN"}, scalar.Double: {"-Infinity", "1e300"},
		scalar.Text: {"", "a long shared beginning, é", "a long shared beginning, ü"}, scalar.Date: {"0001-01-01", "2024-02-29"},
		scalar.Time: {"23:59:59.5"}, scalar.Timestamp: {"2024-01-01 10:00"}, scalar.TimestampTZ: {"2024-01-01 10:00+02"},
		scalar.Interval: {"-1 month 2 days 00:00:01.5"},
	} {
		c := &stats.Column{Distinct: 3}
		for _, text := range texts {
			v, err := scalar.Parse(text, kind)
			require.NoError(t, err)
			c.Histogram, c.Terms = append(c.Histogram, v), append(c.Terms, stats.Frequency{Value: v, Fraction: 0.25})
		}
		columns[kind.String()], columns["mixed"].Histogram = c, append(columns["mixed"].Histogram, c.Histogram...)
	}
	var set stats.Set
	set.Put(catalog.Name{Schema: "s", Name: "t"}, &stats.Table{Rows: 3, Columns: columns, Verified: "abc"})
	return &set
}

func TestValuesSurviveTheFile(t *testing.T) {
	set := valuesOfEveryKind(t)
	var loaded stats.Set
	require.NoError(t, loaded.UnmarshalBinary(marshal(t, set)))
	assert.Equal(t, set, &loaded)
}

func TestBadFiles(t *testing.T) {
	good := marshal(t, &newForum(t, 20).set)
	changed := func(at int) []byte {
		data := slices.Clone(good)
		data[at]++
		return data
	}
	for want, data := range map[string][]byte{
		"not a statistics file":                            []byte("id,name\n1,a long enough row\n"),
		"format version 2, and this build reads version 1": changed(8),
		"damaged: its checksum is wrong":                   changed(len(good) / 2),
		"damaged":                                          good[:len(good)-1],
	} {
		path := filepath.Join(t.TempDir(), "bad.stats")
		require.NoError(t, os.WriteFile(path, data, 0o600))
		_, err := stats.Load(path)
		require.ErrorContains(t, err, want)
		require.ErrorContains(t, err, path)
	}
}

func TestCheck(t *testing.T) {
	f := newForum(t, 20)
	require.NoError(t, f.set.Check(f.users, table("new", 0, "x"), table("badges", 0, "user_id", "added")))
	retyped := f.users.Clone()
	retyped.Columns[1].Type = scalar.Text
	for want, other := range map[string]*catalog.Table{
		`table "users" has no column "rank"`:                     table("users", 1, "id"),
		`column "rank" of table "users" was integer and is text`: retyped,
		`they have no table "other"`:                             table("other", 1, "id"),
	} {
		err := f.set.Check(other)
		require.ErrorIs(t, err, stats.ErrMismatch)
		require.ErrorContains(t, err, want)
	}
}

// FuzzUnmarshal mends the checksum, so that changes reach the decoder, and estimates from whatever that accepts.
func FuzzUnmarshal(f *testing.F) {
	const header = 16
	forum := newForum(f, 12)
	good, probes := marshal(f, &forum.set), forum.probes()
	f.Add(good[header:])
	f.Add(marshal(f, valuesOfEveryKind(f))[header:])
	f.Fuzz(func(t *testing.T, body []byte) {
		data := binary.LittleEndian.AppendUint32(slices.Clone(good[:header-4]), crc32.ChecksumIEEE(body))
		var w world
		if err := w.set.UnmarshalBinary(append(data, body...)); err != nil {
			require.ErrorIs(t, err, stats.ErrDamaged)
			return
		}
		for _, plan := range probes {
			rows := w.rows(plan)
			require.True(t, rows > 0 && !math.IsInf(rows, 0), rows)
		}
	})
}

func BenchmarkUnmarshal(b *testing.B) {
	data := marshal(b, &newForum(b, 5000).set)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		require.NoError(b, new(stats.Set).UnmarshalBinary(data))
	}
}
