package reuse

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// An outline describes a view or a part of a query in hashes and bits, which mean the same in every query. Comparing
// two allocates nothing, and rules out most of the views that cannot serve. It proves nothing about the others.
type outline struct {
	// points has a bit for each bound that allows one value or has no range.
	points bits
	// anchor is a table of a view that a query must have too.
	anchor  tableOutline
	bounds  []bound
	reads   []tableOutline
	grouped bool
}

// bits are a set of numbers, in which those that are 64 apart share a bit.
type bits uint64

func bitOf[N int | scalar.Hash](n N) bits { return 1 << (uint64(n) % 64) }

type tableOutline struct {
	name scalar.Hash
	// cols are those that a view stores or has filtered by, or those that a query reads outside its calls.
	cols bits
	// measures are the arguments of calls that read just this table, and measured has a bit for each.
	measured bits
	measures []measure
	// optional says that a view's join to the table may be a lookup.
	optional bool
}

type measure struct {
	hash scalar.Hash
	cols bits
}

// A bound says that some condition is about an expression, and the range that it allows. An open end is NULL.
type bound struct {
	subject   scalar.Hash
	low, high scalar.Value
}

// admits reports whether the view may serve the query, with one of the query's tables for its anchor. It begins with
// what lies in the outline itself, since a query may ask a thousand views.
func (view *outline) admits(query *outline, anchor *tableOutline) bool {
	if view.points&^query.points != 0 || !view.anchor.serves(anchor) || view.grouped && !query.grouped {
		return false
	}
	for i := range view.bounds {
		if !view.bounds[i].containsOneOf(query.bounds) {
			return false
		}
	}
	for i := range view.reads {
		if t := &view.reads[i]; !t.optional && !t.servesOneOf(query.reads) {
			return false
		}
	}
	return true
}

func (b *bound) containsOneOf(others []bound) bool {
	for i := range others {
		if o := &others[i]; o.subject == b.subject &&
			(b.low.IsNull() || !o.low.IsNull() && o.low.Compare(b.low) >= 0) &&
			(b.high.IsNull() || !o.high.IsNull() && o.high.Compare(b.high) <= 0) {
			return true
		}
	}
	return false
}

func (t *tableOutline) servesOneOf(others []tableOutline) bool {
	for i := range others {
		if t.serves(&others[i]) {
			return true
		}
	}
	return false
}

func (t *tableOutline) serves(o *tableOutline) bool {
	if t.name != o.name || o.cols&^t.cols != 0 {
		return false
	}
	for _, m := range o.measures {
		if m.cols&^t.cols != 0 && (t.measured&bitOf(m.hash) == 0 || !slices.Contains(t.measures, m)) {
			return false
		}
	}
	return true
}

// outlineOf describes what a view has.
func outlineOf(d *definition) outline {
	cols := scalar.ColsOf(slices.Concat(d.conds, d.filter, d.keys, d.stored)...)
	o := outline{reads: outlineTables(&d.block, cols, d.calls), grouped: d.grouped}
	scans := make([]logical.Scan, len(d.tables))
	for i, t := range d.tables {
		scans[i] = t.Scan
	}
	// A query that lacks a lookup has its conditions on the key's other end.
	var keys scalar.ColSet
	for i, t := range d.tables {
		o.reads[i].optional = t.kind == logical.LeftJoin || t.kind == logical.InnerJoin && isReferred(t.Scan, scans)
		if o.reads[i].optional {
			keys = keys.Union(scalar.ColsOf(d.conds...).Intersect(scalar.Cols(t.Cols...)))
		}
	}
	for _, cond := range d.filter {
		b, ok := d.boundOf(cond)
		if !ok && cond.Cols().Len() == 1 {
			b, ok = bound{subject: d.hash(d.columns.Ref(cond.Cols().First()))}, true
		}
		if ok && !cond.Cols().Intersects(keys) {
			o.bounds = append(o.bounds, b)
		}
	}
	// Only tables that refer to each other can all be optional.
	o.anchor = o.reads[max(slices.IndexFunc(o.reads, func(t tableOutline) bool { return !t.optional }), 0)]
	o.points = pointsOf(o.bounds)
	return o
}

func pointsOf(bounds []bound) (points bits) {
	for _, b := range bounds {
		if b.low == b.high {
			points |= bitOf(b.subject.Add(uint64(b.low.Hash())))
		}
	}
	return points
}

// outline describes what a part of a query needs.
func (s *summary) outline(columns *logical.Columns) outline {
	cols, calls := scalar.ColsOf(s.conds...), make([]logical.Call, len(s.calls))
	for _, key := range s.keys {
		cols = cols.Union(s.inlined(columns.Ref(key)).Cols())
	}
	for i, call := range s.calls {
		calls[i] = mapCall(call, s.inlined)
	}
	for i := 0; i < len(s.outputs) && s.grouping == nil; i++ {
		cols = cols.Union(s.inlined(s.outputs[i].Expr).Cols())
	}
	o := outline{reads: outlineTables(s.block, cols, calls), grouped: s.grouping != nil}
	for _, cond := range s.conds {
		o.bounds = s.appendBounds(o.bounds, columns, cond)
	}
	o.points = pointsOf(o.bounds)
	return o
}

func outlineTables(b *block, cols scalar.ColSet, calls []logical.Call) []tableOutline {
	for _, t := range b.tables {
		cols = cols.Union(scalar.ColsOf(t.on...))
	}
	outlines := make([]tableOutline, len(b.tables))
	for i, t := range b.tables {
		if t.Table == nil {
			continue
		}
		o := tableOutline{name: scalar.Hash(0).AddString(t.Table.Name), cols: t.ordinalsOf(cols)}
		for _, call := range calls {
			if len(call.Args) > 0 && call.Args[0].Cols().SubsetOf(scalar.Cols(t.Cols...)) {
				m := measure{b.hash(call.Args[0]), t.ordinalsOf(call.Args[0].Cols())}
				o.measures, o.measured = append(o.measures, m), o.measured|bitOf(m.hash)
			}
		}
		outlines[i] = o
	}
	return outlines
}

func (t table) ordinalsOf(cols scalar.ColSet) (set bits) {
	for i, col := range t.Cols {
		if cols.Has(col) {
			set |= bitOf(t.Ordinals[i])
		}
	}
	return set
}

// appendBounds appends a bound for each kind of condition of a view that cond may imply. The arms of an OR must all
// imply that, so those of the first will do.
func (b *block) appendBounds(bounds []bound, columns *logical.Columns, cond *scalar.Expr) []bound {
	switch cond.Op() {
	case scalar.OpOr:
		bounds = b.appendBounds(bounds, columns, cond.Arg(0))
	case scalar.OpAnd:
		for _, part := range cond.Args() {
			bounds = b.appendBounds(bounds, columns, part)
		}
	}
	if own, ok := b.boundOf(cond); ok {
		bounds = append(bounds, own)
	}
	for col := range cond.Cols().All() {
		bounds = append(bounds, bound{subject: b.hash(columns.Ref(col))})
	}
	return bounds
}

// boundOf describes a comparison with constants, or a condition that follows only from itself.
func (b *block) boundOf(cond *scalar.Expr) (bound, bool) {
	op := cond.Op()
	if op == scalar.OpLike || op == scalar.OpCall {
		return bound{subject: b.hash(cond)}, true
	}
	isVariable := func(e *scalar.Expr) bool { return e.Op() != scalar.OpConst }
	hasRange := op == scalar.OpIn || op.IsComparison() && op != scalar.OpNe
	if !hasRange || slices.ContainsFunc(cond.Args()[1:], isVariable) {
		return bound{}, false
	}
	byValue := func(a, b *scalar.Expr) int { return a.Value().Compare(b.Value()) }
	found := bound{subject: b.hash(cond.Arg(0))}
	if op != scalar.OpLt && op != scalar.OpLe {
		found.low = slices.MinFunc(cond.Args()[1:], byValue).Value()
	}
	if op != scalar.OpGt && op != scalar.OpGe {
		found.high = slices.MaxFunc(cond.Args()[1:], byValue).Value()
	}
	return found, true
}

// hash is the same for expressions that are written alike over tables of the same names.
func (b *block) hash(e *scalar.Expr) scalar.Hash {
	h := scalar.Hash(0).Add(uint64(e.Op()))
	switch e.Op() {
	case scalar.OpColumn:
		for _, t := range b.tables {
			if at := slices.Index(t.Cols, e.Col()); at >= 0 {
				return h.AddString(t.Table.Name).Add(uint64(t.Ordinals[at]))
			}
		}
	case scalar.OpConst:
		return e.Value().Hash()
	case scalar.OpCast:
		return b.hash(e.Arg(0))
	case scalar.OpCall:
		h = h.AddString(e.Func().Name)
	}
	for _, arg := range e.Args() {
		h = h.Add(uint64(b.hash(arg)))
	}
	return h
}
