package stored

import (
	"reflect"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// leastColumnSize is fewer bytes than it takes to declare a column.
const leastColumnSize = 16

// verify checks what a value promises by itself. Whether the operators of a plan fit together is for the validator.
func (d *decoder) verify(v reflect.Value) {
	if v.Kind() == reflect.Uint8 && !isNamed(v) {
		d.fail("%d is no %s", v.Uint(), v.Type())
	}
	switch v := v.Interface().(type) {
	case scalar.ColID:
		// A set takes memory by its greatest column, so that cannot wait for the columns to be counted.
		if v < 0 || int(v) > d.size/leastColumnSize {
			d.fail("column %d is used, and is not declared", v)
		}
		if d.foreign == 0 {
			d.highest = max(d.highest, v)
		}
	case []scalar.ColID:
		d.need(d.foreign > 0 || !slices.Contains(v, 0), "a list has column 0")
	case logical.SortKey:
		d.need(v.Col != 0, "a sort key has no column")
	case logical.Output:
		d.need(v.Col != 0, "an output has no column")
	case logical.Join:
		isMark := v.Kind == logical.MarkJoin
		d.need(isMark == (v.Mark != 0) && (isMark || v.Test == nil), "a mark join, and no other, has a mark")
	case logical.Series:
		d.need(v.Col != 0 && v.Start != nil && v.Stop != nil, "a series needs a column, a start and a stop")
	case logical.Recursive:
		d.need(v.CTE != nil && len(v.Union.From) == 2, "a recursion needs a CTE, and a union of two inputs")
	case logical.WorkTable:
		d.need(v.CTE != nil, "a work table needs a CTE")
	case logical.Item:
		d.need(v.Col != 0 && v.Expr != nil, "an item needs a column and an expression")
	case logical.Scan:
		d.need(v.Table != nil && len(v.Cols) == len(v.Ordinals), "a scan needs a table, and an ordinal for each column")
		d.ordinals(v.Table, v.Ordinals)
	case logical.Call:
		d.need(v.Col != 0 && v.Func != nil && v.Func.Kind != scalar.ScalarFunc, "a call needs a column and an aggregate")
		d.arguments(v.Func, v.Args)
	case logical.FrameBound:
		needsOffset := v.Kind == logical.Preceding || v.Kind == logical.Following
		d.need(v.Kind <= logical.UnboundedFollowing && needsOffset == (v.Offset != nil), "a frame's bound is not valid")
	case logical.Values:
		d.need(allOfLength(v.Rows, len(v.Cols)), "each row needs one value for each column")
	case logical.UnionAll:
		d.need(allOfLength(v.From, len(v.Cols)), "each input needs one column for each of the union's")
	case logical.Consumer:
		d.need(v.CTE != nil && len(v.Cols) == len(v.From), "a consumer needs a CTE, and a source for each column")
	case logical.GroupingSets:
		d.need(len(v.Keys) == len(v.Cols) && v.SetCol != 0, "grouping sets need a column for each key, and for the set")
	case catalog.Table:
		d.table(&v)
	}
}

func (d *decoder) need(holds bool, otherwise string) {
	if !holds {
		d.fail("%s", otherwise)
	}
}

func allOfLength[E any](lists [][]E, n int) bool {
	return !slices.ContainsFunc(lists, func(list []E) bool { return len(list) != n })
}

func (d *decoder) arguments(f *scalar.Func, args []*scalar.Expr) {
	if n := len(f.Params); f.IsBuiltin() && len(args) != n && (!f.Variadic || len(args) < n) {
		d.fail("%s has %d arguments, and takes %d", f.Name, len(args), n)
	}
}

func (d *decoder) ordinals(t *catalog.Table, ordinals []int) {
	for _, ordinal := range ordinals {
		if ordinal < 0 || ordinal >= len(t.Columns) {
			d.fail("table %q has no column %d", t.Name, ordinal)
		}
	}
}

func (d *decoder) table(t *catalog.Table) {
	d.ordinals(t, t.DistributedBy)
	for _, key := range t.Keys {
		d.ordinals(t, key.Columns)
	}
	for _, index := range slices.Concat(t.Indexes, t.SpecialIndexes) {
		d.ordinals(t, index.Include)
		for _, c := range index.Columns {
			if c.Expr == nil {
				d.ordinals(t, []int{c.Ordinal})
			}
		}
	}
}

// isWeirs reports whether a type is a pointer to one of Weir's own.
func isWeirs(t reflect.Type) bool {
	module := strings.TrimSuffix(reflect.TypeFor[scalar.Expr]().PkgPath(), "scalar")
	return t.Kind() == reflect.Pointer && strings.HasPrefix(t.Elem().PkgPath(), module)
}
