package duckdb

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
)

// DirOptions are the settings of OpenDirContext. The zero value is ready to use.
type DirOptions struct {
	// Declared, unless nil, gives the column types of the tables that it has.
	Declared catalog.Catalog
	// Progress, unless nil, is told what share of a CSV file is loaded, and 1 when that load ends, even in failure.
	Progress func(path string, share float64)
}

// OpenDir opens a folder in which each CSV or Parquet file, and each folder of Parquet files, is a table of that name.
// Where declared, which may be nil, has a table of that name, its columns' types apply.
func OpenDir(dir string, declared catalog.Catalog) (*DB, error) {
	return OpenDirContext(context.Background(), dir, DirOptions{Declared: declared})
}

// OpenDirContext is OpenDir with more settings. A file is loaded when it is first named, so ctx must last as long as
// the database is used: once it is cancelled, loads fail.
func OpenDirContext(ctx context.Context, dir string, options DirOptions) (*DB, error) {
	roots, err := listTables(dir)
	if err != nil {
		return nil, err
	}
	db, err := OpenMemory()
	if err != nil {
		return nil, err
	}
	db.folder = &folder{
		DirOptions: options, ctx: ctx, roots: roots, loaded: map[string]bool{}, parquet: map[string]*parquetTable{},
	}
	return db, nil
}

// folder is a set of files, each of which becomes a table when it is first named.
type folder struct {
	DirOptions
	ctx context.Context // kept because a catalog is asked without one
	// roots has the file or folder of each table, by its name in lower case. More than one is an error.
	roots map[string][]string

	mu      sync.Mutex
	loaded  map[string]bool
	parquet map[string]*parquetTable
}

// tableName returns the name of the table that a file holds, if any.
func tableName(file string) string {
	name := strings.TrimSuffix(strings.ToLower(file), ".gz")
	if ext := filepath.Ext(name); file[0] != '.' && (ext == ".csv" || ext == ".tsv" || ext == ".parquet") {
		return strings.TrimSuffix(name, ext)
	}
	return ""
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// listTables finds a folder's tables. A file hides a folder of the same name, and a folder of partitions alone is
// itself the table.
func listTables(dir string) (map[string][]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	folderName := func(name string) string { return strings.TrimSuffix(strings.ToLower(name), ".parquet") }
	files, roots := map[string][]string{}, map[string][]string{}
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(dir, entry.Name())
		if !isDir(path) && tableName(name) != "" {
			files[tableName(name)] = append(files[tableName(name)], path)
		} else if !isHidden(name) && !isPartition(entry) && holdsParquet(path) {
			roots[folderName(name)] = append(roots[folderName(name)], path)
		}
	}
	maps.Copy(roots, files)
	if len(roots) == 0 && slices.ContainsFunc(entries, isPartition) {
		roots[folderName(filepath.Base(absolute))] = []string{dir}
	}
	if len(roots) == 0 {
		return nil, fmt.Errorf("%s has no .csv, .tsv or .parquet file, and no folder of Parquet files", dir)
	}
	return roots, nil
}

// names leaves out the folders that prove to be no table, so that they fail only a query that names them.
func (f *folder) names() []catalog.Name {
	var names []catalog.Name
	for _, name := range slices.Sorted(maps.Keys(f.roots)) {
		if len(f.files(name)) > 0 {
			names = append(names, catalog.Name{Name: name})
		}
	}
	return names
}

func (f *folder) files(name string) []string {
	roots := f.roots[strings.ToLower(name)]
	if len(roots) != 1 || !isDir(roots[0]) {
		return roots
	}
	paths, _ := parquetFiles(roots[0]) // naming the table reports the failure
	return paths
}

// load makes the named table, if a file has that name.
func (f *folder) load(db *DB, name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	name = strings.ToLower(name)
	roots := f.roots[name]
	switch {
	case len(roots) == 0, f.loaded[name]:
		return nil
	case len(roots) > 1:
		return fmt.Errorf("table %q has more than one file: %s", name, strings.Join(roots, " and "))
	}
	if err := f.read(db, name, roots[0]); err != nil {
		return fmt.Errorf("%s: %w", roots[0], err)
	}
	f.loaded[name] = true
	return nil
}

// declared returns what the schema says of a table, which may be nothing.
func (f *folder) declared(name string) *catalog.Table {
	if f.Declared != nil {
		relation, _ := f.Declared.Relation(catalog.Name{Name: name})
		if t, ok := relation.(*catalog.Table); ok {
			return t
		}
	}
	return &catalog.Table{}
}

func (f *folder) read(db *DB, name, root string) error {
	declared := f.declared(name)
	path, err := filepath.Abs(root)
	if err != nil {
		return err
	}
	if !isDir(path) && !isParquet(path) {
		file := csvFile{table: name, path: path, declared: declared}
		if f.Progress != nil {
			defer f.Progress(root, 1)
			file.report = func(share float64) { f.Progress(root, min(share, 0.99)) }
		}
		return db.loadCSV(f.ctx, file)
	}
	table, err := db.loadParquet(f.ctx, name, path, declared)
	if err == nil {
		f.parquet[name] = table
	}
	return err
}

// parquetOf returns the Parquet files behind a table that has been named, or nil. The folder may be nil.
func (f *folder) parquetOf(t *catalog.Table) *parquetTable {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.parquet[strings.ToLower(t.Name)]
}

// escapePattern keeps DuckDB from taking a path for a pattern.
func escapePattern(path string) string {
	return strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
}

func checkDeclared(columns []catalog.Column, declared *catalog.Table) error {
	for _, c := range declared.Columns {
		if source.Ordinal(&catalog.Table{Columns: columns}, c.Name) < 0 {
			var names []string
			for _, have := range columns {
				names = append(names, have.Name)
			}
			return fmt.Errorf("the schema declares a column %q, but the file's columns are %.300q", c.Name, names)
		}
	}
	return nil
}
