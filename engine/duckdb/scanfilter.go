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
	hashOnOneKey = rules.Switch("HashOnOneKey").
			Doc("DuckDB: hash a join of several keys on its selective one, which then filters the scan")
	antiJoinAsOuter = rules.Switch("AntiJoinAsOuter").
			Doc("DuckDB: run an anti join that builds on its left as an outer join, which filters the scan")
)

func filterScans(c *rules.Context, plan *physical.Plan) {
	for n := range plan.Root.All() {
		join, ok := n.Op.(physical.HashJoin)
		if !ok {
			continue
		}
		left, right := n.Inputs[0], n.Inputs[1]
		switch {
		case join.Kind == logical.InnerJoin && len(join.Conds) > 1:
			join.OnlyKey = selectiveKey(join.Join, left, right)
			if join.OnlyKey != nil && c.Enabled(hashOnOneKey) {
				c.Fire(hashOnOneKey)
				n.Op = join
			}
		case join.Kind == logical.AntiJoin && join.BuildLeft:
			join.Padded = soleRightKey(join.Join, left, right)
			if join.Padded != 0 && c.Enabled(antiJoinAsOuter) {
				c.Fire(antiJoinAsOuter)
				n.Op = join
			}
		}
	}
}

// soleRightKey returns the right column of a join's only key, or zero. Where it has matched it is not NULL, so it is
// NULL just where an outer join has padded it.
func soleRightKey(join logical.Join, left, right *physical.Node) scalar.ColID {
	keys, _ := physical.HashKeys(join, left.Cols, right.Cols)
	if len(keys) != 1 || keys[0].NullSafe {
		return 0
	}
	return keys[0].Right.Col()
}

// selectiveKey returns one of several keys that drops most of a large probe side by itself, or nil.
func selectiveKey(join logical.Join, probe, build *physical.Node) *logical.Equality {
	const probesPerRow = 10
	keys, _ := physical.HashKeys(join, probe.Cols, build.Cols)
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
