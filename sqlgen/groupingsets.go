package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (g *generator) groupingSets(b *block, s logical.GroupingSets) *block {
	used := unionOf(s.Sets)
	b = g.groupable(b, used, s.Calls)
	sets := withoutRepeats(s.Sets)
	// set has the number of each row's set, unless there are equal ones.
	var set term
	b.groupBy, set = g.setsClause(b, sets)
	b.oneGroup = used.Empty()
	mask := g.mask(b, used.Slice())
	b = g.group(b, used, s.Calls)
	for i, col := range s.Cols {
		b.cols[col] = b.cols[s.Keys[i]]
		if !used.Has(s.Keys[i]) {
			b.cols[col] = g.constant(scalar.Null, g.typeOf(col))
		}
	}
	if len(sets) == len(s.Sets) {
		b.cols[s.SetCol] = set
		if len(set.sql) > maxCopied {
			b.stage = sealed
		}
		return b
	}
	// GROUPING cannot tell equal sets apart, so each is computed once, and a join makes the copies.
	b.cols[s.SetCol], b.needed = mask, b.needed.Minus(used).Union(scalar.Cols(s.Cols...)).With(s.SetCol)
	b = g.nest(b)
	alias := g.alias("sets")
	on := g.expand("$1 = $2", b.cols[s.SetCol], referTo(alias, "absent", 0))
	b.cols[s.SetCol] = referTo(alias, "number", 0)
	pairs := make([]string, len(s.Sets))
	for i, set := range s.Sets {
		pairs[i] = fmt.Sprintf("(%d, %d)", maskOf(set, used), i)
	}
	copies := &block{from: "(VALUES " + strings.Join(pairs, ", ") + ") AS " + alias + " (absent, number)"}
	return attach(b, "JOIN", copies, []term{on})
}

func unionOf(sets []scalar.ColSet) scalar.ColSet {
	var all scalar.ColSetBuilder
	for _, set := range sets {
		all.AddAll(set)
	}
	return all.Set()
}

func withoutRepeats(sets []scalar.ColSet) []scalar.ColSet {
	seen := map[scalar.ColSet]bool{}
	return slices.DeleteFunc(slices.Clone(sets), func(set scalar.ColSet) bool {
		repeated := seen[set]
		seen[set] = true
		return repeated
	})
}

// mask writes GROUPING, which has a bit for each of cols that a row's set lacks.
func (g *generator) mask(b *block, cols []scalar.ColID) term {
	if len(cols) == 0 {
		return term{sql: "0", form: computed}
	}
	return term{sql: "GROUPING(" + g.columnList(b, cols) + ")", form: computed, varies: true}
}

// maskOf returns what the mask of cols is for a set.
func maskOf(set, cols scalar.ColSet) (absent int) {
	for col := range cols.All() {
		absent *= 2
		if !set.Has(col) {
			absent++
		}
	}
	return absent
}

// setsClause returns the GROUP BY of distinct sets, and the position of a row's set among them. Many sets are written
// as the product of CUBEs and ROLLUPs that they were made from, which is exponentially shorter.
func (g *generator) setsClause(b *block, sets []scalar.ColSet) (groupBy string, position term) {
	const few = 8
	if len(sets) <= few {
		return g.listedSets(b, sets)
	}
	var elements, addends []string
	always := sets[0]
	for _, set := range sets {
		always = always.Intersect(set)
	}
	if !always.Empty() {
		elements = append(elements, g.columnList(b, always.Slice()))
	}
	factors := factorize(scalar.Map(sets, func(set scalar.ColSet) scalar.ColSet { return set.Minus(always) }))
	for stride := len(sets); len(factors) > 0; {
		element, digit, taken := g.groupingElement(b, factors)
		for _, factor := range factors[:taken] {
			stride /= len(factor)
		}
		if stride > 1 {
			digit = g.expand(fmt.Sprint("$1 * ", stride), digit)
		}
		elements, addends, factors = append(elements, element), append(addends, digit.sql), factors[taken:]
	}
	// On some engines GROUPING is a bigint.
	sum := term{sql: strings.Join(addends, " + "), form: infix, varies: true}
	return strings.Join(elements, ", "), sum.as(g.typeName(scalar.Int))
}

// groupingElement writes the first factor, or as many as make a CUBE, and the position of a row's set in that.
func (g *generator) groupingElement(b *block, factors [][]scalar.ColSet) (element string, position term, taken int) {
	var cube []scalar.ColID
	for _, factor := range factors {
		levels := rollupLevels(factor)
		if len(levels) != 1 {
			break
		}
		cube = append(cube, levels[0])
	}
	if cube != nil {
		return "CUBE (" + g.columnList(b, cube) + ")", g.mask(b, cube), len(cube)
	}
	levels := rollupLevels(factors[0])
	if levels == nil {
		element, position = g.listedSets(b, factors[0])
		return element, position, 1
	}
	absent := make([]term, len(levels))
	for i := range levels {
		absent[i] = g.mask(b, levels[i:i+1])
	}
	return "ROLLUP (" + g.columnList(b, levels) + ")", combine(joinTerms(absent, " + ", term.bare), infix, absent...), 1
}

// listedSets is setsClause that spells each set out.
func (g *generator) listedSets(b *block, sets []scalar.ColSet) (groupBy string, position term) {
	used := unionOf(sets)
	var lists, whens []string
	for i, set := range sets {
		lists = append(lists, "("+g.columnList(b, set.Slice())+")")
		whens = append(whens, fmt.Sprintf(" WHEN %d THEN %d", maskOf(set, used), i))
	}
	if !used.Empty() {
		groupBy = "GROUPING SETS (" + strings.Join(lists, ", ") + ")"
	}
	mask := g.mask(b, used.Slice())
	return groupBy, combine("CASE "+mask.sql+strings.Join(whens, "")+" END", computed, mask)
}

// factorize returns lists of sets, on columns of their own, whose product is sets. The last one varies fastest.
func factorize(sets []scalar.ColSet) [][]scalar.ColSet {
	for size := 2; size < len(sets); size++ {
		if len(sets)%size != 0 {
			continue
		}
		if outer, inner, ok := divide(sets, size); ok {
			return append(factorize(outer), inner)
		}
	}
	return [][]scalar.ColSet{sets}
}

// divide finds the two lists, the inner one of the given size, whose product is sets.
func divide(sets []scalar.ColSet, size int) (outer, inner []scalar.ColSet, ok bool) {
	var varying scalar.ColSet
	for _, set := range sets[:size] {
		varying = varying.Union(set.Minus(sets[0])).Union(sets[0].Minus(set))
	}
	for i, set := range sets {
		if i < size {
			inner = append(inner, set.Intersect(varying))
		}
		if i%size == 0 {
			outer = append(outer, set.Minus(varying))
		}
		if set != outer[i/size].Union(inner[i%size]) {
			return nil, nil, false
		}
	}
	return outer, inner, true
}

// rollupLevels returns the columns of the ROLLUP that has the sets in this order, or nil.
func rollupLevels(sets []scalar.ColSet) (levels []scalar.ColID) {
	var set scalar.ColSet
	if !sets[len(sets)-1].Empty() {
		return nil
	}
	for _, larger := range slices.Backward(sets[:len(sets)-1]) {
		added := larger.Minus(set)
		if added.Len() != 1 || !set.SubsetOf(larger) {
			return nil
		}
		levels, set = append(levels, added.First()), larger
	}
	return levels
}
