package reference

import (
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// uniqueKey finds the position of a row by its values in a unique index.
type uniqueKey struct {
	index     *catalog.Index
	exprs     []*scalar.Expr
	settings  *scalar.Settings
	positions groups[int]
}

func newUniqueKey(t *catalog.Table, index *catalog.Index, settings *scalar.Settings) *uniqueKey {
	exprs := t.KeysOf(index)
	return &uniqueKey{index, exprs, settings, groups[int]{types: mapped(exprs, (*scalar.Expr).Type)}}
}

// of returns the key of a row, or nil if the row, which may be nil, can conflict with none.
func (k *uniqueKey) of(row []scalar.Value) []scalar.Value {
	eval := func(e *scalar.Expr) scalar.Value {
		return must(scalar.Eval(e, scalar.TableRow{Values: row, In: k.settings}))
	}
	if row == nil || k.index.Where != nil && !eval(k.index.Where).Bool() {
		return nil
	}
	key := mapped(k.exprs, eval)
	if hasNull(key) && !k.index.NullsEqual {
		return nil
	}
	return key
}

func (k *uniqueKey) put(row []scalar.Value, at int) {
	if key := k.of(row); key != nil {
		e, _ := k.positions.at(key)
		e.value = at
	}
}

func (k *uniqueKey) find(row []scalar.Value) (at int, found bool) {
	if key := k.of(row); key != nil {
		if e := k.positions.find(key); e != nil {
			return e.value, true
		}
	}
	return 0, false
}

func (k *uniqueKey) agree(a, b []scalar.Value) bool {
	key := k.of(a)
	return key != nil && k.positions.types.same(key, k.of(b))
}

// admitToIndex fails if rows conflict with each other or with the old ones.
func (s *Store) admitToIndex(t *catalog.Table, index *catalog.Index, old *storedTable, rows [][]scalar.Value) {
	if old.indexes == nil {
		old.indexes = map[*catalog.Index]*storedIndex{}
	}
	if old.indexes[index] == nil {
		old.indexes[index] = &storedIndex{uniqueKey: newUniqueKey(t, index, s.Settings)}
	}
	stored, added := old.indexes[index], newUniqueKey(t, index, s.Settings)
	for ; stored.rows < len(old.rows); stored.rows++ {
		stored.put(old.rows[stored.rows], stored.rows)
	}
	for i, row := range rows {
		_, isStored := stored.find(row)
		if _, isAdded := added.find(row); isStored || isAdded {
			failf("duplicate key value violates unique constraint %q", index.Name)
		}
		added.put(row, i)
	}
}

// isComputable reports whether the engine has all the functions of an index.
func isComputable(t *catalog.Table, index *catalog.Index) bool {
	var isOpaque func(e *scalar.Expr) bool
	isOpaque = func(e *scalar.Expr) bool {
		return e != nil && (e.Op() == scalar.OpCall && e.Func().Eval == nil && !e.Func().IsBuiltin() ||
			slices.ContainsFunc(e.Args(), isOpaque))
	}
	return !isOpaque(index.Where) && !slices.ContainsFunc(t.KeysOf(index), isOpaque)
}
