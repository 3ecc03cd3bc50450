package appgen

import "slices"

// role is a table under an alias. The forms name their tables by these aliases, which relate as follows. An arrow is a
// reference: "ref" where it is solid, and "other" where it is dotted.
//
//	k ──▶ c ──▶ p ──▶ g       d is c again, and q is p again
//	      ┊    ▲ ▲            n references itself, and m is n again
//	      ▼    │ │
//	      o    s l ┄┄▶ t      l is a link table
type role struct {
	*Table
	alias      string
	ref, other *column
	// row is where the role's constants come from, so that they go together.
	row int
}

// scope is one choice of tables for the roles. It lacks those that the choice of c and p leaves no table for.
type scope map[string]role

// edge is a reference, with the table that has it.
type edge struct {
	from *Table
	ref  *column
}

func (s *Schema) newScope(r random) scope {
	roles := scope{}
	// bind gives an alias to the table of a random reference among those that fit, and returns that reference.
	bind := func(alias string, fits func(edge) bool) *column {
		edges := slices.DeleteFunc(s.edges(), func(e edge) bool { return !fits(e) })
		if len(edges) == 0 {
			return nil
		}
		e := pick(r, edges...)
		roles[alias] = newRole(r, alias, e.from, e.ref)
		return e.ref
	}
	// follow gives an alias to the table that a column references.
	follow := func(alias string, c *column) {
		if c != nil {
			roles[alias] = newRole(r, alias, c.target, c.target.anyReference(r, nil))
		}
	}
	ref := bind("c", func(e edge) bool { return !e.from.link })
	bind("d", func(e edge) bool { return e.ref == ref })
	follow("p", ref)
	follow("q", ref)
	follow("o", roles["c"].other)
	follow("g", roles["p"].ref)
	bind("k", func(e edge) bool { return !e.from.link && e.ref.target == roles["c"].Table })
	bind("s", func(e edge) bool { return !e.from.link && e.ref.target == ref.target && e.ref != ref })
	bind("l", func(e edge) bool { return e.from.link && e.ref.target == ref.target })
	follow("t", roles["l"].other)
	tree := bind("n", func(e edge) bool { return e.ref.target == e.from })
	bind("m", func(e edge) bool { return e.ref == tree })
	return roles
}

func newRole(r random, alias string, t *Table, ref *column) role {
	return role{Table: t, alias: alias, ref: ref, other: t.anyReference(r, ref), row: r.IntN(t.Rows)}
}

func (s *Schema) edges() (edges []edge) {
	for _, t := range s.Tables {
		for _, c := range t.references() {
			edges = append(edges, edge{t, c})
		}
	}
	return edges
}

// anyReference returns nil if the table has none but the exception.
func (t *Table) anyReference(r random, except *column) *column {
	references := slices.DeleteFunc(t.references(), func(c *column) bool { return c == except })
	if len(references) == 0 {
		return nil
	}
	return pick(r, references...)
}

// find returns a column by its name, or as "ref" or "other". It returns nil if there is none.
func (r role) find(name string) *column {
	switch name {
	case "ref":
		return r.ref
	case "other":
		return r.other
	}
	return r.column(name)
}

// probed reports whether a search by the role's reference is cheap enough to repeat for many rows.
func (r role) probed() bool { return r.Table == nil || r.ref.indexed || r.Rows <= small.most }
