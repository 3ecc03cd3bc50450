package duckdb

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/rules"
	"github.com/weir/weir/scalar"
)

// DuckDB drops the rows that cannot match a hash table as it scans them, but only for a join with a single key, and not
// for an anti join. These rules give a join a form that has such a filter.
var (
	hashOnOneKey = rules.Rewrite("HashOnOneKey").
			Doc("DuckDB: hash a join of several keys on its selective one, which then filters the scan")
	antiJoinAsOuter = rules.Rewrite("AntiJoinAsOuter").
			Doc("DuckDB: run an anti join that builds on its left as an outer join, which filters the scan")
)

func filterScans(c *rules.Context, plan *physical.Plan) {
	for n := range plan.Root.All() {
		join, ok := n.Op.(physical.HashJoin)
		if !ok {
			continue
		}
		keys, _ := physical.HashKeys(join.Join, n.Inputs[0].Cols, n.Inputs[1].Cols)
		switch join.Kind {
		case logical.InnerJoin:
			key := selectiveKey(keys, n.Inputs[0], n.Inputs[1])
			if key != nil && c.Fire(hashOnOneKey) {
				join.OnlyKey = key
			}
		case logical.AntiJoin:
			// A key that is equal to another is not NULL, so it is NULL just where the outer join has padded it.
			onOneColumn := len(keys) == 1 && !keys[0].NullSafe && keys[0].Right.Col() != 0
			if join.BuildLeft && onOneColumn && c.Fire(antiJoinAsOuter) {
				join.Padded = keys[0].Right.Col()
			}
		}
		n.Op = join
	}
}

// selectiveKey returns one of several keys that drops most of a large probe side by itself, or nil.
func selectiveKey(keys []logical.Equality, probe, build *physical.Node) *logical.Equality {
	const probesPerRow = 10
	if len(keys) < 2 || probe.Rows < probesPerRow*build.Rows {
		return nil
	}
	for _, key := range keys {
		if !key.NullSafe && key.Right.Col() != 0 && isSelective(key.Right.Col(), build) {
			return &key
		}
	}
	return nil
}

// isSelective reports whether col has the values of a small part of a table's key, and each in few rows of build.
func isSelective(col scalar.ColID, build *physical.Node) bool {
	const maxShare, maxRepeats = 0.2, 8
	equal := build.Props.Facts().Equal(col).With(col)
	for n := range build.All() {
		_, isFilter := n.Op.(physical.Filter)
		if !isFilter || n.Rows > maxShare*n.Inputs[0].Rows || build.Rows > maxRepeats*n.Rows {
			continue
		}
		own := equal.Intersect(n.Props.Cols)
		if !own.Empty() && n.Props.Facts().IsKey(own) {
			return true
		}
	}
	return false
}
