package gms

import (
	"strings"

	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/expression"
	"github.com/dolthub/go-mysql-server/sql/plan"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/weir/weir/scalar"
)

// value translates an expression. It always has the value that the engine would compute.
func (t *translator) value(e sql.Expression, in *scope) *scalar.Expr {
	switch e := e.(type) {
	case *expression.GetField:
		return t.columns.Ref(t.resolve(e, in))
	case *expression.Alias:
		// The binder repeats in the select list what it has computed for ORDER BY and HAVING.
		if col := in.find(e.Id()); col != 0 {
			return t.columns.Ref(col)
		}
		return t.value(e.Child, in)
	case *expression.And:
		return scalar.And(t.condition(e.LeftChild, in), t.condition(e.RightChild, in))
	case *expression.Or:
		return scalar.Or(t.condition(e.LeftChild, in), t.condition(e.RightChild, in))
	case *expression.Not:
		return scalar.Not(t.condition(e.Child, in))
	case *expression.IsNull:
		return scalar.IsNull(t.value(e.Child, in))
	case *plan.ExistsSubquery:
		return scalar.Exists(t.subquery(e.Query, in).node)
	case *plan.InSubquery:
		return t.inSubquery(e, in)
	case *plan.Subquery:
		r := t.subquery(e, in)
		if len(r.fields) != 1 {
			refuse("a subquery of several columns")
		}
		return scalar.Subquery(r.node, t.columns.Ref(r.fields[0].col))
	case *expression.InTuple, *expression.HashInTuple:
		if known := t.inList(e.(expression.Comparer), in); known != nil {
			return known
		}
	case *expression.Like:
		if known := t.like(e, in); known != nil {
			return known
		}
	case expression.Comparer:
		if op, ok := comparisonOf(e); ok && isOperand(e.Left()) && isOperand(e.Right()) {
			return t.compare(op, t.operand(e.Left(), in), t.operand(e.Right(), in))
		}
	case sql.WindowAdaptableExpression:
		refuse("an aggregate outside its query")
	}
	f, args := t.native(e, in)
	return scalar.Call(f, args...)
}

// condition translates an expression of any type, of which only the truth matters.
func (t *translator) condition(e sql.Expression, in *scope) *scalar.Expr {
	value := t.value(e, in)
	if value.Type() == scalar.Bool {
		return value
	}
	truth := expression.NewNot(expression.NewNot(slot(e.Type(t.ctx))))
	return call(truth, scalar.Bool, value)
}

func (t *translator) subquery(e *plan.Subquery, in *scope) relation {
	return t.block(t.check(t.planner.checks.early, e.Query), in)
}

func (t *translator) inSubquery(e *plan.InSubquery, in *scope) *scalar.Expr {
	subquery, ok := e.RightChild.(*plan.Subquery)
	if !ok {
		refuse("a fault in the query")
	}
	r, schema := t.subquery(subquery, in), subquery.Query.Schema(t.ctx)
	sought, ok := e.LeftChild.(expression.Tuple)
	if !ok {
		sought = expression.Tuple{e.LeftChild}
	}
	if len(sought) != len(r.fields) {
		refuse("a row that is sought in a subquery")
	}
	tests := make([]*scalar.Expr, len(sought))
	for i, f := range r.fields {
		left := t.operand(sought[i], in)
		if left.value != nil && left.value.Traits().Has(scalar.Volatile) {
			refuse("a volatile value that is sought in a subquery")
		}
		if left.value != nil && t.collationsDiffer(sought[i], schema[i].Type) {
			// Which one wins depends on how the subquery wrote its column, and that is lost here.
			refuse("a text that is sought in a subquery of another collation")
		}
		tests[i] = t.compare(scalar.OpEq, left, operand{slot(schema[i].Type), t.columns.Ref(f.col)})
	}
	return scalar.Any(r.node, scalar.And(tests...))
}

func (t *translator) collationsDiffer(e sql.Expression, other sql.Type) bool {
	if !types.IsTextOnly(e.Type(t.ctx)) || !types.IsTextOnly(other) {
		return false
	}
	collation, _ := sql.GetCoercibility(t.ctx, e)
	return collation != other.(sql.StringType).Collation()
}

func comparisonOf(e sql.Expression) (scalar.Op, bool) {
	switch e.(type) {
	case *expression.Equals:
		return scalar.OpEq, true
	case *expression.NullSafeEquals:
		return scalar.OpNotDistinct, true
	case *expression.LessThan:
		return scalar.OpLt, true
	case *expression.LessThanOrEqual:
		return scalar.OpLe, true
	case *expression.GreaterThan:
		return scalar.OpGt, true
	case *expression.GreaterThanOrEqual:
		return scalar.OpGe, true
	}
	return 0, false
}

// isOperand reports whether e has the same value outside a comparison. Inside one, the engine rounds no quotient.
func isOperand(e sql.Expression) bool {
	switch e := e.(type) {
	case *expression.Div, expression.Tuple:
		return false
	case expression.ArithmeticOp:
		return isOperand(e.Left()) && isOperand(e.Right())
	}
	return true
}

// operand is one side of a comparison.
type operand struct {
	written sql.Expression
	// value is nil for a literal, which takes the type of the other side.
	value *scalar.Expr
}

func (t *translator) operand(e sql.Expression, in *scope) operand {
	if _, ok := e.(*expression.Literal); ok {
		return operand{written: e}
	}
	return operand{e, t.value(e, in)}
}

// compare returns one of Weir's comparisons if both sides have one type, and else the engine's.
func (t *translator) compare(op scalar.Op, left, right operand) *scalar.Expr {
	a, b := t.beside(left, right), t.beside(right, left)
	if a != nil && b != nil && a.Type() == b.Type() && t.types.equates(a.Type()) {
		return scalar.Compare(op, a, b)
	}
	var args []*scalar.Expr
	standIn := func(side operand) sql.Expression {
		if side.value == nil {
			return side.written
		}
		args = append(args, side.value)
		return t.slotFor(side.written)
	}
	f := &scalar.Func{Name: "compare", Result: scalar.Bool, Strict: op != scalar.OpNotDistinct}
	f.Native = engineComparison(op, standIn(left), standIn(right))
	own := scalar.Call(taking(f, args), args...)
	if op != scalar.OpEq || len(args) != 2 || own.Traits().Has(scalar.Volatile|scalar.HasSubquery) ||
		!types.IsNumber(left.written.Type(t.ctx)) || !types.IsNumber(right.written.Type(t.ctx)) {
		return own
	}
	// Numbers that are equal are so as floats too, by which a join can hash them.
	asFloat := func(side operand) *scalar.Expr {
		cast := expression.NewConvert(slot(side.written.Type(t.ctx)), expression.ConvertToDouble)
		return call(cast, scalar.Double, side.value)
	}
	return scalar.And(scalar.Eq(asFloat(left), asFloat(right)), own)
}

// beside returns the value of an operand, or nil if Weir would not compare it with the other as the engine does.
func (t *translator) beside(side, other operand) *scalar.Expr {
	if side.value == nil {
		if other.value == nil || isNative(other.value) {
			return nil
		}
		return t.constant(side.written.(*expression.Literal), other.value.Type())
	}
	if own, ok := side.written.Type(t.ctx).(sql.StringType); ok {
		// A column's collation wins over a literal's. That of a function's result need not.
		collation, weakness := sql.GetCoercibility(t.ctx, side.written)
		if collation != own.Collation() || weakness > columnCoercibility && collation != sql.Collation_Default {
			return nil
		}
	}
	return side.value
}

// isNative reports whether e is the engine's own. No index has its values, and Weir would estimate a test of them from
// its arguments' statistics, as if a prefix of a key were a key.
func isNative(e *scalar.Expr) bool { return e.Op() == scalar.OpCall }

// columnCoercibility is how readily a column gives up its collation.
const columnCoercibility = 2

// constant returns a literal as a value of the given type, or nil if the engine would compare the two as another.
func (t *translator) constant(literal *expression.Literal, as scalar.Type) *scalar.Expr {
	v, written := literal.Value(), literal.Type(t.ctx)
	switch as.Kind {
	case scalar.KindBool, scalar.KindOpaque:
		return nil
	case scalar.KindText:
		_, weakness := sql.GetCoercibility(t.ctx, literal)
		if !types.IsTextOnly(written) || weakness <= columnCoercibility {
			return nil
		}
	case scalar.KindDate, scalar.KindTimestamp:
		if !types.IsTime(written) && !types.IsTextOnly(written) {
			return nil
		}
		var err error
		if v, _, err = types.DatetimeMaxPrecision.Convert(t.ctx, v); err != nil {
			return nil
		}
	default:
		if !types.IsInteger(written) && (as != scalar.Decimal || !types.IsDecimal(written)) {
			return nil
		}
	}
	value, ok := weirValue(t.ctx, v, as)
	if !ok || value.IsNull() || as == unsigned && value.Compare(scalar.DecimalValue(0, 0)) < 0 {
		return nil
	}
	// The engine compares signed with unsigned integers as floats, which are exact up to a point.
	const exact = 1 << 53
	if types.IsInteger(written) && as != scalar.Decimal && as != t.types.weir(written) {
		if n, ok := weirValue(t.ctx, v, scalar.BigInt); !ok || n.Int() >= exact || n.Int() <= -exact {
			return nil
		}
	}
	return scalar.Const(value, as)
}

func (t *translator) inList(e expression.Comparer, in *scope) *scalar.Expr {
	list, ok := e.Right().(expression.Tuple)
	if !ok || !isOperand(e.Left()) {
		return nil
	}
	for _, item := range list {
		if _, ok := item.(*expression.Literal); !ok {
			return nil
		}
	}
	left := t.beside(t.operand(e.Left(), in), operand{})
	if left == nil || left.Type() == scalar.Double || isNative(left) {
		return nil
	}
	args := []*scalar.Expr{left}
	for _, item := range list {
		value := t.constant(item.(*expression.Literal), left.Type())
		if value == nil {
			return nil
		}
		args = append(args, value)
	}
	return scalar.New(scalar.OpIn, scalar.Bool, args...)
}

// like is shown to Weir, which can estimate it, where MySQL's means what PostgreSQL's does.
func (t *translator) like(e *expression.Like, in *scope) *scalar.Expr {
	column, isColumn := e.LeftChild.(*expression.GetField)
	literal, isLiteral := e.RightChild.(*expression.Literal)
	if !isColumn || !isLiteral || e.Escape != nil {
		return nil
	}
	left, pattern := t.value(column, in), t.constant(literal, scalar.Text)
	if left.Type() != scalar.Text || pattern == nil || strings.Contains(pattern.Value().Text(), `\`) {
		return nil
	}
	return scalar.New(scalar.OpLike, scalar.Bool, left, pattern)
}
