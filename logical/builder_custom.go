package logical

import "github.com/weir/weir/scalar"

// Site is where an operator of your own enters a plan. It resolves names among the columns of the operator's inputs.
type Site struct {
	stage   *stage
	defined []field
	hides   bool
}

// Custom adds an operator of your own over any number of inputs. The columns that can be named above it are
// the inputs' and then those that it defines.
func Custom(operator func(*Site) Operator, inputs ...Builder) Builder {
	return Builder{func(env environment) *stage {
		s, nodes := &stage{environment: env, step: "Custom"}, make([]*Node, len(inputs))
		for i, input := range inputs {
			below := input.start(env)
			below.nest()
			nodes[i], s.fields = below.input(), append(s.fields, below.fields...)
		}
		site := &Site{stage: s}
		s.node = New(operator(site), nodes...)
		s.custom = true
		if site.hides {
			s.fields = nil
		}
		s.fields = append(s.fields, site.defined...)
		return s
	}}
}

// Then is [Custom] with b as the only input.
func (b Builder) Then(operator func(*Site) Operator) Builder { return Custom(operator, b) }

// CustomTerm is an expression of your own. Its name is that of the column that it may become.
func CustomTerm(name string, bind func(*Site) (*scalar.Expr, error)) Term {
	return Term{name: name, bind: func(s *stage) *scalar.Expr { return s.must(bind(&Site{stage: s})) }}
}

// Col returns an input's column.
func (s *Site) Col(name string) scalar.ColID { return s.stage.resolve(name) }

// Expr returns an expression over the inputs' columns.
func (s *Site) Expr(t Term) *scalar.Expr { return s.stage.typed(s.stage.expr(t)) }

// Define returns a new column for the operator to provide.
func (s *Site) Define(name string, t scalar.Type) scalar.ColID {
	col := s.stage.columns.New(name, t)
	s.defined = append(s.defined, field{name: name, col: col})
	return col
}

// HideInputs says that the operator yields only the columns that it defines.
func (s *Site) HideInputs() { s.hides = true }
