package normalize

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// domain names the columns that tell for which outer values a row was computed (Neumann and Kemper, "Unnesting
// Arbitrary Queries", 2015).
type domain struct {
	outer scalar.ColSet
	// cols hold the values of domainKeys.
	cols []scalar.ColID
}

type boundCTE struct {
	cte    *logical.CTE
	domain *domain
}

// domainKeys returns what tells rows apart by cols: their values, then the texts of those whose equal values can
// differ.
func (d *decorrelator) domainKeys(cols []scalar.ColID) []*scalar.Expr {
	var values, texts []*scalar.Expr
	for _, col := range cols {
		ref := d.Columns.Ref(col)
		values = append(values, ref)
		if !isExact(ref.Type()) {
			texts = append(texts, scalar.New(scalar.OpCast, scalar.Text, ref))
		}
	}
	return append(values, texts...)
}

// newDomain returns the distinct values of some outer columns.
func (d *decorrelator) newDomain(outer scalar.ColSet) (*domain, *logical.Node) {
	// In a recursive step a CTE would have to be filled again in each round.
	if d.source == nil {
		d.failed = d.leavesToCost() || !d.Enabled(decorrelateByDomain) || d.recursions > 0 && logical.Contains[logical.WorkTable](d.left)
		d.shareLeft()
	}
	from := outer.Slice()
	cols := scalar.Map(from, d.Columns.Like)
	dom, n := &domain{outer: outer}, d.read(d.source, cols, from)
	for _, key := range d.domainKeys(cols) {
		var col scalar.ColID
		n, col = d.compute(n, "spelling", key)
		dom.cols = append(dom.cols, col)
	}
	if len(dom.cols) > len(cols) {
		// Any member's spelling may stand for a group, so a second evaluation might not match the first.
		d.source.cte.Materialization = logical.Materialized
	}
	return dom, logical.New(logical.Aggregate{Keys: scalar.Cols(dom.cols...)}, n)
}

// shareLeft sets the source. That of an earlier subquery on the same rows serves again, although it may hold rows
// that have been dropped since, unless this subquery could fail on those.
func (d *decorrelator) shareLeft() {
	if source, rest := d.earlierSource(d.left); source != nil && !d.right.Props().Traits.Has(scalar.Fallible) {
		d.source, d.left = source, rest
		return
	}
	d.source = d.share(d.left, "outer_rows")
	d.left = d.readWhole(d.source)
	if d.sources == nil {
		d.sources = map[*logical.CTE]*shared{}
	}
	d.sources[d.source.cte] = d.source
}

// earlierSource finds a source with all the outer columns at the top of n, and returns n without its With.
func (d *decorrelator) earlierSource(n *logical.Node) (*shared, *logical.Node) {
	switch op := n.Op.(type) {
	case logical.Filter, logical.Project:
		if source, rest := d.earlierSource(n.Inputs[0]); source != nil {
			return source, withInputs(n, rest)
		}
	case logical.With:
		if source := d.sources[op.CTE]; source != nil && d.outer.SubsetOf(scalar.Cols(source.cols...)) {
			return source, n.Inputs[1]
		}
	}
	return nil, nil
}

// like returns a domain of the same outer columns, in new columns.
func (d *decorrelator) like(dom *domain) *domain {
	return &domain{dom.outer, scalar.Map(dom.cols, d.Columns.Like)}
}

// inside maps outer columns to those of a domain.
func (d *decorrelator) inside(dom *domain) logical.Mapper {
	outer := dom.outer.Slice()
	return logical.Mapper{
		ExprFunc: func(e *scalar.Expr) *scalar.Expr { return d.restate(e, outer, dom.cols) },
		ColFunc: func(col scalar.ColID) scalar.ColID {
			if i := slices.Index(outer, col); i >= 0 {
				return dom.cols[i]
			}
			return col
		},
	}
}

// allConds returns p's conditions after those that pick the outer row's part of its domain.
func (d *decorrelator) allConds(p pulled) []*scalar.Expr {
	if p.domain == nil {
		return p.conds
	}
	conds := d.domainKeys(p.domain.outer.Slice())
	for i, key := range conds {
		conds[i] = scalar.Compare(scalar.OpNotDistinct, key, d.Columns.Ref(p.domain.cols[i]))
	}
	return concat(conds, p.conds)
}

// bind does p's remaining work for all outer rows at once, by a join to a domain that has the outer columns among
// extra too. The result has only a node and a domain.
func (d *decorrelator) bind(p pulled, extra scalar.ColSet) pulled {
	needs := extra.Union(scalar.ColsOf(d.allConds(p)...)).Union(scalar.ColsOf(p.having...)).
		Union(logical.Project{Items: p.items}.Reads()).Intersect(d.outer)
	if p.domain == nil || p.single || needs != p.domain.outer {
		dom, values := d.newDomain(needs)
		join := logical.Join{Conds: d.inside(dom).Exprs(d.allConds(p))}
		if p.single {
			join.Kind = logical.LeftJoin
		}
		p.node, p.domain, p.conds = logical.New(join, values, p.node), dom, p.having
	}
	inside := d.inside(p.domain)
	node := extend(filter(p.node, inside.Exprs(p.conds)...), mapItems(p.items, inside.Expr)...)
	return pulled{node: node, domain: p.domain}
}

// bindPadded is bind, with a row of NULLs for each outer value that has no row. present is TRUE in the other rows.
func (d *decorrelator) bindPadded(n *logical.Node) (p pulled, present *scalar.Expr) {
	p = d.pull(n.Inputs[0])
	if p.single || len(p.items) > 0 {
		p = d.bind(p, scalar.ColSet{})
	}
	var col scalar.ColID
	p.node, col = d.compute(p.node, "present", scalar.True)
	p.single = true
	return d.bind(p, d.outerOf(n)), d.Columns.Ref(col)
}

func (d *decorrelator) pullUnion(n *logical.Node, op logical.UnionAll) pulled {
	var dom *domain
	inputs, from := make([]*logical.Node, len(n.Inputs)), make([][]scalar.ColID, len(n.Inputs))
	for i, input := range n.Inputs {
		p := d.bind(d.pull(input), d.outerOf(n))
		dom, inputs[i], from[i] = p.domain, p.node, slices.Concat(op.From[i], p.domain.cols)
	}
	dom = d.like(dom)
	widened := logical.UnionAll{Cols: slices.Concat(op.Cols, dom.cols), From: from}
	return pulled{node: logical.New(widened, inputs...), domain: dom}
}

func (d *decorrelator) pullFullJoin(n *logical.Node, op logical.Join) pulled {
	left := d.bind(d.pull(n.Inputs[0]), d.outerOf(n))
	right := d.bind(d.pull(n.Inputs[1]), d.outerOf(n))
	inside, dom := d.inside(left.domain), d.like(left.domain)
	op.Conds = inside.Exprs(concat(d.allConds(right), op.Conds))
	items := make([]logical.Item, len(dom.cols))
	for i, col := range dom.cols {
		l, r := d.Columns.Ref(left.domain.cols[i]), d.Columns.Ref(right.domain.cols[i])
		items[i] = logical.Item{Col: col, Expr: scalar.New(scalar.OpCoalesce, l.Type(), l, r)}
	}
	return pulled{node: extend(logical.New(op, left.node, right.node), items...), domain: dom}
}

// pullWith computes a correlated definition for all outer values, and each consumer picks its part.
func (d *decorrelator) pullWith(n *logical.Node, op logical.With) pulled {
	definition := n.Inputs[0]
	if outer := d.outerOf(definition); !outer.Empty() {
		p := d.bind(d.pull(definition), outer)
		definition, op.CTE = p.node, redefined(op.CTE, p.node)
		if d.bound == nil {
			d.bound = map[logical.ID]boundCTE{}
		}
		d.bound[op.CTE.ID] = boundCTE{op.CTE, p.domain}
	}
	p := d.pull(n.Inputs[1])
	p.node = logical.New(op, definition, p.node)
	return p
}

func (d *decorrelator) pullConsumer(n *logical.Node, op logical.Consumer) pulled {
	bound, ok := d.bound[op.CTE.ID]
	if !ok {
		return d.fail(n)
	}
	dom := d.like(bound.domain)
	op.CTE, op.Cols, op.From = bound.cte, slices.Concat(op.Cols, dom.cols), slices.Concat(op.From, bound.domain.cols)
	return pulled{node: logical.New(op), domain: dom}
}
