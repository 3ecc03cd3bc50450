package session

import "github.com/weir/weir/catalog"

// changed forgets what was derived from the rows of a table, which its ancestors and its partitions share.
func (s *Session) changed(t *catalog.Table) {
	forget := func(name catalog.Name) {
		s.versions[name]++
		s.collected.Put(name, nil)
		s.loader.Catalog.Changed(name)
	}
	if t.Partitioning != nil {
		for part := range t.Partitioning.All() {
			forget(part.Name)
		}
	}
	for t != nil {
		forget(t.FullName())
		parent, _ := s.loader.Catalog.Relation(t.PartitionOf)
		t, _ = parent.(*catalog.Table)
	}
}

func (s *Session) dropPartition(t *catalog.Table) error {
	s.changed(t)
	return s.store.DropPartition(t)
}
