package logical

import (
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/scalar"
)

// Values yields the listed rows. With none it is the empty relation.
type Values struct {
	Cols []scalar.ColID
	Rows [][]*scalar.Expr
}

// Name implements Operator.
func (Values) Name() string { return "Values" }

// Derive implements Operator.
func (v Values) Derive(p *Props, _ []*Props) {
	for i, col := range v.Cols {
		mayBeNull := func(row []*scalar.Expr) bool { return !row[i].NeverNull(scalar.ColSet{}) }
		p.Define(col, !slices.ContainsFunc(v.Rows, mayBeNull))
	}
	for _, row := range v.Rows {
		p.Traits |= scalar.TraitsOf(row...)
	}
}

// DeriveFacts implements FactDeriver.
func (v Values) DeriveFacts(f *Facts, _ *Props, _ []*Props) {
	f.MinRows, f.MaxRows = uint64(len(v.Rows)), uint64(len(v.Rows))
}

// Reads implements Operator.
func (v Values) Reads() scalar.ColSet {
	var cols scalar.ColSet
	for _, row := range v.Rows {
		cols = cols.Union(scalar.ColsOf(row...))
	}
	return cols
}

// Remap implements Operator.
func (v Values) Remap(m Mapper) Operator { return Values{m.Cols(v.Cols), mapEach(v.Rows, m.Exprs)} }

// Hash implements Operator.
func (v Values) Hash() scalar.Hash { return scalar.Hash(len(v.Rows)).AddCols(v.Cols...) }

// Equal implements Operator.
func (v Values) Equal(other Operator) bool {
	o, ok := other.(Values)
	return ok && slices.Equal(v.Cols, o.Cols) && slices.EqualFunc(v.Rows, o.Rows, scalar.EqualLists)
}

// Describe implements Describer.
func (v Values) Describe(d *Description) {
	const shown = 3
	if len(v.Rows) == 0 || len(v.Rows) > shown {
		d.Add("", strconv.Itoa(len(v.Rows))+" rows")
		return
	}
	d.Add("", texts(v.Rows, func(row []*scalar.Expr) string { return "(" + strings.Join(d.Exprs(row), ", ") + ")" })...)
}

// Series is generate_series: the values from Start to Stop, Step apart. A NULL argument gives no rows.
type Series struct {
	Col               scalar.ColID
	Start, Stop, Step *scalar.Expr
}

// Name implements Operator.
func (Series) Name() string { return "Series" }

// Derive implements Operator.
func (s Series) Derive(p *Props, _ []*Props) {
	p.Define(s.Col, true)
	p.Traits |= scalar.TraitsOf(s.Start, s.Stop, s.Step)
}

// DeriveFacts implements FactDeriver.
func (s Series) DeriveFacts(f *Facts, p *Props, _ []*Props) { f.AddKey(p.Cols) }

// Reads implements Operator.
func (s Series) Reads() scalar.ColSet { return scalar.ColsOf(s.Start, s.Stop, s.Step) }

// Remap implements Operator.
func (s Series) Remap(m Mapper) Operator {
	return Series{m.Col(s.Col), m.Expr(s.Start), m.Expr(s.Stop), m.Expr(s.Step)}
}

// Hash implements Operator.
func (s Series) Hash() scalar.Hash { return scalar.Hash(s.Col) }

// Equal implements Operator.
func (s Series) Equal(other Operator) bool {
	o, ok := other.(Series)
	return ok && s.Col == o.Col && s.Start.Equal(o.Start) && s.Stop.Equal(o.Stop) && s.Step.Equal(o.Step)
}

// Describe implements Describer.
func (s Series) Describe(d *Description) {
	d.Add("", d.ColName(s.Col))
	d.Add("from", d.Expr(s.Start))
	d.Add("to", d.Expr(s.Stop))
	d.Add("step", d.Expr(s.Step))
}
