package postgres

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
)

// serverType is a row of pg_type.
type serverType struct {
	OID uint32
	// Name has no modifiers, and has a schema if the search path needs one.
	Name            string
	System, Pseudo  bool
	Collation       uint32
	HasDefaultClass bool
	// TakesBuiltin says that a built-in type converts to it unasked.
	TakesBuiltin bool
	// Base is the type under a domain, and SizedBase its name with modifiers.
	Base      uint32
	SizedBase string
	// Constrained says that it is a domain with a CHECK or NOT NULL of its own.
	Constrained bool
	// Element is that of an array, and Relation has the fields of a row.
	Element, Relation uint32
	fields            []scalar.Field
}

const typesQuery = `
SELECT t.oid, format_type(t.oid, -1), t.typnamespace = 'pg_catalog'::regnamespace, t.typtype = 'p', t.typcollation,
	EXISTS (SELECT FROM pg_opclass o JOIN pg_am m ON m.oid = o.opcmethod
		WHERE o.opcintype = t.oid AND o.opcdefault AND m.amname = 'btree'),
	EXISTS (SELECT FROM pg_cast c JOIN pg_type s ON s.oid = c.castsource
		WHERE c.casttarget = t.oid AND c.castcontext = 'i' AND s.typnamespace = 'pg_catalog'::regnamespace),
	t.typbasetype, format_type(t.typbasetype, t.typtypmod),
	t.typnotnull OR EXISTS (SELECT FROM pg_constraint WHERE contypid = t.oid),
	coalesce((SELECT e.oid FROM pg_type e WHERE e.oid = t.typelem AND e.typarray = t.oid), 0), t.typrelid
FROM pg_type t WHERE t.oid = ANY ($1)`

// loadTypes reads the types that are not known yet, and those under them.
func (db *DB) loadTypes(oids ...uint32) error {
	oids = slices.DeleteFunc(slices.Clone(oids), func(oid uint32) bool { return oid == 0 || db.types.has(oid) })
	if len(oids) == 0 {
		return nil
	}
	types, err := collect[serverType](db, typesQuery, oids)
	var bases []uint32
	for _, t := range types {
		bases = append(bases, t.Base, t.Element)
	}
	if err := errors.Join(err, db.loadTypes(bases...)); err != nil {
		return err
	}
	for _, t := range types {
		t.fields, err = db.readFields(t.Relation)
		if err != nil {
			return err
		}
		db.types.put(t.OID, t)
	}
	return nil
}

func (db *DB) readFields(relation uint32) (fields []scalar.Field, err error) {
	if relation == 0 {
		return nil, nil
	}
	var table catalog.Table
	_, err = db.readColumns(&table, relation, false)
	for _, c := range table.Columns {
		fields = append(fields, scalar.Field{Name: c.Name, Type: c.Type})
	}
	return fields, err
}

// baseOf returns the loaded type with an OID or, for a domain, that under it. Sized is its name with any modifiers.
func (db *DB) baseOf(oid uint32, sized string) (serverType, string) {
	t := db.types.at(oid)
	for t.Base != 0 {
		t, sized = db.types.at(t.Base), t.SizedBase
	}
	return t, sized
}

// typeOf returns the type that the values of a loaded one compute as, without a collation. An opaque type has no
// modifiers, which would cut the literals that it meets.
func (db *DB) typeOf(oid uint32, sized string) scalar.Type {
	t, sized := db.baseOf(oid, sized)
	// An array of a domain, or of names, has other operators than one of what its elements compute as.
	if element := db.types.at(t.Element); t.Element != 0 && element.Base == 0 && t.Element != pgtype.NameOID {
		return scalar.ArrayOf(db.typeOf(t.Element, strings.TrimSuffix(sized, "[]")))
	}
	for _, name := range []string{sized, t.Name} {
		if known := source.TypeNamed(name); t.System && known.Kind != scalar.KindOpaque {
			return known
		}
	}
	return scalar.Opaque(t.Name).WithFields(t.fields...)
}

// collatedType is typeOf under the collation with an OID.
func (db *DB) collatedType(oid uint32, sized string, collation uint32) (scalar.Type, error) {
	t := db.typeOf(oid, sized)
	isPlainArray := collation == defaultCollationOID && t.IsArray()
	if collation == 0 || isPlainArray {
		return t, nil
	}
	c, err := db.collationOf(collation)
	if err != nil || t.Kind == scalar.KindText || t.Element().Kind == scalar.KindText {
		return t.Collated(c.ofText), err
	}
	return t.Collated(c.ofOpaque), nil
}

// namedType is the answer of Type.
type namedType struct{ named, value scalar.Type }

// Type implements catalog.Resolver.
func (db *DB) Type(spelling string) (named, value scalar.Type, err error) {
	found, err := db.namedTypes.get(spelling, func() (namedType, error) {
		oid, err := db.find("type", "SELECT to_regtype($1)::oid", spelling)
		if err == nil {
			err = db.loadTypes(oid)
		}
		if err != nil {
			return namedType{}, err
		}
		t := db.types.at(oid)
		value, err := db.collatedType(oid, "", t.Collation)
		for under := t; under.Base != 0; under = db.types.at(under.Base) {
			if under.Constrained {
				db.domainChecks.put(t.Name, domainCheck(t.Name))
			}
		}
		if t.Base != 0 || oid == pgtype.NameOID { // a cast to it checks or cuts
			return namedType{scalar.Opaque(t.Name), value}, err
		}
		return namedType{value, value}, err
	})
	return found.named, found.value, err
}

// domainCheck stands for the constraints that the server checks in a cast to a domain. It adds nothing to the SQL, but
// the reference engine refuses it.
func domainCheck(name string) *scalar.Func {
	t := scalar.Opaque(name)
	return &scalar.Func{
		Name: "CHECK of domain " + name, Params: []scalar.Type{t}, Result: t, Traits: scalar.Fallible,
		Syntax: "($1)",
	}
}

// find runs a query that gives the OID of a name, or NULL.
func (db *DB) find(what, query, name string) (uint32, error) {
	var oid *uint32
	if err := db.pool.QueryRow(db.life, query, name).Scan(&oid); err != nil {
		return 0, err
	}
	if oid == nil {
		return 0, fmt.Errorf("%s %s %w", what, name, catalog.ErrNotFound)
	}
	return *oid, nil
}

// typeName returns the name of a type without its size.
func typeName(t scalar.Type) string {
	if t.Kind == scalar.KindText && !t.Padded && t != t.Base() {
		return "varchar"
	}
	return t.Unsized().String()
}

// serverCollation is a collation as it applies to text, and to a type such as an array or citext, of whose order and
// equality it says nothing.
type serverCollation struct{ ofText, ofOpaque *scalar.Collation }

const defaultCollationOID = 100

// collationQuery reads through JSON the columns that older servers lack. The default collation is the database's.
const collationQuery = `
SELECT n.nspname, c.collname, c.collisdeterministic, pg_encoding_to_char(d.encoding) IN ('UTF8', 'SQL_ASCII'),
	CASE c.collprovider WHEN 'd' THEN d.datlocprovider ELSE c.collprovider END::text,
	CASE c.collprovider WHEN 'd' THEN to_jsonb(d) ->> 'datlocale' ELSE to_jsonb(c) ->> 'colllocale' END,
	CASE c.collprovider WHEN 'd' THEN d.datcollate ELSE c.collcollate END,
	CASE c.collprovider WHEN 'd' THEN d.datctype ELSE c.collctype END
FROM pg_collation c JOIN pg_namespace n ON n.oid = c.collnamespace, pg_database d
WHERE c.oid = $1 AND d.datname = current_database()`

func (db *DB) collationOf(oid uint32) (serverCollation, error) {
	return db.collations.get(oid, func() (serverCollation, error) {
		var schema, name, provider string
		var deterministic, utf8 bool
		var locale, order, letters pgtype.Text
		err := db.pool.QueryRow(db.life, collationQuery, oid).
			Scan(&schema, &name, &deterministic, &utf8, &provider, &locale, &order, &letters)
		c := scalar.Collation{Deterministic: deterministic}
		if utf8 {
			c = *cmp.Or(knownCollation(provider, locale.String, order.String, letters.String), &c)
		}
		if oid == defaultCollationOID {
			schema, name = "", ""
		}
		c.Schema, c.Name = schema, name
		return serverCollation{&c, &scalar.Collation{Schema: schema, Name: name}}, err
	})
}

// knownCollation returns a collation that behaves as the server's does, or nil. Only byte order is the same everywhere.
func knownCollation(provider, locale, order, letters string) *scalar.Collation {
	const builtin, libc = "b", "c"
	isC := func(name string) bool { return name == "C" || name == "POSIX" }
	switch {
	case provider == builtin && locale == "C", provider == libc && isC(order) && isC(letters):
		return scalar.BuiltinCollation("C")
	case provider == builtin && locale == "C.UTF-8":
		return scalar.BuiltinCollation("pg_c_utf8")
	case provider == builtin:
		return scalar.BuiltinCollation("pg_unicode_fast")
	case provider == libc && isC(order):
		return &scalar.Collation{Compare: strings.Compare, Deterministic: true}
	}
	return nil
}

// Collation implements catalog.Collator.
func (db *DB) Collation(name catalog.Name) (*scalar.Collation, error) {
	oid, err := uint32(defaultCollationOID), error(nil)
	if name != (catalog.Name{}) {
		oid, err = db.collationOIDs.get(name, func() (uint32, error) {
			return db.find("collation", "SELECT to_regcollation($1)::oid", spell(name))
		})
	}
	if err != nil {
		return nil, err
	}
	c, err := db.collationOf(oid)
	return c.ofText, err
}

func spell(name catalog.Name) string {
	if name.Schema == "" {
		return scalar.QuoteIdent(name.Name)
	}
	return scalar.QuoteIdent(name.Schema) + "." + scalar.QuoteIdent(name.Name)
}
