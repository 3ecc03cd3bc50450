package gms

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// relation is a translated node.
type relation struct {
	node *logical.Node
	// fields are the engine's columns, by position. The node may have others.
	fields []field
	// order is that in which the engine would yield the rows, if the query has asked for one.
	order logical.Ordering
	// from is the engine's node, whose schema names the fields.
	from sql.Node
	// names are those of the tables that a join has joined.
	names []name
}

// name is that of a table in FROM. An alias has no database.
type name struct{ database, table string }

func nameOf(n sql.Nameable) name {
	if stored, ok := n.(*plan.ResolvedTable); ok && stored.SqlDatabase != nil {
		return name{stored.SqlDatabase.Name(), n.Name()}
	}
	return name{table: n.Name()}
}

func (a name) clashes(b name) bool {
	return a.table != plan.DualTableName && strings.EqualFold(a.table, b.table) &&
		(a.database == "" || b.database == "" || strings.EqualFold(a.database, b.database))
}

// field pairs the engine's number for a column, which is zero if it has none, with Weir's.
type field struct {
	id  sql.ColumnId
	col scalar.ColID
}

func (r relation) cols() []scalar.ColID {
	cols := make([]scalar.ColID, len(r.fields))
	for i, f := range r.fields {
		cols[i] = f.col
	}
	return cols
}

// then returns the relation with one more operator on top.
func (r relation) then(op logical.Operator) relation {
	r.node = logical.New(op, r.node)
	return r
}

// numbered gives columns the engine's numbers, which rise with their position.
func numbered(cols []scalar.ColID, ids sql.ColSet) []field {
	fields := make([]field, len(cols))
	for i, col := range cols {
		fields[i].col = col
	}
	if ids.Len() == len(cols) {
		i := 0
		ids.ForEach(func(id sql.ColumnId) {
			fields[i].id = id
			i++
		})
	}
	return fields
}

func idOf(e sql.Expression) sql.ColumnId {
	if identified, ok := e.(sql.IdExpression); ok {
		return identified.Id()
	}
	return 0
}

// scope has the columns that an expression can read: those of its operator's input, then those of outer queries.
type scope struct {
	relation
	outer *scope
}

func (r relation) find(id sql.ColumnId) scalar.ColID {
	for _, f := range r.fields {
		if f.id == id && id != 0 {
			return f.col
		}
	}
	return 0
}

// resolve finds a column as the engine does: by its number, or else by its name, with or without its table's.
func (t *translator) resolve(ref *expression.GetField, in *scope) scalar.ColID {
	for s := in; s != nil; s = s.outer {
		if col := s.find(ref.Id()); col != 0 {
			return col
		}
	}
	for _, source := range []string{ref.Table(), ""} {
		for s := in; s != nil; s = s.outer {
			schema := s.from.Schema(t.ctx)
			for i := len(schema) - 1; i >= 0 && len(schema) == len(s.fields); i-- {
				inSource := ref.Table() == "" || strings.EqualFold(schema[i].Source, source)
				if inSource && strings.EqualFold(schema[i].Name, ref.Name()) {
					return s.fields[i].col
				}
			}
		}
	}
	refuse("a column that is out of scope")
	return 0
}
