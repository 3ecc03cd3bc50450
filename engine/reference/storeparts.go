package reference

import (
	"fmt"
	"slices"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// A partition stores nothing. Its rows are those of its topmost ancestor that their keys lead to it, so a row whose key
// changes has moved.

// lookup returns the table with a name, or nil.
func (s *Store) lookup(name catalog.Name) *catalog.Table {
	if s.catalog == nil || name == (catalog.Name{}) {
		return nil
	}
	relation, _ := s.catalog.Relation(name)
	t, _ := relation.(*catalog.Table)
	return t
}

// stored returns the rows of a table. Those of a partition are a copy.
func (s *Store) stored(t *catalog.Table) (*storedTable, error) {
	parent := s.lookup(t.PartitionOf)
	if parent == nil {
		if own := s.tables[t.FullName()]; own != nil {
			return own, nil
		}
		return &storedTable{}, nil
	}
	all, err := s.stored(parent)
	if err != nil {
		return nil, err
	}
	inside, _, err := s.split(parent, all.rows, t.FullName())
	return &storedTable{rows: rearranged(inside, parent, t)}, err
}

// checkIsPlaced fails for a partition whose rows Weir cannot tell from those of its siblings.
func (s *Store) checkIsPlaced(t *catalog.Table) error {
	for parent := s.lookup(t.PartitionOf); parent != nil; parent = s.lookup(parent.PartitionOf) {
		if p := parent.Partitioning; p != nil && p.Method == catalog.ByHash && p.Hash == nil {
			return fmt.Errorf("the reference engine does not know the hash of the partition key of %q, "+
				"and so which rows belong in %q", parent.Name, t.Name)
		}
	}
	return nil
}

// checkKnowsRows is checkIsPlaced, unless there is no row to place.
func (s *Store) checkKnowsRows(t *catalog.Table) error {
	if all := s.tables[s.root(t).FullName()]; all == nil || len(all.rows) == 0 {
		return nil
	}
	return s.checkIsPlaced(t)
}

// route returns the partition of a table that takes a row, or fails.
func (s *Store) route(t *catalog.Table, row []scalar.Value) (*catalog.Partition, error) {
	p := t.Partitioning
	if !p.KnowsBounds() {
		return nil, fmt.Errorf("the reference engine does not know how the partition key of %q compares", t.Name)
	}
	key, err := p.KeyOf(scalar.TableRow{Values: row, In: s.Settings})
	if err != nil {
		return nil, err
	}
	if part := p.Find(key); part != nil {
		return part, nil
	}
	return nil, fmt.Errorf("no partition of relation %q found for a row with the key %v", t.Name, key)
}

// split divides rows of a table into those of one of its partitions and the others.
func (s *Store) split(t *catalog.Table, rows [][]scalar.Value, partition catalog.Name,
) (inside, outside [][]scalar.Value, err error) {
	for _, row := range rows {
		part, err := s.route(t, row)
		switch {
		case err != nil:
			return nil, nil, err
		case part.Name == partition:
			inside = append(inside, row)
		default:
			outside = append(outside, row)
		}
	}
	return inside, outside, nil
}

// rearranged returns rows of one table with their values in the order of another's columns.
func rearranged(rows [][]scalar.Value, from, to *catalog.Table) [][]scalar.Value {
	ordinals := mapped(to.Columns, func(c catalog.Column) int { return from.Ordinal(c.Name) })
	if slices.IsSorted(ordinals) {
		return rows
	}
	return mapped(rows, func(row []scalar.Value) []scalar.Value { return valuesAt(row, ordinals) })
}

// forParent returns rows of a partition as its parent has them. It fails if one lies outside the partition's bound.
func (s *Store) forParent(t, parent *catalog.Table, rows [][]scalar.Value) ([][]scalar.Value, error) {
	if err := s.checkIsPlaced(t); err != nil && len(rows) > 0 {
		return nil, err
	}
	inside, outside, err := s.split(parent, rearranged(rows, t, parent), t.FullName())
	if err != nil || len(outside) > 0 {
		return nil, fmt.Errorf("a row of relation %q violates its partition constraint", t.Name)
	}
	return inside, nil
}

// admitToPartitions checks that each row has a partition, and may join the old rows of that.
func (s *Store) admitToPartitions(t *catalog.Table, old *storedTable, rows [][]scalar.Value) error {
	var reached []catalog.Name
	byPartition := map[catalog.Name][][]scalar.Value{}
	for _, row := range rows {
		part, err := s.route(t, row)
		if err != nil {
			return err
		}
		if byPartition[part.Name] == nil {
			reached = append(reached, part.Name)
		}
		byPartition[part.Name] = append(byPartition[part.Name], row)
	}
	for _, name := range reached {
		partition := s.lookup(name)
		if partition == nil {
			continue
		}
		// Only a key, of its own or of a partition below it, looks at the old rows.
		var before [][]scalar.Value
		if len(partition.Keys) > 0 || partition.Partitioning != nil {
			before, _, _ = s.split(t, old.rows, name) // they have been admitted
		}
		had := &storedTable{rows: rearranged(before, t, partition)}
		if err := s.admit(partition, had, rearranged(byPartition[name], t, partition)); err != nil {
			return err
		}
	}
	return nil
}

// verifyPlacement fails if rows that are stored would lie in other partitions once the catalog has the table.
func (s *Store) verifyPlacement(t *catalog.Table, rows [][]scalar.Value) error {
	old := s.lookup(t.FullName())
	if old == nil {
		return nil
	}
	if old.PartitionOf != t.PartitionOf && s.Len(t.FullName()) > 0 {
		return fmt.Errorf("table %q has rows, and only an empty one can be attached", t.Name)
	}
	if old.Partitioning == nil || old.Partitioning == t.Partitioning {
		return nil
	}
	for _, row := range rows {
		before, _ := s.route(old, row) // it has been admitted
		if after, err := s.route(t, row); err != nil || after.Name != before.Name {
			return fmt.Errorf("partition %q has a row that belongs in the new one", before.Name)
		}
	}
	return nil
}

// DropPartition forgets the rows of a partition. Call it before the catalog loses that.
func (s *Store) DropPartition(t *catalog.Table) error {
	if err := s.checkKnowsRows(t); err != nil {
		return err
	}
	return s.keepOnly(t, nil)
}

// keepOnly replaces the rows of a table by some of them.
func (s *Store) keepOnly(t *catalog.Table, rows [][]scalar.Value) error {
	parent := s.lookup(t.PartitionOf)
	if parent == nil {
		s.tables[t.FullName()] = &storedTable{rows: rows}
		return nil
	}
	all, err := s.stored(parent)
	if err != nil {
		return err
	}
	_, others, err := s.split(parent, all.rows, t.FullName())
	if err != nil {
		return err
	}
	return s.keepOnly(parent, append(others, rearranged(rows, t, parent)...))
}
