package source

import (
	"sync"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/stats"
)

// Statistics reads those of each table once, when a query first needs them.
type Statistics struct {
	Read func(*catalog.Table) (*stats.Table, error)

	mu    sync.Mutex
	asked map[catalog.Name]bool
	set   stats.Set
}

// Table implements stats.Source. Where the server refuses, there are none: they change only a plan's cost.
func (s *Statistics) Table(t *catalog.Table) *stats.Table {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name := t.FullName(); !s.asked[name] {
		if s.asked == nil {
			s.asked = map[catalog.Name]bool{}
		}
		s.asked[name] = true
		if read, err := s.Read(t); err == nil {
			s.set.Put(name, read)
		}
	}
	return s.set.Table(t)
}
