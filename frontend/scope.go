package frontend

import (
	"slices"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// clause is the part of a statement that an expression is in. Those from inHaving on see grouped rows.
type clause uint8

const (
	inFrom clause = iota
	inJoin
	inValues
	inLimit
	inDefinition
	inChange
	inWhere
	inGroupBy
	inAggregate
	inHaving
	inWindow
	inSelect
	inOrderBy
	inQualify
)

func (c clause) String() string {
	return [...]string{
		"FROM", "JOIN conditions", "VALUES", "LIMIT, OFFSET or a frame's offset", "this definition",
		"a statement that changes rows", "WHERE",
		"GROUP BY", "the arguments of an aggregate", "HAVING", "the arguments of a window function", "the select list",
		"ORDER BY", "QUALIFY",
	}[c]
}

// scope holds the names that one SELECT, WITH clause or function body brings, and what its expressions have asked for.
type scope struct {
	parent *scope
	clause clause
	// items from index visible on can be named.
	items   []*item
	visible int
	// lookups counts the columns that were found here.
	lookups int
	// outer holds the columns of enclosing scopes that were read from within.
	outer scalar.ColSet

	ctes     *cteList
	function *expansion // hides the enclosing scopes

	targets     []target
	seesTargets bool
	grouping    grouping
	windows     windows
	// computed holds the columns that are computed before each clause.
	computed map[clause][]logical.Item
	// groupedSets repeat the rows before they are grouped, and sets before the select list is computed.
	groupedSets, sets sets
	// fromCall is the function of FROM that is being bound, and fromBody its expansion if it returns a set and has one.
	fromCall *ast.FuncCall
	fromBody *expansion
	// guards are the branches of CASE and COALESCE that lead to the current expression.
	guards []branch
	// locking has the clauses of FOR UPDATE and its like, and locked the tables that they apply to.
	locking []*ast.Node
	locked  []logical.Locked
	// change is set in a RETURNING list.
	change *change
}

// item is a table, subquery or function in FROM, or the merged columns of a USING.
type item struct {
	// locks says that it is a subquery that locks its rows.
	locks        bool
	schema, name string
	// Its columns are named by outputs if there are any, and otherwise by table.
	table   *catalog.Table
	outputs []logical.Output
	// Their values come from reader or values if there is one, and otherwise from outputs.
	reader *logical.Reader
	values []*scalar.Expr
	// merged marks the columns that a USING has replaced, which only a qualified name reaches.
	merged []bool
	// nullable says that an outer join may pad it. The rows that it does give have passed matchedOn.
	nullable  bool
	matchedOn []*scalar.Expr
	// node is its plan, to which marker, once there is one, adds a column that tells its rows from such padding.
	node   *logical.Node
	marker *item
	// showsSystem lets the system columns of its table be named.
	showsSystem bool
	// isValue says that its name stands for its one column, as that of a function does.
	isValue bool
	// recursion is the CTE whose work table it is, if it is one.
	recursion *cte
	// usedAt is the scope's count of lookups when the item was last read.
	usedAt int
	// index replaces the search of a wide item, once searches has shown that it pays.
	index    map[string][]int
	searches int
}

func (it *item) width() int {
	if it.table != nil {
		return len(it.table.Declared().Columns)
	}
	return len(it.outputs)
}

func (it *item) columnName(i int) string {
	if i < len(it.outputs) {
		return it.outputs[i].Name
	}
	return it.table.Columns[i].Name
}

func (it *item) isMerged(i int) bool { return i < len(it.merged) && it.merged[i] }

// find appends the positions of the columns with a name.
func (it *item) find(name string, anyCase bool, found []int) []int {
	const wide = 64
	it.searches++
	if it.searches == wide && it.width() > wide {
		it.index = make(map[string][]int, it.width())
		for i := range it.width() {
			it.index[it.columnName(i)] = append(it.index[it.columnName(i)], i)
		}
	}
	switch {
	case it.showsSystem && catalog.IsSystemColumn(name):
		return append(found, it.table.Ordinal(name))
	case anyCase:
		for i := range it.width() {
			if strings.EqualFold(it.columnName(i), name) {
				found = append(found, i)
			}
		}
	case it.index != nil:
		return append(found, it.index[name]...)
	case it.outputs != nil || it.table == nil:
		for i := range it.outputs {
			if it.outputs[i].Name == name {
				found = append(found, i)
			}
		}
	default:
		for i := range it.width() {
			if it.table.Columns[i].Name == name {
				return append(found, i)
			}
		}
	}
	return found
}

// field is one column of an item.
type field struct {
	item *item
	at   int
}

func (f field) name() string { return f.item.columnName(f.at) }

func (b *binder) value(f field) *scalar.Expr {
	switch {
	case f.item.reader != nil:
		return b.columns.Ref(f.item.reader.Col(f.at))
	case f.item.values != nil:
		return f.item.values[f.at]
	}
	return b.columns.Ref(f.item.outputs[f.at].Col)
}

// findField returns the only column of items with a name, or a field without an item.
func (b *binder) findField(items []*item, name string, qualified bool, pos int) field {
	found := onlyField(items, name, qualified, false, pos)
	if found.item == nil && b.foldsCase {
		return onlyField(items, name, qualified, true, pos)
	}
	return found
}

func onlyField(items []*item, name string, qualified, anyCase bool, pos int) field {
	var found field
	var room [2]int
	for _, it := range items {
		for _, at := range it.find(name, anyCase, room[:0]) {
			if !qualified && it.isMerged(at) {
				continue
			}
			if found.item != nil {
				fail(pos, "column reference %q is ambiguous", name)
			}
			found = field{it, at}
		}
	}
	return found
}

// fieldsOf returns the columns that * stands for.
func fieldsOf(items []*item, qualified bool) []field {
	var fields []field
	for _, it := range items {
		fields = slices.Grow(fields, it.width())
		width := it.width()
		if it.recursion != nil && it.recursion.width > 0 {
			width = it.recursion.width
		}
		for at := range width {
			if qualified || !it.isMerged(at) {
				fields = append(fields, field{it, at})
			}
		}
	}
	return fields
}

func fieldNames(items []*item) []string {
	var names []string
	for _, f := range fieldsOf(items, true) {
		names = append(names, f.name())
	}
	return names
}

// findItem returns the visible item with a name, as a list of one or none.
func (s *scope) findItem(name catalog.Name, hasSchema bool, pos int) []*item {
	var found []*item
	for i := s.visible; i < len(s.items); i++ {
		if it := s.items[i]; it.name == name.Name && (!hasSchema || it.schema == name.Schema) {
			if found != nil {
				fail(pos, "table reference %q is ambiguous", name.Name)
			}
			found = s.items[i : i+1]
		}
	}
	return found
}

// enclosing returns the next scope whose names can be seen.
func (s *scope) enclosing() *scope {
	if s.function != nil {
		return nil
	}
	return s.parent
}

// readsOuter notes that s reads cols from the enclosing scope owner.
func (s *scope) readsOuter(owner *scope, cols scalar.ColSet) {
	for ; s != owner; s = s.parent {
		s.outer = s.outer.Union(cols)
	}
}

// within runs bind in another clause.
func (s *scope) within(c clause, bind func()) {
	clause, guards := s.clause, s.guards
	s.clause, s.guards = c, nil
	bind()
	s.clause, s.guards = clause, guards
}
