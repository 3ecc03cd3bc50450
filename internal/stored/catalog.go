package stored

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/weir/weir/catalog"
)

// ErrStale reports a plan for a table that has changed since.
var ErrStale = errors.New("the plan is out of date")

// useCatalog puts the catalog's tables in the place of the stored ones, and their indexes and partitions too.
func (d *decoder) useCatalog() {
	live := map[any]any{}
	for position := range d.doc.Shared[tables] {
		old := d.listed(forms()[reflect.TypeFor[*catalog.Table]()], position).Interface().(*catalog.Table)
		if old.Virtual {
			continue
		}
		relation, err := d.Catalog.Relation(old.FullName())
		if errors.Is(err, catalog.ErrNotFound) {
			err = fmt.Errorf("%w: %w", ErrStale, err)
		}
		d.check(err)
		now, isTable := relation.(*catalog.Table)
		if !isTable {
			d.fail("%w: %q is no longer a table", ErrStale, old.FullName())
		}
		d.match(old.Declared(), now, live)
		if old.Original != nil {
			now = now.WithSystemColumns()
		}
		live[old] = now
	}
	for at, v := range d.shared {
		if now, ok := live[v.Interface()]; ok {
			d.shared[at] = reflect.ValueOf(now)
		}
	}
}

// mayGrow lists the fields of a table that may have gained elements, since no plan relies on what they lack.
var mayGrow = []string{"Keys", "ForeignKeys", "LooseForeignKeys", "Indexes", "SpecialIndexes", "Checks"}

// match fails unless a table is all that it was. It records in live what has become of its indexes and partitions.
func (d *decoder) match(old, now *catalog.Table, live map[any]any) {
	for _, f := range cachedFields(reflect.TypeFor[catalog.Table]()) {
		before, after := f.of(reflect.ValueOf(old).Elem()), f.of(reflect.ValueOf(now).Elem())
		if slices.Contains(mayGrow, f.Name) && matchElements(before, after, live) || isAlike(before, after) {
			continue
		}
		d.fail("%w: table %q has changed in its %s", ErrStale, old.FullName(), f.Name)
	}
	if old.Partitioning != nil {
		parts := slices.Collect(now.Partitioning.All())
		for i, part := range slices.Collect(old.Partitioning.All()) {
			live[part] = parts[i]
		}
	}
}

// matchElements reports whether each element of a list is in another, and records in live where pointers now lead.
func matchElements(before, after reflect.Value, live map[any]any) bool {
	for _, old := range before.Seq2() {
		at := 0
		for at < after.Len() && !isAlike(withPromisesOf(old, after.Index(at)), after.Index(at)) {
			at++
		}
		if at == after.Len() {
			return false
		}
		if old.Kind() == reflect.Pointer {
			live[old.Interface()] = after.Index(at).Interface()
		}
	}
	return true
}

// withPromisesOf returns a stored element as it may be now: an index may have become unique.
func withPromisesOf(old, now reflect.Value) reflect.Value {
	index, ok := old.Interface().(*catalog.Index)
	if !ok || index.Unique {
		return old
	}
	promised := *index
	promised.Unique = now.Interface().(*catalog.Index).Unique
	return reflect.ValueOf(&promised)
}

// isAlike reports whether two values would be stored alike.
func isAlike(a, b reflect.Value) bool {
	e := &encoder{comparing: true}
	return reflect.DeepEqual(e.value(a), e.value(b))
}
