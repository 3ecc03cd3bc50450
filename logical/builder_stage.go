package logical

import (
	"fmt"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/suggest"
	"github.com/weir/weir/scalar"
)

// building is the state of one call of Build.
type building struct {
	catalog catalog.Catalog
	views   catalog.Materializer
	columns *Columns
	// open lists the Projects that pass all their input's columns, which are unknown while its scans may grow.
	open   []*Node
	custom bool
}

// environment is what a step can name beyond its input.
type environment struct {
	*building
	outer *stage
	ctes  *namedCTE
}

type namedCTE struct {
	cte     *CTE
	outputs []Output
	next    *namedCTE
}

// stage is a relation that is being built.
type stage struct {
	environment
	step   string
	node   *Node
	fields []field
	order  Ordering
	// unread is a table or CTE that no step has used yet, and that can still get an alias.
	unread *readSource
	// clause is what a Filter here would be in SQL; selected says that SQL would need a nested SELECT for it.
	clause   Clause
	selected bool
}

// field is a column that can be named: col, or else the one of source at ordinal.
type field struct {
	qualifier, name string
	col             scalar.ColID
	source          *readSource
	ordinal         int
}

type readSource struct {
	table  *catalog.Table
	cte    *namedCTE
	alias  string
	reader *Reader
}

func (r *readSource) open(c *Columns) *Reader {
	switch {
	case r.reader != nil:
	case r.table != nil:
		r.reader = c.ReadTable(r.table, r.alias)
	default:
		r.reader = c.ReadCTE(r.cte.cte, r.cte.outputs, r.alias)
	}
	return r.reader
}

func readStage(env environment, source *readSource, qualifier string, names []string) *stage {
	s := &stage{environment: env, unread: source, fields: make([]field, len(names))}
	for i, name := range names {
		s.fields[i] = field{qualifier: qualifier, name: name, source: source, ordinal: i}
	}
	return s
}

func stageOf(env environment, node *Node, names []string, cols []scalar.ColID) *stage {
	s := &stage{environment: env, node: node}
	for i, col := range cols {
		s.fields = append(s.fields, field{name: names[i], col: col})
	}
	return s
}

func outputNames(outputs []Output) []string {
	names := make([]string, len(outputs))
	for i, out := range outputs {
		names[i] = out.Name
	}
	return names
}

func (s *stage) refuse(format string, args ...any) {
	refuse("%s: %w", s.step, fmt.Errorf(format, args...))
}

func (s *stage) check(err error) {
	if err != nil {
		s.refuse("%w", err)
	}
}

func (s *stage) must(e *scalar.Expr, err error) *scalar.Expr {
	s.check(err)
	return e
}

// input returns the node so far.
func (s *stage) input() *Node {
	if s.unread != nil {
		s.node, s.unread = s.unread.open(s.columns).Node, nil
	}
	return s.node
}

func (s *stage) add(op Operator) { s.node = New(op, s.input()) }

// nest marks the end of a SELECT, for passes that judge a query by them.
func (s *stage) nest() {
	if s.selected {
		s.node.Source.Boundary, s.selected, s.clause = SubqueryBoundary, false, NoClause
	}
}

func (s *stage) col(f field) scalar.ColID {
	if f.source == nil {
		return f.col
	}
	return f.source.open(s.columns).Col(f.ordinal)
}

func (s *stage) allCols() []scalar.ColID {
	cols := make([]scalar.ColID, len(s.fields))
	for i, f := range s.fields {
		cols[i] = s.col(f)
	}
	return cols
}

func (f field) isNamed(name string) bool {
	q := len(f.qualifier)
	if name == f.name {
		return true
	}
	return q > 0 && len(name) == q+1+len(f.name) && name[:q] == f.qualifier && name[q] == '.' && name[q+1:] == f.name
}

// find returns the only column of this stage with a name.
func (s *stage) find(name string) (found field, ok bool) {
	for _, f := range s.fields {
		if f.isNamed(name) {
			if ok {
				s.refuse("column %q is ambiguous; tell the inputs apart with As", name)
			}
			found, ok = f, true
		}
	}
	return found, ok
}

// resolve finds a column here, or else in an enclosing query.
func (s *stage) resolve(name string) scalar.ColID {
	for owner := s; owner != nil; owner = owner.outer {
		if f, ok := owner.find(name); ok {
			return s.col(f)
		}
	}
	var known []string
	for owner := s; owner != nil; owner = owner.outer {
		for _, f := range owner.fields {
			known = append(known, f.name, f.qualifier+"."+f.name)
		}
	}
	s.refuse("column %q does not exist%s", name, suggest.Hint(name, known))
	return 0
}

func (s *stage) expr(t Term) *scalar.Expr {
	if t.bind == nil {
		s.refuse("a Term must begin with Col, Lit, Fn or the like")
	}
	return t.bind(s)
}

func (s *stage) exprs(terms []Term) []*scalar.Expr {
	exprs := make([]*scalar.Expr, len(terms))
	for i, t := range terms {
		exprs[i] = s.expr(t)
	}
	return exprs
}

// typed makes text of a literal whose context gives it no type.
func (s *stage) typed(e *scalar.Expr) *scalar.Expr {
	if e.Type() == scalar.Unknown {
		return s.must(scalar.Coerce(e, scalar.Text))
	}
	return e
}

func (s *stage) boolean(t Term) *scalar.Expr { return s.must(scalar.Coerce(s.expr(t), scalar.Bool)) }

func (s *stage) conditions(terms []Term) []*scalar.Expr {
	var conds []*scalar.Expr
	for _, t := range terms {
		conds = scalar.AppendConjuncts(conds, s.boolean(t))
	}
	return conds
}

// projection returns the Project for some terms, and their columns.
func (s *stage) projection(terms []Term) (op Project, fields []field) {
	fields = make([]field, len(terms))
	for i, t := range terms {
		if f, ok := s.find(t.column); ok && t.column != "" {
			fields[i] = field{qualifier: f.qualifier, name: f.name, col: s.col(f)}
			if t.renamed {
				fields[i].qualifier, fields[i].name = "", t.name
			}
			op.Pass = op.Pass.With(fields[i].col)
			continue
		}
		e := s.typed(s.expr(t))
		fields[i] = field{name: t.name, col: s.columns.New(t.name, e.Type())}
		op.Items = append(op.Items, Item{fields[i].col, e})
	}
	return op, fields
}

// keyFields returns a column for each term, computed beside the others where it must be.
func (s *stage) keyFields(terms []Term) []field {
	op, fields := s.projection(terms)
	if op.Items != nil {
		s.add(op)
		s.open = append(s.open, s.node)
	}
	return fields
}

func (s *stage) keys(terms []Term) []scalar.ColID {
	cols := make([]scalar.ColID, len(terms))
	for i, f := range s.keyFields(terms) {
		cols[i] = f.col
	}
	return cols
}

func (s *stage) ordering(terms []Term) Ordering {
	var order Ordering
	for i, col := range s.keys(terms) {
		order = append(order, SortKey{col, terms[i].desc, terms[i].nullsFirst})
	}
	return order
}

// complete builds a whole query or subquery, with all its columns.
func (b Builder) complete(env environment, boundary Boundary) (*stage, []Output) {
	opened := len(env.open)
	s := b.start(env)
	outputs := make([]Output, len(s.fields))
	for i, col := range s.allCols() {
		outputs[i] = Output{s.fields[i].name, col}
	}
	s.seal(opened, boundary)
	return s, outputs
}

// seal ends the growth of the stage's scans, and finishes the Projects that were opened since.
func (s *stage) seal(opened int, boundary Boundary) {
	for _, n := range s.open[opened:] {
		n.Op = Project{n.Inputs[0].Props().Cols, n.Op.(Project).Items}
	}
	s.open, s.input().Source.Boundary = s.open[:opened], boundary
}
