package sqlgen

import (
	"slices"
	"strings"

	"github.com/weir/weir/scalar"
)

// A plan has (a, b) IN ((1, 2), (3, 4)) as an OR of ANDs, and NOT IN as conditions that are each an OR. DuckDB takes
// quadratic time to plan those, and tests them one by one. It hashes IN (VALUES ...), in which NULLs count as they do
// in SQL; in a plain list of rows they do not.

// minRowList is the length from which hashing pays.
const minRowList = 16

// rowList is a test whether some values are among rows of constants.
type rowList struct {
	sought  []*scalar.Expr
	rows    [][]*scalar.Expr
	negated bool
}

// takeRowLists returns the long lists among conds, and the other conditions. It takes none that may be a guard.
func (g *generator) takeRowLists(conds []*scalar.Expr) (lists []rowList, rest []*scalar.Expr) {
	if !g.dialect.hashesRows || scalar.TraitsOf(conds...).Has(scalar.Fallible|scalar.Volatile) {
		return nil, conds
	}
	for len(conds) > 0 {
		list, taken := g.leadingRows(conds, scalar.OpOr, scalar.OpNe)
		if taken >= minRowList {
			list.negated = true
			lists, conds = append(lists, list), conds[taken:]
			continue
		}
		arms := unhidden(conds[0]).Args()
		list, taken = g.leadingRows(arms, scalar.OpAnd, scalar.OpEq)
		if unhidden(conds[0]).Op() == scalar.OpOr && taken >= minRowList && taken == len(arms) {
			lists = append(lists, list)
		} else {
			rest = append(rest, conds[0])
		}
		conds = conds[1:]
	}
	return lists, rest
}

// leadingRows returns as a list the first tests that each compare the same values with constants, and their number.
func (g *generator) leadingRows(tests []*scalar.Expr, connective, comparison scalar.Op) (list rowList, taken int) {
	for _, test := range tests {
		sought, row := g.comparedRow(unhidden(test), connective, comparison)
		if row == nil || list.sought != nil && !scalar.EqualLists(sought, list.sought) {
			break
		}
		list.sought, list.rows = sought, append(list.rows, row)
	}
	return list, len(list.rows)
}

// comparedRow returns the two sides of a comparison of values with constants, or nil.
func (g *generator) comparedRow(test *scalar.Expr, connective, comparison scalar.Op) (sought, row []*scalar.Expr) {
	if test.Op() != connective {
		return nil, nil
	}
	for _, pair := range test.Args() {
		if pair.Op() != comparison || !isPlainlyEqual(pair.Arg(0).Type()) || !isPlainlyEqual(pair.Arg(1).Type()) {
			return nil, nil
		}
		value := g.bind(pair.Arg(1))
		if value.Op() != scalar.OpConst || value.Value().IsNull() {
			return nil, nil
		}
		sought, row = append(sought, pair.Arg(0)), append(row, value)
	}
	return sought, row
}

// isPlainlyEqual reports whether values of a type are compared as they are written, with no cast or collation.
func isPlainlyEqual(t scalar.Type) bool {
	plain := []scalar.Kind{scalar.KindBool, scalar.KindDate, scalar.KindTimestamp}
	return t.IsInteger() || slices.Contains(plain, t.Kind) || t == uuid ||
		t.Kind == scalar.KindText && !t.Padded && !isNamed(t.Collation())
}

// amongRows keeps the rows of b that pass the tests.
func (g *generator) amongRows(b *block, lists []rowList) *block {
	for _, list := range lists {
		rows := make([]string, len(list.rows))
		for i, row := range list.rows {
			rows[i] = "(" + joinTerms(each(b, row, g.side), ", ", term.bare) + ")"
		}
		b = g.upTo(filtering, b)
		test := "(" + joinTerms(g.exprs(b, list.sought), ", ", term.bare) + ")"
		if list.negated {
			test += " NOT"
		}
		test += " IN (VALUES " + strings.Join(rows, ", ") + ")"
		b.where, b.stage = append(b.where, term{sql: test, form: infix, varies: true}), filtering
	}
	return b
}
