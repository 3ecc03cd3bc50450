package duckdb

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// parquetTable is one or more Parquet files that are read in place.
type parquetTable struct {
	// files is SQL for the list of their paths, and from for their rows.
	files, from string
	// values has SQL for each column, by its name in lower case.
	values map[string]string
	// folders has, for each folder of files, the key=value names on the way to it.
	folders [][]string
}

func isParquet(name string) bool { return strings.EqualFold(filepath.Ext(name), ".parquet") }

// isHidden tells the files and folders that writers keep for themselves, such as _SUCCESS and _temporary.
func isHidden(name string) bool {
	return name[0] == '.' || name[0] == '_' && !strings.Contains(name, "=")
}

func isPartition(entry fs.DirEntry) bool {
	return entry.IsDir() && !isHidden(entry.Name()) && strings.Contains(entry.Name(), "=")
}

// holdsParquet reports whether a folder has Parquet files or partitions at its top.
func holdsParquet(dir string) bool {
	entries, _ := os.ReadDir(dir) // what cannot be listed is no table
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return isPartition(e) || isParquet(e.Name()) && !isHidden(e.Name())
	})
}

// parquetFiles lists the files of a folder that is one table. Any other data there is an error, since leaving it out
// would lose rows.
func parquetFiles(dir string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		if name == "_delta_log" || name == ".hoodie" {
			return nil, fmt.Errorf("%s may list some files as obsolete: export the table as plain Parquet", path)
		}
		if isHidden(name) {
			continue
		}
		info, err := os.Stat(path) // follows a link
		switch ext := strings.ToLower(filepath.Ext(name)); {
		case err != nil:
			return nil, err
		case info.IsDir():
			more, err := parquetFiles(path)
			if err != nil {
				return nil, err
			}
			paths = append(paths, more...)
		case ext == ".parquet", ext == ".parq", ext == ".pq", ext == "" && startsAsParquet(path):
			paths = append(paths, path)
		case startsAsParquet(path):
			return nil, fmt.Errorf("%s is Parquet under another name: end it in .parquet, or move it out", path)
		case tableName(name) != "":
			return nil, fmt.Errorf("%s is not Parquet, as each file of a folder must be: move it out", path)
		}
	}
	return paths, nil
}

// startsAsParquet tells the files that Hive and Trino write, which have no extension, from a README.
func startsAsParquet(path string) bool {
	const magic = "PAR1"
	file, err := os.Open(path)
	if err != nil {
		return true // for DuckDB to report
	}
	defer file.Close()
	start := make([]byte, len(magic))
	n, _ := file.Read(start)
	return string(start[:n]) == magic
}

// partitions returns a column for each key of the key=value folders between dir and its files.
func partitions(dir string, paths []string, declared *catalog.Table) map[string]*column {
	columns := map[string]*column{}
	for _, path := range paths {
		for part := range strings.SplitSeq(strings.TrimPrefix(filepath.Dir(path), dir), string(filepath.Separator)) {
			key, value, ok := strings.Cut(part, "=")
			if !ok {
				continue
			}
			if key = strings.ToLower(unescape(key)); columns[key] == nil {
				columns[key] = newColumn(key, declared)
			}
			if value != nullFolder {
				columns[key].add(unescape(value), 0)
			}
		}
	}
	return columns
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// checkWidening refuses a value that changes when its column takes the type that all the files share, as a large
// integer does beside another file's doubles. It reads only the columns of the files that have another type.
func (db *DB) checkWidening(ctx context.Context, files string, columns []catalog.Column) error {
	numbers, err := engine.Query(ctx, db, `SELECT lower(name), duckdb_type, string_agg(file_name, chr(0))
		FROM parquet_schema(`+files+`) WHERE duckdb_type SIMILAR TO '.*INT|.*INTEGER|DECIMAL.*\)' GROUP BY ALL`)
	if err != nil {
		return err
	}
	for _, number := range numbers {
		at, own := source.Ordinal(&catalog.Table{Columns: columns}, number[0].Text()), number[1].Text()
		if at < 0 || !columns[at].Type.IsNumeric() || columns[at].Type.IsInteger() || columns[at].Type == typeOf(own) {
			continue
		}
		c, paths := columns[at], scalar.Map(strings.Split(number[2].Text(), "\x00"), escapePattern)
		changed, err := engine.Query(ctx, db, fmt.Sprintf(`SELECT %s FROM read_parquet(%s, union_by_name = true,
			hive_partitioning = false) WHERE TRY_CAST(TRY_CAST(%[1]s AS %[3]s) AS %s) IS DISTINCT FROM %[1]s LIMIT 1`,
			sqlgen.Quote(c.Name), textList(paths), c.Type, own))
		if err != nil {
			return err
		}
		if len(changed) > 0 {
			return fmt.Errorf("column %q: the files differ in its type, and %s would change as %s: write them with one",
				c.Name, changed[0][0], c.Type)
		}
	}
	return nil
}

// loadParquet makes a view, so that a query reads only the files, columns and row groups that it needs.
// Root is the one file, or the folder of them.
func (db *DB) loadParquet(ctx context.Context, name, root string, declared *catalog.Table) (*parquetTable, error) {
	paths, keys := []string{root}, map[string]*column{}
	if isDir(root) {
		var err error
		if paths, err = parquetFiles(root); err != nil {
			return nil, err
		}
		if len(paths) == 0 {
			return nil, errors.New("the folder has no Parquet file")
		}
		slices.Sort(paths) // as a sketch lists them
		keys = partitions(root, paths, declared)
	}
	t := &parquetTable{files: textList(scalar.Map(paths, escapePattern)), values: map[string]string{}}
	if len(keys) > 0 {
		t.folders = keyFolders(root, paths)
	}
	// Without union_by_name, each file would be cast to the columns of the first.
	t.from = fmt.Sprintf("read_parquet(%s, union_by_name = %t, hive_partitioning = %t, hive_types_autocast = false)",
		t.files, len(paths) > 1, len(keys) > 0)
	columns, err := db.columnsOf(t.from)
	if err != nil {
		return nil, err
	}
	if len(paths) > 1 {
		if err := db.checkWidening(ctx, t.files, columns); err != nil {
			return nil, err
		}
	}
	if len(keys) > 0 { // DuckDB also finds keys in the folders above the table's
		above := partitions("", []string{filepath.Join(root, "file")}, declared)
		columns = slices.DeleteFunc(columns, func(c catalog.Column) bool {
			return above[strings.ToLower(c.Name)] != nil && keys[strings.ToLower(c.Name)] == nil
		})
	}
	if err := checkDeclared(columns, declared); err != nil {
		return nil, err
	}
	list := make([]string, len(columns))
	for i, c := range columns {
		value, want := sqlgen.Quote(c.Name), c
		if at := source.Ordinal(declared, c.Name); at >= 0 {
			want = declared.Columns[at]
		}
		key, to := keys[strings.ToLower(c.Name)], want.Type
		if key != nil {
			if value, err = key.value(ctx, db, value, "", false); err != nil {
				return nil, fmt.Errorf("partition key %q: %w", c.Name, err)
			}
		} else if to != c.Type && (to.Kind != scalar.KindOpaque && to.Base() != c.Type.Base() || to.Precision > 0) {
			value = "CAST(" + value + " AS " + storageType(to, defaultScale) + ")"
		}
		value = stored(value, want)
		t.values[strings.ToLower(c.Name)], list[i] = value, value+" AS "+sqlgen.Quote(want.Name)
	}
	view := fmt.Sprintf("CREATE VIEW %s AS SELECT %s FROM %s", sqlgen.Quote(name), strings.Join(list, ", "), t.from)
	_, err = db.pool.ExecContext(ctx, view)
	return t, err
}
