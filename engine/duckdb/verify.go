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
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/internal/constraint"
	"github.com/weir/weir/stats"
)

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

// verify runs a table's checks unless the given record says that they passed, and returns the record that says so.
func (v *verifier) verify(ctx context.Context, table *catalog.Table, known string) (record string, err error) {
	checks, err := constraint.ChecksOf(v.db, table)
	if err != nil || len(checks) == 0 {
		return "", err
	}
	if record, err = v.record(ctx, table, checks); err != nil || record != "" && record == known {
		return record, err
	}
	return record, checks.Run(ctx, v.db)
}

// record digests the checks, the types that the data is read as, and the files that it is read from.
// It is empty where those are not known: for a table in memory, or a view.
func (v *verifier) record(ctx context.Context, table *catalog.Table, checks constraint.Checks) (string, error) {
	digest, names := sha256.New(), []catalog.Name{table.FullName()}
	for _, c := range checks {
		if fmt.Fprintln(digest, c.Query); c.Reads.Name != "" {
			names = append(names, c.Reads)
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
		return v.db.folder.files(name.Name), nil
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
