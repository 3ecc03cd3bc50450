package duckdb

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
	"github.com/weir/weir/stats"
)

// ErrViolation reports data that breaks a declared constraint.
var ErrViolation = errors.New("the data violates the schema")

// Verify checks the keys, foreign keys and NOT NULL constraints that the tables declare and the database does not
// enforce. It skips a table if known, which may be nil, records that the same constraints held on the same files.
func (db *DB) Verify(ctx context.Context, tables []*catalog.Table, known *stats.Set) error {
	v := db.newVerifier()
	for _, table := range tables {
		record := ""
		if t := known.Table(table); t != nil {
			record = t.Verified
		}
		if _, err := v.verify(ctx, table, record); err != nil {
			return err
		}
	}
	return nil
}

type verifier struct {
	db *DB
	// digests holds those of the files that have been read.
	digests map[string]string
}

func (db *DB) newVerifier() *verifier { return &verifier{db, map[string]string{}} }

// check is a query that returns a row that violates a constraint, and the words that go before and after it.
type check struct {
	query, before, after string
	// reads is the other table that the query reads, if any.
	reads catalog.Name
}

// verify runs a table's checks unless the given record says that they passed, and returns the record that says so.
func (v *verifier) verify(ctx context.Context, table *catalog.Table, known string) (record string, err error) {
	relation, err := v.db.Relation(table.FullName())
	if err != nil {
		return "", err
	}
	checks := checksOf(table, relation.(*catalog.Table))
	if len(checks) == 0 {
		return "", nil
	}
	if record, err = v.record(ctx, table, checks); err != nil || record != "" && record == known {
		return record, err
	}
	for _, c := range checks {
		if c.reads.Name != "" {
			if _, err := v.db.Relation(c.reads); err != nil {
				return "", fmt.Errorf("a foreign key of %q: %w", table.FullName(), err)
			}
		}
		rows, err := engine.Query(ctx, v.db, c.query)
		if err != nil {
			return "", fmt.Errorf("verifying %q: %w", table.FullName(), err)
		}
		if len(rows) > 0 {
			return "", fmt.Errorf("%w: in table %q, %s %s%s", ErrViolation, table.FullName(), c.before, showRow(rows[0]), c.after)
		}
	}
	return record, nil
}

func showRow(row []scalar.Value) string {
	texts := make([]string, len(row))
	for i, v := range row {
		if texts[i] = v.String(); v.Kind() == scalar.KindText {
			texts[i] = fmt.Sprintf("%.60q", v.Text())
		}
	}
	return "(" + strings.Join(texts, ", ") + ")"
}

// checksOf returns the checks of what a table declares beyond what is enforced on it.
func checksOf(table, enforced *catalog.Table) []check {
	var checks []check
	const shownColumns = 6
	var leading []string
	for _, c := range table.Columns[:min(len(table.Columns), shownColumns)] {
		leading = append(leading, sqlgen.Quote(c.Name))
	}
	for _, c := range table.Columns {
		if at := enforced.Ordinal(c.Name); c.NotNull && (at < 0 || !enforced.Columns[at].NotNull) {
			checks = append(checks, check{
				query:  fmt.Sprintf("SELECT %s FROM %s WHERE %s IS NULL LIMIT 1", strings.Join(leading, ", "), from(table), sqlgen.Quote(c.Name)),
				before: fmt.Sprintf("column %q is NULL in the row that starts with", c.Name),
			})
		}
	}
	for _, key := range table.Keys {
		if !slices.ContainsFunc(enforced.Keys, func(k catalog.Key) bool { return namesOf(enforced, k.Columns) == namesOf(table, key.Columns) }) {
			names, _ := columnsAt(table, key.Columns)
			checks = append(checks, check{
				query: fmt.Sprintf("SELECT %s FROM %s WHERE %s GROUP BY %[1]s HAVING count(*) > 1 ORDER BY %[1]s LIMIT 1",
					strings.Join(names, ", "), from(table), allFilled(names)),
				before: "the key " + namesOf(table, key.Columns) + " =", after: " occurs more than once",
			})
		}
	}
	for _, key := range table.ForeignKeys {
		if !slices.ContainsFunc(enforced.ForeignKeys, func(k catalog.ForeignKey) bool {
			return namesOf(enforced, k.Columns) == namesOf(table, key.Columns) && k.References == key.References && slices.Equal(k.Referenced, key.Referenced)
		}) {
			checks = append(checks, foreignKeyCheck(table, key))
		}
	}
	return checks
}

func namesOf(t *catalog.Table, ordinals []int) string {
	names := make([]string, len(ordinals))
	for i, ordinal := range ordinals {
		names[i] = scalar.QuoteIdent(t.Columns[ordinal].Name)
	}
	return "(" + strings.Join(names, ", ") + ")"
}

func foreignKeyCheck(table *catalog.Table, key catalog.ForeignKey) check {
	names, _ := columnsAt(table, key.Columns)
	equalities := make([]string, len(names))
	for i, name := range names {
		names[i] = "child." + name
		equalities[i] = names[i] + " = parent." + sqlgen.Quote(key.Referenced[i])
	}
	return check{
		query: fmt.Sprintf("SELECT %s FROM %s child ANTI JOIN %s parent ON %s WHERE %s ORDER BY ALL LIMIT 1",
			strings.Join(names, ", "), from(table), sqlgen.QuoteName(key.References), strings.Join(equalities, " AND "), allFilled(names)),
		before: "the foreign key " + namesOf(table, key.Columns) + " =", after: fmt.Sprintf(" is not in table %q", key.References),
		reads: key.References,
	}
}

// record digests the checks, the types that the data is read as, and the files that it is read from.
// It is empty where those are not known: for a table in memory, or a view.
func (v *verifier) record(ctx context.Context, table *catalog.Table, checks []check) (string, error) {
	digest, names := sha256.New(), []catalog.Name{table.FullName()}
	for _, c := range checks {
		if fmt.Fprintln(digest, c.query); c.reads.Name != "" {
			names = append(names, c.reads)
		}
	}
	for _, c := range table.Columns {
		fmt.Fprintln(digest, c.Type)
	}
	for _, name := range names {
		paths, err := v.filesOf(ctx, name)
		if err != nil || len(paths) == 0 {
			return "", err
		}
		for _, path := range paths {
			if v.digests[path] == "" {
				if v.digests[path], err = digestFile(path); err != nil {
					return "", err
				}
			}
			fmt.Fprintln(digest, v.digests[path])
		}
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

func (v *verifier) filesOf(ctx context.Context, name catalog.Name) ([]string, error) {
	if v.db.folder != nil {
		return v.db.Files(name), nil
	}
	rows, err := engine.Query(ctx, v.db, `SELECT path FROM duckdb_databases() WHERE path IS NOT NULL
		AND database_name IN (SELECT database_name FROM duckdb_tables() WHERE `+named(name)+")")
	if len(rows) == 0 {
		return nil, err
	}
	return []string{rows[0][0].Text(), rows[0][0].Text() + ".wal"}, nil
}

// digestFile hashes a small file whole. A large one is known by its size, its time of change and its two ends.
func digestFile(path string) (string, error) {
	const whole, end = 16 << 20, 1 << 20
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "absent", nil
	} else if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	content := io.Reader(file)
	if size := info.Size(); size > whole {
		stamp := strings.NewReader(fmt.Sprint(size, info.ModTime().UnixNano()))
		content = io.MultiReader(stamp, io.NewSectionReader(file, 0, end), io.NewSectionReader(file, size-end, end))
	}
	digest := sha256.New()
	_, err = io.Copy(digest, content)
	return string(digest.Sum(nil)), err
}
