package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (b *binder) join(s *scope, j *ast.JoinExpr) *logical.Node {
	b.descend()
	first, workBefore := len(s.items), b.workReads
	left := b.fromItem(s, j.Larg)
	middle, lookups, workBetween := len(s.items), s.lookups, b.workReads
	right := b.fromItem(s, j.Rarg)
	lateral := s.usedSince(lookups, first, middle)

	padsLeft := j.Jointype == ast.JoinType_JOIN_RIGHT || j.Jointype == ast.JoinType_JOIN_FULL
	padsRight := j.Jointype == ast.JoinType_JOIN_LEFT || j.Jointype == ast.JoinType_JOIN_FULL
	if padsLeft && workBetween > workBefore || padsRight && b.workReads > workBetween {
		fail(b.here(), "a recursive reference must not appear on the nullable side of an outer join")
	}
	if lateral && padsLeft {
		fail(b.here(), "the join type must be INNER or LEFT for a LATERAL reference")
	}
	leftCount, rightCount := middle-first, len(s.items)-middle
	join := logical.Join{Conds: b.joinConditions(s, j, first, middle)}
	switch both := s.items[len(s.items)-leftCount-rightCount:]; { // USING has put an item before them
	case padsLeft && padsRight:
		join.Kind = logical.FullJoin
		markNullable(both, nil)
	case padsLeft:
		join.Kind, left, right = logical.LeftJoin, right, left
		markNullable(both[:leftCount], join.Conds)
	case padsRight:
		join.Kind = logical.LeftJoin
		markNullable(both[leftCount:], join.Conds)
	}
	if j.Alias != nil {
		b.aliasJoin(s, first, j.Alias)
	}
	b.depth--
	if lateral {
		return logical.New(logical.Apply{Join: join}, left, right)
	}
	return logical.New(join, left, right)
}

func markNullable(items []*item, matchedOn []*scalar.Expr) {
	for _, it := range items {
		if !it.nullable {
			it.nullable, it.matchedOn = true, matchedOn
		}
	}
}

// joinConditions binds ON, USING or NATURAL between the items from first to middle and those after.
func (b *binder) joinConditions(s *scope, j *ast.JoinExpr, first, middle int) []*scalar.Expr {
	if j.Quals != nil {
		s.visible, s.clause = first, inJoin
		conds := b.conjuncts(s, j.Quals, nil)
		s.visible, s.clause = 0, inFrom
		return conds
	}
	left, right, names := s.items[first:middle], s.items[middle:], stringsOf(j.UsingClause)
	if j.IsNatural {
		for _, f := range fieldsOf(left, false) {
			if b.findField(right, f.name(), false, b.here()).item != nil {
				names = append(names, f.name())
			}
		}
	}
	if names == nil {
		return nil
	}
	requireDistinct(names, b.here())
	merged := &item{name: j.JoinUsingAlias.GetAliasname()}
	var conds []*scalar.Expr
	for _, name := range names {
		l, r := b.mergeField(left, name, "left"), b.mergeField(right, name, "right")
		conds = append(conds, b.binary(equals, -1, l, r))
		merged.outputs = append(merged.outputs, logical.Output{Name: name})
		merged.values = append(merged.values, b.mergedValue(j.Jointype, l, r))
	}
	s.items = slices.Insert(s.items, first, merged)
	return conds
}

func (b *binder) mergeField(items []*item, name, side string) *scalar.Expr {
	f := b.findField(items, name, false, b.here())
	if f.item == nil {
		failUnknown(b.here(), name, fieldNames(items), "column %q of USING does not exist in the %s table", name, side)
	}
	if f.item.merged == nil {
		f.item.merged = make([]bool, f.item.width())
	}
	f.item.merged[f.at] = true
	b.checkRights(f, b.here())
	return b.value(f)
}

func (b *binder) mergedValue(kind ast.JoinType, left, right *scalar.Expr) *scalar.Expr {
	either := b.must(scalar.Coalesce(left, right))
	isConverted := func(i int, e *scalar.Expr) bool {
		return either.Arg(i).Type().Collated(nil) != e.Type().Collated(nil)
	}
	switch {
	case kind == ast.JoinType_JOIN_FULL && either.Arg(0).Op() == scalar.OpCoalesce && left.Type() == either.Type():
		// In a chain of such joins, the list grows and not its depth.
		return either.WithArgs(append(slices.Clip(either.Arg(0).Args()), either.Arg(1))...)
	case kind == ast.JoinType_JOIN_FULL:
		return either
	case kind == ast.JoinType_JOIN_RIGHT,
		kind == ast.JoinType_JOIN_INNER && isConverted(0, left) && !isConverted(1, right):
		return either.Arg(1)
	}
	return either.Arg(0)
}

// aliasJoin replaces the items of a join by one.
func (b *binder) aliasJoin(s *scope, first int, alias *ast.Alias) {
	joined := new(item)
	for _, f := range fieldsOf(s.items[first:], false) {
		joined.outputs = append(joined.outputs, logical.Output{Name: f.name()})
		joined.values = append(joined.values, b.value(f))
	}
	b.grow(len(joined.values))
	s.items = s.items[:first]
	b.addItem(s, joined, alias)
}
