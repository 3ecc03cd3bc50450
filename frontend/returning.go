package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// returning finishes a change, with a RETURNING clause that may be nil.
func (b *binder) returning(c *change, clause *ast.ReturningClause) relation {
	if clause == nil {
		return relation{node: logical.New(c.Modify, c.from.completed(c.source))}
	}
	images := []*item{b.imageItem(c, c.target.name)}
	images[0].schema = c.target.schema
	items := slices.Concat(images, c.from.items)
	if c.Verb == logical.Merges {
		items = slices.Concat(c.from.items, images)
	}
	s := b.scopeOf(c, items...)
	images = append(images, b.namedImage(s, c, clause, "old"), b.namedImage(s, c, clause, "new"))
	s.change, s.clause = c, inSelect
	b.listTargets(s, clause.Exprs, true)
	b.bindTargets(s)
	out := b.output(s, &ast.SelectStmt{})
	if s.grouping.present || s.windows.specs != nil || s.sets.levels != nil {
		fail(b.here(), "aggregate, window and set-returning functions are not allowed in RETURNING")
	}
	for image, it := range images {
		c.Returns = append(c.Returns, logical.Returned{Image: logical.Image(image), Scan: it.reader.Scan()})
	}
	source, reads := c.from.completed(c.source), targetCols(s.targets)
	for _, computed := range s.computed[inQualify] {
		reads = reads.Union(computed.Expr.Cols())
	}
	c.Pass = reads.Intersect(source.Props().Cols)
	return out.over(b, s, extend(logical.New(c.Modify, source), s.computed[inQualify]...))
}

// imageItem returns one for a row that the table does not hold, or does not hold yet.
func (b *binder) imageItem(c *change, name string) *item {
	t := c.target.table.Image()
	return &item{name: name, table: t, reader: b.columns.ReadTable(t, name), showsSystem: b.systemColumns}
}

// namedImage lets RETURNING name the old or the new row, unless a table has that name.
func (b *binder) namedImage(s *scope, c *change, clause *ast.ReturningClause, name string) *item {
	for _, n := range clause.Options {
		if option := n.GetReturningOption(); (option.Option == ast.ReturningOptionKind_RETURNING_OPTION_OLD) == (name == "old") {
			name = option.Value
			break
		}
	}
	it := b.imageItem(c, name)
	it.nullable, it.merged = true, slices.Repeat([]bool{true}, len(it.table.Columns))
	if !slices.ContainsFunc(s.items, func(other *item) bool { return other.name == name }) {
		s.items = append(s.items, it)
	}
	return it
}

// mergeAction binds MERGE_ACTION().
func (b *binder) mergeAction(s *scope, f *ast.MergeSupportFunc) *scalar.Expr {
	pos, owner := b.pos(f.Location), s
	for owner != nil && owner.change == nil {
		owner = owner.enclosing()
	}
	if owner == nil || owner.change.Verb != logical.Merges {
		fail(pos, "MERGE_ACTION() is allowed only in the RETURNING list of a MERGE")
	}
	if owner.change.Did == 0 {
		owner.change.Did = b.columns.New("merge_action", b.withDefaultType(scalar.Text))
	}
	action := b.columns.Ref(owner.change.Did)
	s.readsOuter(owner, action.Cols())
	return action
}
