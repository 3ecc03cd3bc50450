package reference

import (
	"math"
	"slices"
	"sync"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// sequence fills every worker's part of the producer before the body yields a row, unless it may be endless.
func (s *scope) sequence(producer, body *physical.Node) partitions {
	op, ok := producer.Op.(physical.CTEProducer)
	if !ok {
		failf("a Sequence starts with a %s", producer.Op.Name())
	}
	endless, produced := s.isEndless(producer) && !producer.Writes(), s.open(producer)
	spools := sync.OnceValue(func() []*spool {
		spools := make([]*spool, s.workers)
		for worker := range spools {
			if spools[worker] = s.spool(produced(worker)); !endless {
				spools[worker].at(math.MaxInt)
			}
		}
		return spools
	})
	stored := func(worker int) Rows { return spools()[worker].all }
	rows := s.storing(storedRelation{storedName: storedName{cte: op.CTE.ID}, rows: stored, endless: endless}).open(body)
	return func(worker int) Rows {
		return deferred(func() Rows {
			spools()
			return rows(worker)
		})
	}
}

func (s *scope) isEndless(producer *physical.Node) bool {
	for n := range producer.All() {
		switch op := n.Op.(type) {
		case physical.RecursiveUnion:
			return true
		case physical.CTEConsumer:
			if r := s.lookup(storedName{cte: op.CTE.ID}); r != nil && r.endless {
				return true
			}
		}
	}
	return false
}

// consume reads the wanted columns of a CTE. Its producer need not have stored the others.
func (s *scope) consume(op logical.Consumer, wanted scalar.ColSet, worker int) Rows {
	return deferred(func() Rows {
		var cols, from []scalar.ColID
		for i, col := range op.Cols {
			if wanted.Has(col) {
				cols, from = append(cols, col), append(from, op.From[i])
			}
		}
		return s.renamed(s.find(op.CTE, false).rows(worker), cols, from)
	})
}

func (s *scope) workTable(op logical.WorkTable, worker int) Rows {
	return deferred(func() Rows {
		r := s.find(op.CTE, true)
		return s.renamed(r.rows(worker), op.Cols, r.cols)
	})
}

func (s *scope) recursion(op logical.Recursive, anchor Rows, step func(*scope) Rows) Rows {
	cols := op.Union.Cols
	return func(yield func(*Row) bool) {
		seen := keySet{types: s.typesOf(cols)}
		for round := s.renamed(anchor, cols, op.Union.From[0]); ; {
			var work []*Row
			for row := range round {
				if op.Distinct && !seen.add(row.values) {
					continue
				}
				if work = append(work, row); !yield(row) {
					return
				}
			}
			if len(work) == 0 {
				return
			}
			last := storedRelation{storedName: storedName{op.CTE.ID, true}, rows: onFirst(slices.Values(work)), cols: cols}
			round = s.renamed(s.nested(s.outer, func(s *scope) Rows { return step(s.storing(last)) }), cols, op.Union.From[1])
		}
	}
}
