package duckdb

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// folder is a set of files, each of which becomes a table when it is first named.
type folder struct {
	paths    map[string][]string // by the table's name, in lower case
	loaded   map[string]bool
	declared catalog.Catalog
}

func listFolder(dir string, declared catalog.Catalog) (*folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	f := &folder{paths: map[string][]string{}, loaded: map[string]bool{}, declared: declared}
	for _, entry := range entries {
		name := strings.TrimSuffix(strings.ToLower(entry.Name()), ".gz")
		if ext := filepath.Ext(name); !entry.IsDir() && name[0] != '.' && (ext == ".csv" || ext == ".tsv" || ext == ".parquet") {
			name = strings.TrimSuffix(name, ext)
			f.paths[name] = append(f.paths[name], filepath.Join(dir, entry.Name()))
		}
	}
	if len(f.paths) == 0 {
		return nil, fmt.Errorf("%s has no .csv, .tsv or .parquet file", dir)
	}
	return f, nil
}

func (f *folder) names() []catalog.Name {
	var names []catalog.Name
	for _, name := range slices.Sorted(maps.Keys(f.paths)) {
		names = append(names, catalog.Name{Name: name})
	}
	return names
}

// Files returns the files that a folder has for a table: none if the database is not a folder.
func (db *DB) Files(name catalog.Name) []string {
	if db.folder == nil {
		return nil
	}
	return db.folder.paths[strings.ToLower(name.Name)]
}

// load makes the named table, if a file has that name.
func (f *folder) load(db *DB, name string) error {
	name = strings.ToLower(name)
	paths := f.paths[name]
	switch {
	case len(paths) == 0, f.loaded[name]:
		return nil
	case len(paths) > 1:
		return fmt.Errorf("table %q has more than one file: %s", name, strings.Join(paths, " and "))
	}
	declared := &catalog.Table{}
	if f.declared != nil {
		relation, _ := f.declared.Relation(catalog.Name{Name: name})
		if t, ok := relation.(*catalog.Table); ok {
			declared = t
		}
	}
	path, err := filepath.Abs(paths[0])
	if err != nil {
		return err
	}
	load := db.loadCSV
	if strings.EqualFold(filepath.Ext(path), ".parquet") {
		load = db.loadParquet
	}
	// DuckDB takes a path for a pattern.
	pattern := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(path)
	if err := load(name, scalar.QuoteLiteral(pattern), declared); err != nil {
		return fmt.Errorf("%s: %w", paths[0], err)
	}
	f.loaded[name] = true
	return nil
}

// loadParquet makes a view, so that a query reads only the columns and row groups that it needs.
func (db *DB) loadParquet(name, path string, declared *catalog.Table) error {
	from := "read_parquet(" + path + ", hive_partitioning = false)"
	columns, err := db.columnsOf(from)
	if err != nil {
		return err
	}
	if err := checkDeclared(&catalog.Table{Columns: columns}, declared); err != nil {
		return err
	}
	list := make([]string, len(columns))
	for i, c := range columns {
		list[i] = sqlgen.Quote(c.Name)
		if at := source.Ordinal(declared, c.Name); at >= 0 {
			want := declared.Columns[at]
			if want.Type.Kind != scalar.KindOpaque && want.Type.Base() != c.Type.Base() || want.Type.Precision > 0 {
				list[i] = "CAST(" + list[i] + " AS " + storageType(want.Type, defaultScale) + ")"
			}
			list[i] += " AS " + sqlgen.Quote(want.Name)
		}
	}
	return db.exec("CREATE VIEW " + sqlgen.Quote(name) + " AS SELECT " + strings.Join(list, ", ") + " FROM " + from)
}

func checkDeclared(file, declared *catalog.Table) error {
	for _, c := range declared.Columns {
		if source.Ordinal(file, c.Name) < 0 {
			var names []string
			for _, have := range file.Columns {
				names = append(names, have.Name)
			}
			return fmt.Errorf("the schema declares a column %q, but the file's columns are %.300q", c.Name, names)
		}
	}
	return nil
}
