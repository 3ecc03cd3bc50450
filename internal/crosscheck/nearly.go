package crosscheck

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// SameRows returns an error unless got and want could both be q's answer. Rows that tie may come in any order, and
// where a limit cuts through them, either answer may have any of them. Fractions may differ by floating-point error,
// and by rounding besides.
func SameRows(q *logical.Query, want, got [][]scalar.Value, rounding float64) error {
	if len(got) != len(want) {
		return fmt.Errorf("%d rows where %d are due", len(got), len(want))
	}
	alike := func(want, got row) bool {
		return slices.EqualFunc(want, got, func(want, got scalar.Value) bool {
			fraction := want.Kind() == scalar.KindDouble || want.Kind() == scalar.KindDecimal
			return want.Compare(got) == 0 ||
				fraction && !got.IsNull() && math.Abs(want.Float()-got.Float()) <= rounding+1e-9*math.Abs(want.Float())
		})
	}
	keys := sortedOutputs(q)
	wantKeys := narrow(want, keys)
	if !slices.EqualFunc(wantKeys, narrow(got, keys), alike) {
		return errors.New("the sort keys differ")
	}
	decided := len(want)
	if len(keys) == len(q.Order) && len(keys) > 0 && isCut(q.Root, len(want)) {
		for decided > 0 && alike(wantKeys[decided-1], wantKeys[len(want)-1]) {
			decided--
		}
	}
	left := sortRows(want[:decided])
	for _, r := range sortRows(got[:decided]) {
		at := slices.IndexFunc(left, func(w row) bool { return alike(w, r) })
		if at < 0 {
			return fmt.Errorf("row %v is wrong, or there too often; %v is due", r, left[0])
		}
		left[at] = left[0]
		left = left[1:]
	}
	return nil
}

// isCut reports whether a query ends in a limit that its rows reach.
func isCut(root *logical.Node, rows int) bool {
	switch op := root.Op.(type) {
	case logical.Project, logical.With:
		return isCut(root.Inputs[len(root.Inputs)-1], rows)
	case logical.Limit:
		n, ok := op.Count.Const()
		return ok && n == int64(rows)
	}
	return false
}

// sortedOutputs returns the positions of the leading sort keys, as far as they are output.
func sortedOutputs(q *logical.Query) (positions []int) {
	for _, key := range q.Order {
		at := slices.IndexFunc(q.Output, func(out logical.Output) bool { return out.Col == key.Col })
		if at < 0 {
			break
		}
		positions = append(positions, at)
	}
	return positions
}
