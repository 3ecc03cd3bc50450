// Package slab allocates many small values of one type in few large pieces.
package slab

// Slab hands out zeroed values. The zero value is ready to use.
type Slab[T any] struct {
	chunks [][]T
	// The next value is chunks[chunk][used].
	chunk, used int
}

const (
	firstChunk   = 32
	largestChunk = 1024
	// keptChunks bounds the memory that one huge query leaves behind.
	keptChunks = 6
)

// New returns one value.
func (s *Slab[T]) New() *T { return &s.Make(1)[0] }

// Make returns n values in a row.
func (s *Slab[T]) Make(n int) []T {
	for s.chunk < len(s.chunks) && s.used+n > len(s.chunks[s.chunk]) {
		s.chunk, s.used = s.chunk+1, 0
	}
	if s.chunk == len(s.chunks) {
		s.chunks = append(s.chunks, make([]T, max(n, min(firstChunk<<min(s.chunk, 8), largestChunk))))
	}
	s.used += n
	return s.chunks[s.chunk][s.used-n : s.used : s.used]
}

// Clone returns a copy of list.
func (s *Slab[T]) Clone(list []T) []T {
	if len(list) == 0 {
		return nil
	}
	out := s.Make(len(list))
	copy(out, list)
	return out
}

// Reset takes back every value, to hand it out again.
func (s *Slab[T]) Reset() {
	if len(s.chunks) > keptChunks {
		clear(s.chunks[keptChunks:])
		s.chunks = s.chunks[:keptChunks]
	}
	for i, chunk := range s.chunks[:min(s.chunk+1, len(s.chunks))] {
		if i == s.chunk {
			chunk = chunk[:s.used]
		}
		clear(chunk)
	}
	s.chunk, s.used = 0, 0
}
