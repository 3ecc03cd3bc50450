package frontend

import (
	"context"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// binder turns the tree of one statement into a logical plan.
type binder struct {
	catalog   catalog.Catalog
	foldsCase bool
	// resolver and collation, the default one, may be nil.
	resolver  catalog.Resolver
	collation *scalar.Collation
	// shown is the query whose rows the user sees, if any.
	shown *ast.SelectStmt
	// argTypes is room for what the resolver is asked.
	argTypes []scalar.Type
	// denied is the first read that the user has no right to.
	denied  *failure
	columns *logical.Columns
	views   catalog.Materializer
	src     *source
	// site is where the statement uses the view or function that is being expanded, or zero.
	site int
	// location is the latest one seen, for the parts of the tree that have none.
	location int32

	depth, size, maxSize int
	// ctx is next asked whether it is cancelled when size reaches nextPoll.
	ctx      context.Context
	nextPoll int
	// workReads counts the references to recursive CTEs whose definitions are being bound.
	workReads int
	// checking leaves views and functions unexpanded, and collects in reads the relations that the text names.
	checking bool
	reads    []catalog.Name
	// lenient says that errors are dropped, and so need no near name.
	lenient bool
	// systemColumns gives those to every table. It is set once lacksSystem has shown that the statement names one.
	systemColumns, lacksSystem bool

	// paramTypes holds the types that an earlier binding of the statement has settled.
	paramTypes map[int]scalar.Type
	// seenTypes holds those that this one has seen parameters with, and untypedUses where they have asked for none.
	seenTypes    []scalar.Type
	untypedUses  []int
	lastParam    int
	repeatsParam bool
	// lateUses are those in the SET of an UPDATE, which PostgreSQL reads last. They are noted while settingParams.
	lateUses      []int
	settingParams bool
}

func newBinder(ctx context.Context, cat catalog.Catalog, src *source) *binder {
	resolver, _ := sourceOf(cat).(catalog.Resolver)
	return &binder{
		ctx: ctx, catalog: cat, foldsCase: foldsCase(cat), resolver: resolver, collation: defaultCollation(cat),
		columns: new(logical.Columns), src: src, maxSize: maxExpansion + relationSize*src.tokens,
	}
}

// relationSize is what a SELECT or a table counts towards maxExpansion.
const relationSize = 8

// pos returns the position of a location in the tree, or for a negative one the latest.
func (b *binder) pos(location int32) int {
	if b.site != 0 {
		return b.site
	}
	if location >= 0 {
		b.location = location
	}
	return b.src.pos(b.location)
}

func (b *binder) here() int { return b.pos(-1) }

func (b *binder) descend() {
	b.depth++
	if b.depth > maxDepth {
		tooDeep(b.here())
	}
}

func (b *binder) grow(size int) {
	b.size += size
	b.poll()
	if b.size > b.maxSize {
		fail(b.here(), "statement is too large: it expands past the limit of %d expressions", maxExpansion)
	}
}

// searched counts a linear search, so that no input can make the searches together take long.
func (b *binder) searched(length int) { b.grow(length / 64) }

// expand runs bind on the tree of a view or function, whose positions all become that of its use.
func (b *binder) expand(what string, src *source, pos int, bind func()) {
	outer, site := b.src, b.site
	b.src, b.site = src, pos
	if site != 0 {
		bind()
	} else if failed := try(bind); failed != nil {
		failed.pos, failed.message = pos, "in "+what+": "+failed.message
		panic(failed)
	}
	b.src, b.site = outer, site
}

// relation is a bound query.
type relation struct {
	node    *logical.Node
	outputs []logical.Output
	// literals holds, if there are any, what a set operation must know of outputs: those that were literals of no type,
	// which may yet take another, and those that have COLLATE.
	literals []*scalar.Expr
	order    logical.Ordering
	// limited says that it has a limit of its own, and locks that a Lock has taken that.
	limited, locks bool
	// from holds the items of its FROM clause, whose names hide outer ones even in LIMIT.
	from []*item
}

func (r *relation) setLiteral(i int, e *scalar.Expr) {
	if r.literals == nil {
		r.literals = make([]*scalar.Expr, len(r.outputs))
	}
	r.literals[i] = e
}

func (r relation) names() []string {
	names := make([]string, len(r.outputs))
	for i, out := range r.outputs {
		names[i] = out.Name
	}
	return names
}

func (b *binder) types(outputs []logical.Output) []scalar.Type {
	types := make([]scalar.Type, len(outputs))
	for i, out := range outputs {
		types[i] = b.columns.Get(out.Col).Type()
	}
	return types
}

func outputsOf(names []string, cols []scalar.ColID) []logical.Output {
	outputs := make([]logical.Output, len(cols))
	for i, col := range cols {
		outputs[i] = logical.Output{Name: names[i], Col: col}
	}
	return outputs
}

func (b *binder) selectOf(n *ast.Node) *ast.SelectStmt {
	stmt := n.GetSelectStmt()
	if stmt == nil {
		fail(b.here(), "expected a query: SELECT, VALUES or TABLE")
	}
	return stmt
}

func (b *binder) topQuery(stmt *ast.SelectStmt) *logical.Query {
	return b.topStatement(func() relation { return b.query(nil, stmt, logical.NoBoundary) })
}

func (b *binder) topStatement(bind func() relation) *logical.Query {
	var r relation
	b.settleParams(func() *logical.Node {
		r = bind()
		return r.node
	})
	if b.denied != nil {
		panic(b.denied)
	}
	return &logical.Query{Root: r.node, Columns: b.columns, Output: r.outputs, Order: r.order, Views: b.views}
}

// query binds a SELECT, VALUES or set operation with its WITH clause. Its top node is one of its own.
func (b *binder) query(parent *scope, stmt *ast.SelectStmt, boundary logical.Boundary) relation {
	return b.queryFor(parent, stmt, boundary, true)
}

// queryFor may leave out the columns of * unless needsColumns is set.
func (b *binder) queryFor(parent *scope, stmt *ast.SelectStmt, boundary logical.Boundary, needsColumns bool) relation {
	b.descend()
	b.grow(relationSize)
	if len(stmt.TargetList) > 0 {
		b.pos(stmt.TargetList[0].GetResTarget().Location)
	}
	pos := b.here()
	if stmt.IntoClause != nil {
		unsupported(pos, "SELECT INTO")
	}
	if stmt.LockingClause != nil && (stmt.Op > ast.SetOperation_SETOP_NONE || stmt.ValuesLists != nil) {
		fail(pos, "FOR UPDATE and FOR SHARE are not allowed with a set operation or VALUES")
	}
	with := b.with(parent, stmt.WithClause)
	var r relation
	switch {
	case stmt.Op > ast.SetOperation_SETOP_NONE:
		r = b.sorted(with, b.setOperation(with, stmt), stmt)
	case stmt.ValuesLists != nil:
		r = b.sorted(with, b.values(with, stmt.ValuesLists), stmt)
	default:
		r = b.simpleSelect(with, stmt, needsColumns)
	}
	b.limit(with, &r, stmt)
	if boundary != logical.NoBoundary && r.order != nil && !r.limited {
		r.node = logical.New(logical.Sort{Order: r.order}, r.node)
	}
	if stmt.WithClause != nil {
		r.node = with.ctes.anchor(r.node)
	}
	r.node.Source.Boundary, r.node.Source.Pos = boundary, int32(pos)
	b.depth--
	return r
}
