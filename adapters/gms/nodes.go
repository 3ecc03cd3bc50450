package gms

import (
	"fmt"
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
)

// step is a node of the adapter's own. The engine's operators do the work; steps connect them.
type step struct {
	name   string
	schema sql.Schema
	inputs []sql.Node
	// exprs are shown by EXPLAIN, and closed by the engine.
	exprs []sql.Expression
	run   runner
}

// runner starts a step. On the right side of a join, row is the left row. Anywhere else it is nil.
type runner func(ctx *sql.Context, b sql.NodeExecBuilder, inputs []sql.Node, row sql.Row) (sql.RowIter, error)

var _ interface {
	sql.ExecBuilderNode
	sql.Expressioner
} = (*step)(nil)

func (s *step) Resolved() bool                 { return true }
func (s *step) IsReadOnly() bool               { return true }
func (s *step) Schema(*sql.Context) sql.Schema { return s.schema }
func (s *step) Children() []sql.Node           { return s.inputs }
func (s *step) Expressions() []sql.Expression  { return s.exprs }

func (s *step) WithChildren(_ *sql.Context, inputs ...sql.Node) (sql.Node, error) {
	changed := *s
	changed.inputs = inputs
	return &changed, nil
}

func (s *step) WithExpressions(*sql.Context, ...sql.Expression) (sql.Node, error) {
	return nil, fmt.Errorf("the expressions of Weir's %s cannot be changed", s.name)
}

func (s *step) BuildRowIter(ctx *sql.Context, b sql.NodeExecBuilder, row sql.Row) (sql.RowIter, error) {
	return s.run(ctx, b, s.inputs, row)
}

func (s *step) String() string {
	printer := sql.NewTreePrinter()
	lines := stringsOf(s.exprs)
	_ = printer.WriteNode("%s", s.name) // it fails only if it is called twice
	_ = printer.WriteChildren(append(lines, stringsOf(s.inputs)...)...)
	return printer.String()
}

func stringsOf[T fmt.Stringer](list []T) []string {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = item.String()
	}
	return texts
}

// computed is an expression of the adapter's own.
type computed struct {
	// name is empty for one that is shown as its only argument.
	name string
	typ  sql.Type
	// like, unless nil, lends its collation. Otherwise that is the type's, as for a column.
	like sql.Expression
	args []sql.Expression
	eval func(ctx *sql.Context, args []sql.Expression, row sql.Row) (any, error)
}

var _ sql.CollationCoercible = (*computed)(nil)

func (c *computed) Resolved() bool               { return true }
func (c *computed) IsNullable(*sql.Context) bool { return true }
func (c *computed) Type(*sql.Context) sql.Type   { return c.typ }
func (c *computed) Children() []sql.Expression   { return c.args }

func (c *computed) Eval(ctx *sql.Context, row sql.Row) (any, error) { return c.eval(ctx, c.args, row) }

func (c *computed) WithChildren(_ *sql.Context, args ...sql.Expression) (sql.Expression, error) {
	changed := *c
	changed.args = args
	return &changed, nil
}

func (c *computed) CollationCoercibility(ctx *sql.Context) (sql.CollationID, byte) {
	if c.like != nil {
		return sql.GetCoercibility(ctx, c.like)
	}
	return sql.GetCoercibility(ctx, slot(c.typ))
}

func (c *computed) String() string {
	switch {
	case c.name == "":
		return c.args[0].String()
	case len(c.args) == 0:
		return c.name
	}
	return c.name + "(" + strings.Join(stringsOf(c.args), ", ") + ")"
}

// typed returns e under another type. It also keeps the engine's arithmetic and comparisons from looking into e, and
// changing how it rounds.
func typed(e sql.Expression, t sql.Type) *computed {
	return &computed{typ: t, args: []sql.Expression{e}, eval: evalFirst}
}

func evalFirst(ctx *sql.Context, args []sql.Expression, row sql.Row) (any, error) {
	return args[0].Eval(ctx, row)
}

// mapped returns e with a function applied to each value but NULL.
func mapped(e sql.Expression, t sql.Type, f func(*sql.Context, any) (any, error)) *computed {
	c := typed(e, t)
	c.eval = func(ctx *sql.Context, args []sql.Expression, row sql.Row) (any, error) {
		v, err := args[0].Eval(ctx, row)
		if v == nil || err != nil {
			return nil, err
		}
		return f(ctx, v)
	}
	return c
}

func converted(e sql.Expression, t sql.Type) *computed {
	return mapped(e, t, func(ctx *sql.Context, v any) (any, error) {
		v, _, err := t.Convert(ctx, v)
		return v, err
	})
}
