package crosscheck

import (
	"fmt"
	"slices"

	"github.com/weir/weir/scalar"
)

type row = []scalar.Value

// Answer is the set of legal answers to a query.
type Answer struct {
	// rows is one of them. Every other is a part of legal, is the same bag on the decided columns and the same sequence
	// on the sorted ones.
	rows, legal     []row
	decided, sorted []int
}

// Admits returns an error unless got is a legal answer.
func (a Answer) Admits(got []row) error {
	if len(got) != len(a.rows) {
		return fmt.Errorf("%d rows where %d are due: got %v", len(got), len(a.rows), got)
	}
	if stray, found := firstNotIn(got, a.legal); found {
		return fmt.Errorf("row %v is wrong, or there too often: got %v", stray, got)
	}
	if stray, found := firstNotIn(narrow(got, a.decided), narrow(a.rows, a.decided)); found {
		return fmt.Errorf("the limit kept a row with %v in place of a better one: got %v", stray, got)
	}
	if slices.CompareFunc(narrow(got, a.sorted), narrow(a.rows, a.sorted), compareRows) != 0 {
		return fmt.Errorf("the rows are out of order: got %v", got)
	}
	return nil
}

func compareRows(a, b row) int { return slices.CompareFunc(a, b, scalar.Value.Compare) }

func sortRows(rows []row) []row { return slices.SortedFunc(slices.Values(rows), compareRows) }

// firstNotIn returns a row that is in part more often than in whole.
func firstNotIn(part, whole []row) (row, bool) {
	whole = sortRows(whole)
	for _, r := range sortRows(part) {
		at, found := slices.BinarySearchFunc(whole, r, compareRows)
		if !found {
			return r, true
		}
		whole = whole[at+1:]
	}
	return nil, false
}

func narrow(rows []row, positions []int) []row {
	narrowed := make([]row, len(rows))
	for i, r := range rows {
		for _, at := range positions {
			narrowed[i] = append(narrowed[i], r[at])
		}
	}
	return narrowed
}
