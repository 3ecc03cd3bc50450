package logical

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/suggest"
	"github.com/weir/weir/scalar"
)

// Builder describes a relation, one step at a time, with no SQL. It begins with [From], [Table] or [Custom].
// It is an immutable value: it may be extended in two ways, used twice in a query, and built against any catalog.
// Names and types are checked by [Builder.Build], which is the only call that can fail.
type Builder struct {
	run func(env environment) *stage
}

// From reads a CTE that [Builder.With] defines, or else a table. The name may be "schema.table".
func From(name string) Builder {
	return Builder{func(env environment) *stage {
		for c := env.ctes; c != nil; c = c.next {
			if c.cte.Name == name {
				return readStage(env, &readSource{cte: c}, name, outputNames(c.outputs))
			}
		}
		t := env.table(name)
		if views, ok := env.catalog.(catalog.Materializer); ok && len(views.MaterializedViews(t.FullName())) > 0 {
			env.views = views
		}
		names := make([]string, len(t.Columns))
		for i, c := range t.Columns {
			names[i] = c.Name
		}
		return readStage(env, &readSource{table: t}, t.Name, names)
	}}
}

func (env environment) table(name string) *catalog.Table {
	relation, err := env.catalog.Relation(catalog.Name{Name: name})
	if schema, rest, ok := strings.Cut(name, "."); ok && errors.Is(err, catalog.ErrNotFound) {
		relation, err = env.catalog.Relation(catalog.Name{Schema: schema, Name: rest})
	}
	if lister, ok := env.catalog.(catalog.Lister); ok && errors.Is(err, catalog.ErrNotFound) {
		var known []string
		for _, other := range lister.Names() {
			known = append(known, other.String())
		}
		refuse("From: %w%s", err, suggest.Hint(name, known))
	}
	if err != nil {
		refuse("From: %w", err)
	}
	t, ok := relation.(*catalog.Table)
	if !ok {
		refuse("From: %q is a view, which only SQL can read", name)
	}
	return t
}

// Table yields the given rows. Each column takes the common type of its values.
func Table(names []string, rows ...[]Term) Builder {
	return Builder{func(env environment) *stage {
		s := &stage{environment: env, step: "Table"}
		op := Values{Cols: make([]scalar.ColID, len(names)), Rows: make([][]*scalar.Expr, len(rows))}
		for i, row := range rows {
			op.Rows[i] = s.exprs(row)
			if len(row) != len(names) {
				s.refuse("row %d has %d values for %d columns", i+1, len(row), len(names))
			}
		}
		for k, name := range names {
			t, err := UnifyColumn(op.Rows, k)
			s.check(err)
			op.Cols[k] = env.columns.New(name, t)
			s.fields = append(s.fields, field{name: name, col: op.Cols[k]})
		}
		s.node = New(op)
		return s
	}}
}

// then adds a step that changes the stage before it.
func (b Builder) then(step string, change func(s *stage)) Builder {
	return Builder{func(env environment) *stage {
		s := b.start(env)
		s.step = step
		change(s)
		return s
	}}
}

func (b Builder) start(env environment) *stage {
	if b.run == nil {
		refuse("a Builder must begin with From, Table or Custom")
	}
	return b.run(env)
}

// As lets every column be named "alias.column", in place of any qualifier so far.
func (b Builder) As(alias string) Builder {
	return b.then("As", func(s *stage) {
		if s.unread != nil {
			s.unread.alias = alias
		}
		for i := range s.fields {
			s.fields[i].qualifier = alias
		}
	})
}

// Filter keeps the rows for which every condition is TRUE.
func (b Builder) Filter(conds ...Term) Builder {
	return b.then("Filter", func(s *stage) {
		s.nest()
		s.add(Filter{s.conditions(conds)})
		s.node.Source.Clause = max(s.clause, WhereClause)
	})
}

// Project yields one column for each term.
func (b Builder) Project(terms ...Term) Builder {
	return b.then("Project", func(s *stage) {
		op, fields := s.projection(terms)
		op.Pass = op.Pass.Union(s.order.Cols())
		s.add(op)
		s.fields, s.selected = fields, true
	})
}

// Extend adds a column for each term to those that there are.
func (b Builder) Extend(terms ...Term) Builder {
	return b.then("Extend", func(s *stage) {
		cols := s.keys(terms)
		for i, t := range terms {
			s.fields = append(s.fields, field{name: t.name, col: cols[i]})
		}
	})
}

// Distinct drops duplicate rows.
func (b Builder) Distinct() Builder {
	return b.then("Distinct", func(s *stage) {
		cols := scalar.Cols(s.allCols()...)
		s.node = Distinct(s.input(), cols)
		if !s.order.Cols().SubsetOf(cols) {
			s.order = nil
		}
	})
}

// Sort orders the rows, for a limit or for the result. The order lasts through Filter, Project, Extend and limits.
func (b Builder) Sort(keys ...Term) Builder {
	return b.then("Sort", func(s *stage) { s.order = s.ordering(keys) })
}

// Limit keeps the first count rows.
func (b Builder) Limit(count int64) Builder { return b.Page(count, 0) }

// Page skips offset rows and keeps the next count.
func (b Builder) Page(count, offset int64) Builder {
	return b.then("Limit", func(s *stage) {
		if count < 0 || offset < 0 {
			s.refuse("a count or offset must not be negative")
		}
		limit := Limit{Count: Rows(count)}
		if offset > 0 {
			limit.Offset = Rows(offset)
		}
		s.limit(limit)
	})
}

// LimitBy applies any limit, such as one with ties or a parameter for its count. Its order is that of the last Sort.
func (b Builder) LimitBy(limit Limit) Builder {
	return b.then("Limit", func(s *stage) { s.limit(limit) })
}

func (s *stage) limit(limit Limit) {
	limit.Order = s.order
	if limit.Ties && len(s.order) == 0 {
		s.refuse("ties need a Sort")
	}
	s.add(limit)
	s.selected = true
}

// With defines a CTE that b reads with From(name). A later With is visible to the definition of an earlier one.
func (b Builder) With(name string, definition Builder, how Materialization) Builder {
	return Builder{func(env environment) *stage {
		def, outputs := definition.complete(env, CTEBoundary)
		cte := env.columns.NewCTE(name, def.node)
		cte.Materialization = how
		inner := env
		inner.ctes = &namedCTE{cte, outputs, env.ctes}
		s := b.start(inner)
		s.node, s.environment = New(With{cte}, def.node, s.input()), env
		return s
	}}
}

// Build checks names and types against a catalog, and returns the plan.
func (b Builder) Build(cat catalog.Catalog) (query *Query, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case refusal:
			query, err = nil, r.error
		default:
			query, err = nil, fmt.Errorf("building a plan: panic: %v", r)
		}
	}()
	env := environment{building: &building{catalog: cat, columns: new(Columns)}}
	s, outputs := b.complete(env, NoBoundary)
	query = &Query{Root: s.node, Columns: s.columns, Output: outputs, Order: slices.Clip(s.order), Views: env.views}
	if s.custom {
		p := s.node.Props()
		if missing := query.Needs().Minus(p.Cols).Union(p.Outer); !missing.Empty() {
			refuse("Custom: an operator does not provide column %q", s.columns.Get(missing.First()).Name)
		}
	}
	return query, nil
}

// refusal unwinds the steps to Build.
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }
