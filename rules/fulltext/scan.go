package fulltext

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Scan is a scored scan: every row of a table, with its BM25 score.
type Scan struct {
	logical.Scan
	// Score is the column that holds the score.
	Score scalar.ColID
	// By are the predicates whose terms count. They drop no row: that is left to a Filter above.
	By []*scalar.Expr
}

// ColumnTerm is a term in one column.
type ColumnTerm struct {
	Col scalar.ColID
	Term
}

// Terms returns the distinct terms that the score sums over. Parameters come from env.
func (s Scan) Terms(env scalar.Env) ([]ColumnTerm, error) {
	type identity struct {
		col  scalar.ColID
		term string
	}
	var terms []ColumnTerm
	seen := map[identity]bool{}
	for _, by := range s.By {
		negated := by.Op() == scalar.OpNot
		if negated {
			by = by.Arg(0)
		}
		p, q, err := evaluated(by, env)
		if err != nil {
			return nil, err
		}
		q.leaves(negated, func(leaf *query, negated bool) {
			for _, term := range leaf.terms {
				if id := (identity{p.fields[leaf.field].Col(), term.String()}); !negated && !seen[id] {
					terms, seen[id] = append(terms, ColumnTerm{id.col, term}), true
				}
			}
		})
	}
	return terms, nil
}

// evaluated returns a predicate with its query, which is empty if it is NULL or the predicate has been folded to that.
func evaluated(e *scalar.Expr, env scalar.Env) (predicate, *query, error) {
	p, ok := asPredicate(e)
	if !ok {
		return p, &query{}, nil
	}
	text, err := scalar.Eval(p.query, env)
	if err != nil {
		return p, nil, err
	}
	q, err := p.parse(text.Text())
	return p, q, err
}

// Name implements logical.Operator.
func (Scan) Name() string { return "ScoredScan" }

// TableScan implements stats.TableReader.
func (s Scan) TableScan() logical.Scan { return s.Scan }

// Derive implements logical.Operator.
func (s Scan) Derive(p *logical.Props, _ []*logical.Props) {
	s.Scan.Derive(p, nil)
	p.Traits |= scalar.TraitsOf(s.By...)
	if s.Score != 0 {
		p.Define(s.Score, true)
	}
}

// PruneOutput implements logical.OutputPruner. A scan whose score nobody reads is a plain one.
func (s Scan) PruneOutput(needed scalar.ColSet) logical.Operator {
	if needed.Has(s.Score) {
		needed = needed.Union(scalar.ColsOf(s.By...))
	}
	all := s.Scan
	s.Cols, s.Ordinals = nil, nil
	for i, col := range all.Cols {
		if needed.Has(col) {
			s.Cols, s.Ordinals = append(s.Cols, col), append(s.Ordinals, all.Ordinals[i])
		}
	}
	if !needed.Has(s.Score) {
		return s.Scan
	}
	return s
}

// Remap implements logical.Operator.
func (s Scan) Remap(m logical.Mapper) logical.Operator {
	s.Cols, s.Score, s.By = m.Cols(s.Cols), m.Col(s.Score), m.Exprs(s.By)
	return s
}

// Hash implements logical.Operator.
func (s Scan) Hash() scalar.Hash { return s.Scan.Hash().AddCols(s.Score) }

// Equal implements logical.Operator.
func (s Scan) Equal(other logical.Operator) bool {
	o, ok := other.(Scan)
	return ok && s.Scan.Equal(o.Scan) && s.Score == o.Score && scalar.EqualLists(s.By, o.By)
}

// Describe implements logical.Describer.
func (s Scan) Describe(d *logical.Description) {
	s.Scan.Describe(d)
	d.Add("scoring", d.Exprs(s.By)...)
}
