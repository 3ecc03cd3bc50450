package reference

import (
	"slices"
	"sync"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// joiner is a join of any method. The methods differ only in the right rows that they try against a left one.
type joiner struct {
	logical.Join
	*scope
	leftCols, rightCols []scalar.ColID
	// gates are tested before a left row's candidates are sought.
	gates []*scalar.Expr
}

// join tries each left row against its candidates, and keeps the left order.
func (j joiner) join(left Rows, candidates func(left *Row) Rows) Rows {
	return j.noting(left, candidates, func(*Row) {})
}

func (j joiner) noting(left Rows, candidates func(left *Row) Rows, onMatch func(right *Row)) Rows {
	padding := make([]scalar.Value, len(j.rightCols))
	return flatten(left, func(row *Row) Rows {
		matches := slices.Values([]*Row(nil))
		if row.satisfies(j.gates) {
			matches = j.matches(row, candidates(row), onMatch)
		}
		return func(yield func(*Row) bool) {
			if !j.Kind.KeepsRight() {
				switch found := anyOf(matches, j.Test); {
				case j.Kind == logical.MarkJoin:
					yield(row.With([]scalar.ColID{j.Mark}, []scalar.Value{found}))
				case found.Bool() == (j.Kind == logical.SemiJoin):
					yield(row)
				}
				return
			}
			matched := false
			for pair := range matches {
				if matched = true; !yield(pair) {
					return
				}
			}
			if !matched && j.Kind != logical.InnerJoin {
				yield(row.With(j.rightCols, padding))
			}
		}
	})
}

func (j joiner) matches(left *Row, candidates Rows, onMatch func(right *Row)) Rows {
	return func(yield func(*Row) bool) {
		pair := left.With(nil, nil)
		for right := range candidates {
			j.tick()
			if pair.cols, pair.values = right.cols, right.values; !pair.satisfies(j.Conds) {
				continue
			}
			if onMatch(right); !yield(pair) {
				return
			}
		}
	}
}

// anyOf is the three-valued OR of test over rows. A nil test is TRUE.
func anyOf(rows Rows, test *scalar.Expr) scalar.Value {
	result := scalar.BoolValue(false)
	for row := range rows {
		if test == nil {
			return scalar.BoolValue(true)
		}
		switch v := row.eval(test); {
		case v.Bool():
			return v
		case v.IsNull():
			result = v
		}
	}
	return result
}

// stored joins with a right input that is read once, when it is first needed. search prepares to find candidates in it.
func (j joiner) stored(left, right Rows, search func(right []*Row) func(left *Row) Rows) Rows {
	rows := sync.OnceValue(func() []*Row { return slices.Collect(right) })
	finder := sync.OnceValue(func() func(*Row) Rows { return search(rows()) })
	candidates := func(row *Row) Rows { return finder()(row) }
	if j.Kind != logical.FullJoin {
		return j.join(left, candidates)
	}
	matched, padding := map[*Row]bool{}, make([]scalar.Value, len(j.leftCols))
	return concat(2, func(part int) Rows {
		if part == 0 {
			return j.noting(left, candidates, func(row *Row) { matched[row] = true })
		}
		unmatched := keep(slices.Values(rows()), func(row *Row) bool { return !matched[row] })
		return mapRows(unmatched, func(row *Row) *Row { return row.With(j.leftCols, padding) })
	})
}

// nestedLoop stores no more of the right input than it tries, so that EXISTS stops at the first row.
func (j joiner) nestedLoop(left, right Rows) Rows {
	if j.Kind != logical.FullJoin {
		rows := sync.OnceValue(func() *spool { return j.spool(right) })
		return j.join(left, func(*Row) Rows { return rows().all })
	}
	return j.stored(left, right, func(rows []*Row) func(*Row) Rows {
		return func(*Row) Rows { return slices.Values(rows) }
	})
}

func (j joiner) hash(left, right Rows) Rows {
	leftCols, rightCols := scalar.Cols(j.leftCols...), scalar.Cols(j.rightCols...)
	if keys, _ := physical.HashKeys(j.Join, leftCols, rightCols); len(keys) > 0 {
		return j.stored(left, right, func(rows []*Row) func(*Row) Rows { return hashTable(rows, keys) })
	}
	key, ok := physical.NullAwareKey(j.Join, leftCols, rightCols)
	if !ok {
		failf("a HashJoin has no equality to hash on")
	}
	return j.stored(left, right, func(rows []*Row) func(*Row) Rows {
		equal := hashTable(rows, []logical.Equality{key})
		unknown := slices.Collect(keep(slices.Values(rows), func(row *Row) bool { return row.eval(key.Right).IsNull() }))
		return func(row *Row) Rows {
			if row.eval(key.Left).IsNull() {
				return slices.Values(rows)
			}
			return flatten(slices.Values([]Rows{equal(row), slices.Values(unknown)}), func(part Rows) Rows { return part })
		}
	})
}

func hashTable(right []*Row, keys []logical.Equality) func(left *Row) Rows {
	table := map[scalar.Hash][]*Row{}
	for _, row := range right {
		if h, ok := hashKeys(keys, func(key logical.Equality) scalar.Value { return row.eval(key.Right) }); ok {
			table[h] = append(table[h], row)
		}
	}
	return func(row *Row) Rows {
		var bucket []*Row
		if h, ok := hashKeys(keys, func(key logical.Equality) scalar.Value { return row.eval(key.Left) }); ok {
			bucket = table[h]
		}
		return slices.Values(bucket)
	}
}

// hashKeys hashes one side's values, unless a NULL among them can match nothing.
func hashKeys(keys []logical.Equality, value func(logical.Equality) scalar.Value) (h scalar.Hash, ok bool) {
	for _, key := range keys {
		v := value(key)
		if v.IsNull() && !key.NullSafe {
			return 0, false
		}
		h = h.Add(uint64(key.Left.Type().Hash(v)))
	}
	return h, true
}

// merge trusts both orders: it never returns to a right row that it has passed.
func (j joiner) merge(left, right Rows, op physical.MergeJoin) Rows {
	compare := func(l, r *Row) int {
		for i, key := range op.Left {
			if c := compareKeys(key, j.typeOf(key.Col), l.Column(key.Col), r.Column(op.Right[i].Col)); c != 0 {
				return c
			}
		}
		return 0
	}
	return deferred(func() Rows {
		rows, start := j.spool(right), 0
		return j.join(left, func(row *Row) Rows {
			for rows.at(start) != nil && compare(row, rows.at(start)) > 0 {
				start++
			}
			end := start
			for rows.at(end) != nil && compare(row, rows.at(end)) == 0 {
				end++
			}
			return slices.Values(rows.rows[start:end])
		})
	})
}

// apply evaluates the right side anew for each left row.
func (j joiner) apply(left Rows, right func(*scope) Rows) Rows {
	return j.join(left, func(row *Row) Rows { return j.nested(row, right) })
}
