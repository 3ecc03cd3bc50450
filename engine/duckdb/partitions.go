package duckdb

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
)

// nullFolder is the value in the name of the folder whose key is NULL.
const nullFolder = "__HIVE_DEFAULT_PARTITION__"

// keyFolders returns, for each of the sorted files below root, the key=value folders on the way to it, without repeats.
func keyFolders(root string, paths []string) [][]string {
	folders := make([][]string, len(paths))
	for i, path := range paths {
		names := strings.Split(strings.TrimPrefix(filepath.Dir(path), root), string(filepath.Separator))
		folders[i] = slices.DeleteFunc(names, func(name string) bool { return !strings.Contains(name, "=") })
	}
	return slices.CompactFunc(folders, slices.Equal)
}

// readPartitions describes the key=value folders of a Parquet table as nested list partitions.
func (db *DB) readPartitions(t *catalog.Table) {
	if files := db.folder.parquetOf(t); files != nil && t.Schema == "" && files.folders != nil {
		t.Partitioning = partitioningOf(t, files.folders, 0)
	}
}

// partitioningOf divides some paths by their folders at one depth. It returns nil unless those all name the same key, and
// each a value of its own that is spelled as in SQL.
func partitioningOf(t *catalog.Table, paths [][]string, depth int) *catalog.Partitioning {
	if slices.ContainsFunc(paths, func(path []string) bool { return len(path) <= depth }) {
		return nil
	}
	key, _, _ := strings.Cut(paths[0][depth], "=")
	at := source.Ordinal(t, unescape(key))
	if at < 0 {
		return nil
	}
	typ := t.Columns[at].Type
	var parts []*catalog.Partition
	for len(paths) > 0 {
		folder, count := paths[0][depth], 1
		for count < len(paths) && paths[count][depth] == folder {
			count++
		}
		text, sameKey := strings.CutPrefix(folder, key+"=")
		value, err := scalar.Parse(unescape(text), typ)
		if text == nullFolder {
			value, err = scalar.Null, nil
		}
		if !sameKey || err != nil {
			return nil
		}
		parts = append(parts, &catalog.Partition{
			Name: catalog.Name{Name: strings.Join(paths[0][:depth+1], "/")}, Values: []scalar.Value{value},
			Partitioning: partitioningOf(t, paths[:count], depth+1),
		})
		paths = paths[count:]
	}
	empty := catalog.Partitioning{Method: catalog.ByList, Key: []*scalar.Expr{scalar.Column(scalar.ColID(at+1), typ)}}
	p, _ := empty.With(parts...) // two folders may spell one value
	return p
}
