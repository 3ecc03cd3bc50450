package main

import (
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// columnsRead returns, by table and ordinal, the columns whose statistics can change the queries' estimates.
// A column that is only passed on to the result, or only aggregated into it, is not among them.
func columnsRead(queries []*logical.Query) map[*catalog.Table]map[int]bool {
	found := map[*catalog.Table]map[int]bool{}
	for _, q := range queries {
		var scans []logical.Scan
		var calls []logical.Call
		var read scalar.ColSet
		logical.Walk(q.Root, func(op logical.Operator) {
			if scan, ok := logical.ScanIn(op); ok {
				scans = append(scans, scan)
			}
			switch op := op.(type) {
			case logical.Aggregate:
				read, calls = read.Union(op.Keys), append(calls, op.Calls...)
			case logical.Modify:
				read = read.Union(scalar.ColsOf(op.On...))
			case logical.Consumer:
				read = read.Union(scalar.Cols(op.From...))
			default:
				read = read.Union(op.Reads())
			}
		}, func(e *scalar.Expr) {
			if e.Op() == scalar.OpAny || e.Op() == scalar.OpSubquery {
				result, _, _ := e.Relation().Summary()
				read = read.Union(result)
			}
		})
		for _, call := range calls {
			if call.Distinct || read.Has(call.Col) {
				read = read.Union(call.Reads())
			}
		}
		read = read.Union(q.Order.Cols())
		for _, scan := range scans {
			t := scan.Table.Declared()
			if found[t] == nil {
				found[t] = map[int]bool{}
			}
			for i, col := range scan.Cols {
				if read.Has(col) && scan.Ordinals[i] < len(t.Columns) {
					found[t][scan.Ordinals[i]] = true
				}
			}
		}
	}
	return found
}
