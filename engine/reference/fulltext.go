package reference

import (
	"math"
	"slices"

	"github.com/weir/weir/rules/fulltext"
	"github.com/weir/weir/scalar"
)

// The constants of BM25.
const (
	saturation   = 1.2  // k1
	lengthWeight = 0.75 // b
)

func (s *scope) fullTextScan(state *nodeState, op fulltext.IndexScan, worker int) Rows {
	rows := filter(s.scoredScan(state, op.Scan, op.Reads(), worker), slices.Concat(op.Minimum, op.Match))
	if op.Best.Count.IsSet() {
		return s.topN(rows, op.Best)
	}
	return rows
}

// scoredScan scores the whole table once, before it is partitioned or filtered.
func (s *scope) scoredScan(state *nodeState, op fulltext.Scan, reads scalar.ColSet, worker int) Rows {
	return deferred(func() Rows {
		first := state.table == nil
		t := s.loaded(state, op.Scan, reads.Union(scalar.ColsOf(op.By...)), nil)
		if first && op.Score != 0 {
			t.addColumn(op.Score, s.scores(t, must(op.Terms(s.row(nil, nil)))))
		}
		return s.read(t, t.rows, worker)
	})
}

func (t *table) addColumn(col scalar.ColID, values []scalar.Value) {
	for i, row := range t.rows {
		t.rows[i].values = append(slices.Clip(row.values[:len(t.cols)]), values[i])
	}
	t.cols = append(t.cols, col)
}

func (s *scope) scores(t *table, terms []fulltext.ColumnTerm) []scalar.Value {
	sums, corpora := make([]float64, len(t.rows)), map[scalar.ColID]*corpus{}
	for _, term := range terms {
		check(s.ctx.Err())
		if corpora[term.Col] == nil {
			corpora[term.Col] = newCorpus(t.rows, slices.Index(t.cols, term.Col))
		}
		corpora[term.Col].addScores(sums, term.Term)
	}
	return mapped(sums, func(sum float64) scalar.Value { return scalar.RealValue(float32(sum)) })
}

// corpus is one column of a table, as tokens.
type corpus struct {
	rows [][]string
	// texts counts the rows that are not NULL, and tokens all of theirs.
	texts, tokens float64
}

func newCorpus(rows []placedRow, position int) *corpus {
	c := &corpus{rows: make([][]string, len(rows))}
	for i, row := range rows {
		if text := row.values[position]; !text.IsNull() {
			c.rows[i] = scalar.Tokens(text.Text())
			c.texts, c.tokens = c.texts+1, c.tokens+float64(len(c.rows[i]))
		}
	}
	return c
}

func (c *corpus) addScores(sums []float64, term fulltext.Term) {
	idf := 0.0
	for _, word := range term.Words() {
		idf += c.idf(word)
	}
	for i, tokens := range c.rows {
		if tf := float64(term.Count(tokens)); tf > 0 {
			relativeLength := float64(len(tokens)) / (c.tokens / c.texts)
			sums[i] += idf * tf * (saturation + 1) / (tf + saturation*(1-lengthWeight+lengthWeight*relativeLength))
		}
	}
}

func (c *corpus) idf(word fulltext.Term) float64 {
	having := 0.0
	for _, tokens := range c.rows {
		if word.Count(tokens) > 0 {
			having++
		}
	}
	return math.Log(1 + (c.texts-having+0.5)/(having+0.5))
}
