package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/pghash"
	"github.com/weir/weir/scalar"
)

var partitionMethods = map[ast.PartitionStrategy]catalog.PartitionMethod{
	ast.PartitionStrategy_PARTITION_STRATEGY_RANGE: catalog.ByRange,
	ast.PartitionStrategy_PARTITION_STRATEGY_LIST:  catalog.ByList,
	ast.PartitionStrategy_PARTITION_STRATEGY_HASH:  catalog.ByHash,
}

// partitionBy reads PARTITION BY. In a schema, a table whose key Weir cannot bind stays in one piece.
func (d *definer) partitionBy(t *draft, spec *ast.PartitionSpec) {
	if spec == nil || t.foreign {
		return
	}
	d.tolerate(func() {
		p := &catalog.Partitioning{Method: partitionMethods[spec.Strategy], Hash: pghash.Key{}}
		for _, n := range spec.PartParams {
			key := d.partitionKey(t, n.GetPartitionElem())
			p.Key = append(p.Key, key)
			if p.Method != catalog.ByHash || !pghash.Knows(key.Type()) {
				p.Hash = nil
			}
		}
		_, err := p.With()
		check(d.pos(spec.Location), err)
		t.Partitioning = p
	})
}

func (d *definer) partitionKey(t *draft, part *ast.PartitionElem) *scalar.Expr {
	pos := d.pos(part.Location)
	if part.Opclass != nil {
		unsupported(pos, "an operator class in a partition key")
	}
	c, ok := d.indexColumn(t, &ast.IndexElem{Name: part.Name, Expr: part.Expr, Collation: part.Collation}, pos)
	switch {
	case !ok:
		fail(pos, "a partition key must be a function of the row that Weir can compute")
	case c.Expr == nil:
		return scalar.Column(scalar.ColID(c.Ordinal+1), t.Columns[c.Ordinal].Type)
	case c.Expr.Traits().Has(scalar.Stable):
		fail(pos, "a partition key must be immutable")
	}
	return c.Expr
}

// commitPartition is commit for a table that becomes a partition of parent.
func (d *definer) commitPartition(t *draft, parent *catalog.Table, bound *ast.PartitionBoundSpec) {
	// Nothing has verified what a schema says of the partitions of another source's table.
	if d.lenient && (parent.Partitioning == nil || t.foreign || d.isForeign(parent)) {
		d.commit(t)
		return
	}
	switch {
	case t.foreign || d.isForeign(parent):
		fail(d.here(), "cannot change the partitions of a table that belongs to the database")
	case parent.Partitioning == nil:
		fail(d.here(), "table %q is not partitioned", parent.Name)
	case t.PartitionOf != catalog.Name{}:
		fail(d.here(), "table %q is already a partition", t.Name)
	case slices.Contains(d.withAncestors(parent.FullName()), t.FullName()):
		fail(d.here(), "table %q cannot be a partition of itself", t.Name)
	}
	requireSameColumns(t.Table, parent, d.here())
	var part *catalog.Partition
	if !d.tolerate(func() { part = d.partition(t.FullName(), parent.Partitioning, bound) }) {
		d.commit(t)
		d.putAll(d.repartitioned(parent, nil))
		return
	}
	part.Partitioning = inColumnsOf(parent, t.Table, t.Partitioning)
	more, err := parent.Partitioning.With(part)
	check(d.pos(bound.Location), err)
	ancestors := d.repartitioned(parent, more)
	if d.Check != nil && !d.lenient {
		check(d.here(), d.Check(ancestors[0]))
	}
	t.PartitionOf = parent.FullName()
	d.commit(t)
	d.putAll(ancestors)
	d.distrustAncestors(t.FullName())
}

func requireSameColumns(t, parent *catalog.Table, pos int) {
	for _, c := range parent.Columns {
		if at := t.Ordinal(c.Name); at < 0 || t.Columns[at].Type.String() != c.Type.String() {
			fail(pos, "table %q needs the column %q of %q, with its type", t.Name, c.Name, parent.Name)
		}
	}
	if len(t.Columns) > len(parent.Columns) {
		fail(pos, "table %q has a column that %q lacks", t.Name, parent.Name)
	}
}

// parentOf returns the table of which t is a partition, or nil.
func (l *Loader) parentOf(t *catalog.Table) *catalog.Table {
	if t.PartitionOf == (catalog.Name{}) {
		return nil
	}
	parent, _ := l.existing(t.PartitionOf).(*catalog.Table)
	return parent
}

// repartitioned returns copies of t and its ancestors, in that order, in which t is divided by p.
func (d *definer) repartitioned(t *catalog.Table, p *catalog.Partitioning) []*catalog.Table {
	t = t.Clone()
	t.Partitioning = p
	parent := d.parentOf(t)
	if parent == nil || parent.Partitioning == nil {
		return []*catalog.Table{t}
	}
	part := *parent.Partitioning.Named(t.FullName())
	part.Partitioning = inColumnsOf(parent, t, p)
	above, err := parent.Partitioning.Without(part.Name).With(&part)
	check(d.here(), err)
	return append([]*catalog.Table{t}, d.repartitioned(parent, above)...)
}

func (l *Loader) putAll(tables []*catalog.Table) {
	for _, t := range tables {
		l.put(t)
	}
}

// inColumnsOf restates a partitioning of a partition for its parent, which may have the columns in another order.
func inColumnsOf(parent, t *catalog.Table, p *catalog.Partitioning) *catalog.Partitioning {
	sameName := func(a, b catalog.Column) bool { return a.Name == b.Name }
	if p == nil || slices.EqualFunc(parent.Columns, t.Columns, sameName) {
		return p
	}
	restated := &catalog.Partitioning{Method: p.Method, Hash: p.Hash}
	for _, key := range p.Key {
		restated.Key = append(restated.Key, overColumnsOf(parent, t, key))
	}
	restated, err := restated.With(scalar.Map(p.Partitions(), func(old *catalog.Partition) *catalog.Partition {
		part := *old
		part.Partitioning = inColumnsOf(parent, t, old.Partitioning)
		return &part
	})...)
	check(0, err)
	return restated
}

// alterPartitions carries out ATTACH or DETACH PARTITION, and reports whether the statement is one of them.
func (d *definer) alterPartitions(stmt *ast.AlterTableStmt) bool {
	cmd := stmt.Cmds[0].GetAlterTableCmd().GetDef().GetPartitionCmd()
	if cmd == nil {
		return false
	}
	parent, t := d.findTable(stmt.Relation), d.draftOf(d.findTable(cmd.Name))
	if cmd.Bound != nil {
		d.commitPartition(t, parent, cmd.Bound)
		return true
	}
	d.skip("DETACH PARTITION outside a schema")
	d.unlink(t.Table)
	t.PartitionOf = catalog.Name{}
	d.commit(t)
	return true
}

// unlink takes a partition out of its parent.
func (d *definer) unlink(t *catalog.Table) {
	if parent := d.parentOf(t); parent != nil && parent.Partitioning != nil {
		d.putAll(d.repartitioned(parent, parent.Partitioning.Without(t.FullName())))
	}
}

// withPartitions adds to the names of relations that are to be dropped those of their partitions.
func (d *definer) withPartitions(names []catalog.Name) []catalog.Name {
	listed := map[catalog.Name]bool{}
	for _, name := range names {
		listed[name] = true
	}
	for _, name := range names {
		t, ok := d.existing(name).(*catalog.Table)
		if !ok || t.Partitioning == nil {
			continue
		}
		for part := range t.Partitioning.All() {
			if !listed[part.Name] {
				listed[part.Name], names = true, append(names, part.Name)
			}
		}
	}
	return names
}

// dropPartitions takes the named partitions, and their rows, out of the parents that are not dropped with them.
func (d *definer) dropPartitions(names []catalog.Name) {
	var leaving []*catalog.Table
	for _, name := range names {
		t, ok := d.existing(name).(*catalog.Table)
		if !ok || d.parentOf(t) == nil || slices.Contains(names, t.PartitionOf) {
			continue
		}
		if referring := d.withoutReferences(d.withAncestors(name)[1:]); referring != nil {
			fail(d.here(), "cannot drop %q, because a foreign key of %q refers to its parent", name, referring[0].Name)
		}
		leaving = append(leaving, t)
	}
	for _, t := range leaving {
		if d.DropRows != nil {
			check(d.here(), d.DropRows(t))
		}
		d.unlink(t)
	}
}
