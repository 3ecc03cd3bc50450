package function

import (
	"slices"
	"strings"
	"sync"

	"github.com/weir/weir/scalar"
)

// typeMark begins the line of a type in the table.
const typeMark = ":"

var (
	json  = scalar.Opaque("json")
	jsonb = scalar.Opaque("jsonb")
	// nameType stands for PostgreSQL's name while overloads are weighed. Its values are texts.
	nameType = scalar.Opaque("name")
)

// typeNamed returns the type that has a name in the table.
func typeNamed(name string) scalar.Type {
	if element, isArray := strings.CutSuffix(name, "[]"); isArray {
		return scalar.ArrayOf(typeNamed(element))
	}
	if t, ok := scalar.TypeNamed(name); ok && name != nameType.String() {
		return t
	}
	return scalar.Opaque(name)
}

// nameOf returns the name that a type has in the table, or would have.
func nameOf(t scalar.Type) string {
	switch {
	case t.IsArray():
		return nameOf(t.Element()) + "[]"
	case t.Kind == scalar.KindText && !t.Padded && t.Collated(nil) != scalar.Text:
		return "varchar"
	case t.Kind == scalar.KindTimestamp:
		return "timestamp"
	}
	switch name := strings.TrimPrefix(t.Unsized().String(), "public."); name {
	case "timetz":
		return "time with time zone"
	case "varbit":
		return "bit varying"
	default:
		return name
	}
}

// typeInfo is what the choice among overloads needs of a type.
type typeInfo struct {
	// category is typcategory, or zero for a type that the table lacks.
	category  byte
	preferred bool
	// implicit and assigned name the types that it converts to unasked, and for a column.
	implicit, assigned []string
	// A range or multirange has all of these.
	subtype, rangeType, multirange scalar.Type
}

// The categories that resolution names.
const (
	arrayCategory      = 'A'
	rowCategory        = 'C'
	pseudoCategory     = 'P'
	stringCategory     = 'S'
	unlistedCategory   = 0
	nameOfAnyParameter = `"any"`
)

// infos holds the types that have been asked for and are in the table.
var infos sync.Map

func infoOf(t scalar.Type) *typeInfo {
	switch {
	case t.IsArray():
		return &typeInfo{category: arrayCategory}
	case t.IsRow():
		return &typeInfo{category: rowCategory}
	case familyOf(t) != noFamily || t == scalar.Record:
		return &typeInfo{category: pseudoCategory}
	}
	name := nameOf(t)
	if known, ok := infos.Load(name); ok {
		return known.(*typeInfo)
	}
	info := &typeInfo{}
	for fields := range linesOf(typeMark + name) {
		info.category, info.preferred = fields[0][0], fields[1] != ""
		info.implicit, info.assigned = items(fields[2]), items(fields[3])
		if names := items(fields[4]); names != nil {
			info.subtype, info.rangeType, info.multirange = typeNamed(names[0]), typeNamed(names[1]), typeNamed(names[2])
		}
		infos.Store(name, info)
	}
	return info
}

// Knows reports whether the table has a type, or for an array that of its elements. It has no user's type.
func Knows(t scalar.Type) bool {
	if t.IsArray() {
		t = t.Element()
	}
	return t.Kind != scalar.KindOpaque || infoOf(t).category != unlistedCategory
}

// LacksEquality reports whether PostgreSQL can neither group nor join by values of a type.
func LacksEquality(t scalar.Type) bool {
	switch {
	case t.Kind != scalar.KindOpaque:
		return false
	case t.IsArray():
		return LacksEquality(t.Element())
	case t.IsRow():
		return slices.ContainsFunc(t.Fields(), func(f scalar.Field) bool { return LacksEquality(f.Type) })
	}
	const geometricCategory = 'G'
	return infoOf(t).category == geometricCategory ||
		slices.Contains([]string{"json", "jsonpath", "xml", "pg_snapshot", "txid_snapshot"}, nameOf(t))
}

// converts reports whether PostgreSQL converts one type to another unasked.
func converts(from, to scalar.Type) bool {
	switch {
	case from == scalar.Unknown, nameOf(from) == nameOf(to):
		return true
	case from.IsArray() && to.IsArray():
		return converts(from.Element(), to.Element())
	case to == scalar.Record:
		return from.IsRow()
	}
	return from.IsRecord() && to.IsRow() || slices.Contains(infoOf(from).implicit, nameOf(to))
}

// Yields reports whether an opaque type may give way to another where values need a common one.
func Yields(from, to scalar.Type) bool {
	return from.Kind == scalar.KindOpaque && from != to && to != scalar.Unknown && !from.IsNested() &&
		infoOf(from).category == infoOf(to).category && converts(from, to)
}

// Assign is scalar.Assign, which also knows the casts of PostgreSQL's other types, such as that from json to jsonb.
func Assign(e *scalar.Expr, to scalar.Type) (*scalar.Expr, error) {
	converted, err := scalar.Assign(e, to)
	if err == nil {
		return converted, nil
	}
	from, target := e.Type(), to
	if from.IsArray() && to.IsArray() {
		from, target = from.Element(), to.Element()
	}
	if from.Kind != scalar.KindOpaque && target.Kind != scalar.KindOpaque || from == scalar.Unknown ||
		!converts(from, target) && !slices.Contains(infoOf(from).assigned, nameOf(target)) {
		return nil, err
	}
	return scalar.Cast(e, to)
}
