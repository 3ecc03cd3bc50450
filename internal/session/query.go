package session

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

// Params reads the values of $1, $2 and so on as the types that the query gives them. The text NULL is NULL.
func (q *Query) Params(texts []string) ([]scalar.Value, error) {
	var params []*scalar.Expr
	logical.Walk(q.Root, func(logical.Operator) {}, func(e *scalar.Expr) {
		if e.Op() == scalar.OpParam {
			params = append(params, e)
		}
	})
	values := make([]scalar.Value, len(texts))
	for _, param := range params {
		n := param.Param()
		if n > len(texts) {
			return nil, fmt.Errorf("no value is given for parameter $%d", n)
		}
		if texts[n-1] == "NULL" {
			continue
		}
		var err error
		if values[n-1], err = paramValue(texts[n-1], param.Type()); err != nil {
			return nil, fmt.Errorf("parameter $%d: %w", n, err)
		}
	}
	return values, nil
}

// paramValue keeps as text a date or time whose meaning is for the session to decide.
func paramValue(text string, t scalar.Type) (scalar.Value, error) {
	if e, err := scalar.Cast(scalar.Literal(scalar.TextValue(text)), t); err == nil && e.Traits().Has(scalar.Stable) {
		return scalar.TextValue(text), nil
	}
	return scalar.Parse(text, t)
}

// SearchesText reports whether the query has a MATCH or SEARCH, which only the reference engine runs.
func (q *Query) SearchesText() (found bool) {
	logical.Walk(q.Root, func(logical.Operator) {}, func(e *scalar.Expr) { found = found || fulltext.IsPredicate(e) })
	return found
}

// appendTables appends the tables that q reads and the list lacks.
func appendTables(tables []*catalog.Table, q *logical.Query) []*catalog.Table {
	logical.Walk(q.Root, func(op logical.Operator) {
		if scan, ok := logical.ScanIn(op); ok && !slices.Contains(tables, scan.Table.Declared()) {
			tables = append(tables, scan.Table.Declared())
		}
	}, func(*scalar.Expr) {})
	return tables
}

// CheckOrders fails if the query needs the order of a type that only its engine knows, such as an enum or
// a language's collation. The reference
// engine has just the texts of its values, which sort rightly only for a UUID.
func (q *Query) CheckOrders() (err error) {
	var check func(t scalar.Type)
	check = func(t scalar.Type) {
		switch element := t.Element(); {
		case element.Kind == scalar.KindText && element.Collation() == nil && !t.IsEnginesList():
			check(element.Collated(q.collation))
		case t.IsArray() && !t.IsEnginesList():
			check(element)
		case t.IsRow():
			for _, f := range t.Fields() {
				check(f.Type)
			}
		case t.KnowsOrder():
		case t.Kind == scalar.KindText:
			err = fmt.Errorf("the reference engine does not know the order of collation %s; "+
				`add COLLATE "C", or use another engine`, t.Collation())
		case !strings.EqualFold(t.String(), "uuid"):
			err = fmt.Errorf("the reference engine does not know the order of type %s; "+
				"cast it to text, or use another engine", t)
		}
	}
	checkKeys := func(order logical.Ordering) {
		for _, key := range order {
			check(q.Columns.Get(key.Col).Type())
		}
	}
	checkCall := func(f *scalar.Func) {
		if f != nil && f.ComparesArguments() {
			check(f.Result)
		}
	}
	checkKeys(q.Order)
	logical.Walk(q.Root, func(op logical.Operator) {
		var calls []logical.Call
		switch op := op.(type) {
		case logical.Sort:
			checkKeys(op.Order)
		case logical.Limit:
			checkKeys(op.Order)
		case logical.Lock:
			checkKeys(op.Limit.Order)
		case logical.PartitionLimit:
			checkKeys(op.Order)
		case logical.Aggregate:
			calls = op.Calls
		case logical.GroupingSets:
			calls = op.Calls
		case logical.Window:
			checkKeys(op.Order)
			for _, call := range op.Calls {
				calls = append(calls, call.Call)
			}
		}
		for _, call := range calls {
			checkKeys(call.Order)
			checkCall(call.Func)
		}
	}, func(e *scalar.Expr) {
		if checkCall(e.Func()); e.Op().IsRange() {
			check(e.Arg(0).Type())
		}
	})
	return err
}
