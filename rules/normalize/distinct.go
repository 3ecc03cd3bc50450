package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (z *normalizer) pruneAggregate(n *logical.Node, op logical.Aggregate, dups duplicates) *logical.Node {
	calls := z.keptCalls(op.Calls)
	changed := len(calls) < len(op.Calls)
	op.Calls = calls
	isDistinct := len(calls) == 0 && !op.Keys.Empty()
	switch {
	case isDistinct && dups == ignored && z.exact(z.live(op.Keys)) && z.Fire(removeDistinct):
		z.again()
		return z.prune(n.Inputs[0], ignored)
	case len(calls) == 0 && !isDistinct && !z.effects(n) && z.Fire(pruneColumns):
		z.again()
		return oneRow()
	}
	z.use(op.Reads())
	input := z.prune(n.Inputs[0], duplicates(!slices.ContainsFunc(calls, countsDuplicates)))
	if isDistinct && input.Props().Facts().IsKey(op.Keys) && z.Fire(removeDistinct) {
		z.again()
		return input
	}
	for i, call := range calls {
		if call.Distinct && distinctIsNeedless(call, op.Keys, input.Props()) && z.Fire(removeDistinct) {
			op.Calls, changed = slices.Clone(op.Calls), true
			op.Calls[i].Distinct = false
		}
	}
	if changed {
		return logical.New(op, input)
	}
	return withInputs(n, input)
}

// exact reports whether rows that are equal in cols are identical there.
func (z *normalizer) exact(cols scalar.ColSet) bool {
	for col := range cols.All() {
		if !isExact(z.Columns.Get(col).Type()) {
			return false
		}
	}
	return true
}

func countsDuplicates(c logical.Call) bool {
	return !c.Distinct && !c.Func.IgnoresDuplicates || c.Traits().Has(scalar.Volatile)
}

// distinctIsNeedless reports whether a call ignores duplicates anyway, or no group has any.
func distinctIsNeedless(c logical.Call, keys scalar.ColSet, input *logical.Props) bool {
	if c.Func.IgnoresDuplicates {
		return true
	}
	var args, skipsNull scalar.ColSet
	for _, arg := range c.Args {
		if arg.Col() != 0 {
			args = args.With(arg.Col())
		}
	}
	if c.Func.Strict {
		skipsNull = args
	}
	return input.Facts().IsKeyWhere(keys.Union(args), skipsNull)
}
