package source

import (
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// read is a SourceScan in the memo. Its input, the plain scan, gives it properties and statistics, and is never run.
type read struct{ physical.SourceScan }

func (read) Name() string { return "SourceRead" }

func (r read) Derive(p *logical.Props, inputs []*logical.Props) {
	p.Pass(inputs[0])
	p.Traits |= scalar.TraitsOf(r.Conds...)
}

func (r read) DeriveFacts(f *logical.Facts, p *logical.Props, inputs []*logical.Props) {
	guaranteed := r.CondsWith(catalog.Guaranteed)
	logical.Filter{Conds: guaranteed}.DeriveFacts(f, p, inputs)
	f.Arbitrary = len(guaranteed) < len(r.Conds) || r.Limit.Count.IsSet()
}

func (r read) Remap(m logical.Mapper) logical.Operator {
	r.Cols, r.Conds, r.Limit = m.Cols(r.Cols), m.Exprs(r.Conds), r.Limit.Remap(m).(logical.Limit)
	return r
}

func (r read) Hash() scalar.Hash { return r.Limit.Hash().AddExprs(r.Conds...) }

func (r read) Equal(other logical.Operator) bool {
	o, ok := other.(read)
	return ok && r.Scan.Equal(o.Scan) && scalar.EqualLists(r.Conds, o.Conds) && r.Limit.Equal(o.Limit)
}
