package frontend

import (
	"context"
	"errors"
	"strings"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// Loader applies statements to a catalog. It is not safe for concurrent use.
type Loader struct {
	Catalog *catalog.Memory
	// Base, unless nil, has the relations that Catalog lacks. It is never changed: Catalog takes an altered copy.
	Base catalog.Catalog
	// Overlay makes DDL describe the tables that are there already, in Catalog or Base. To one of those, CREATE TABLE
	// adds keys, NOT NULL, indexes and options only, and names match whatever their case.
	Overlay bool
	// Check, unless nil, lets Run create or alter a table only if the rows that the caller holds allow it.
	Check func(*catalog.Table) error
	// DropRows, unless nil, has the caller take the rows of a partition out of its parent, before it is dropped.
	DropRows func(partition *catalog.Table) error
	// Settings, which may be nil, are those under which the bounds of partitions are read.
	Settings *scalar.Settings

	created map[catalog.Name]bool
	// pending are the statements of a schema that have something left to do.
	pending []*definer
	// namedNotNull has the names that NOT NULL constraints were given.
	namedNotNull []string
	// heirs lists, for each table that others have inherited from, those others.
	heirs map[catalog.Name][]catalog.Name
	// unenforced are the foreign tables and their ancestors.
	unenforced map[catalog.Name]bool
	// folded finds the other source's relations by their names in lower case.
	folded map[catalog.Name]catalog.Name
	// indexes finds the table of an index that has a name.
	indexes map[catalog.Name]indexOwner
	// composites holds the columns of composite types, for CREATE TABLE OF.
	composites map[catalog.Name][]*ast.Node
	// materialized holds the definitions of materialized views.
	materialized map[catalog.Name]*catalog.View
}

// Result is what a statement leaves to the caller, who holds the rows.
type Result struct {
	// Query is set for a query, and for INSERT and CREATE TABLE AS, where it yields whole rows for Table.
	Query *logical.Query
	// Table is the table that the statement fills, creates or alters. Altering a table replaces it in the catalog.
	Table *catalog.Table
	// Dropped lists the tables that are gone, and the one that REFRESH makes anew.
	Dropped []catalog.Name
	// Definition is set when Table is a materialized view that is created or refreshed. Query is nil WITH NO DATA.
	Definition *logical.Query
}

// Schema returns the catalog that DDL describes. See [Loader.Load].
func Schema(ddl string) (*catalog.Memory, error) {
	l := Loader{Catalog: catalog.NewMemory()}
	if err := l.Load(ddl); err != nil {
		return nil, err
	}
	return l.Catalog, nil
}

// Load reads the description of a database, such as pg_dump --schema-only writes. It skips the statements that do not
// bear on planning, and a view that cannot be bound fails only when it is used. Any error is an *Error.
func (l *Loader) Load(ddl string) error {
	defer func() { l.pending = nil }()
	for _, s := range Split(ddl) {
		d := &definer{Loader: l, statement: s}
		if err := s.try(func() { d.run(context.Background(), true) }); err != nil {
			return err
		}
		if d.foreignKeys != nil {
			d.later = d.addForeignKeys
		}
		if d.later != nil {
			l.pending = append(l.pending, d)
		}
	}
	for _, d := range l.pending {
		if err := d.statement.try(d.later); err != nil {
			return err
		}
	}
	return nil
}

// Run binds a query or an INSERT, or applies DDL. A statement that fails changes nothing. Any error is an *Error.
func (l *Loader) Run(s Statement) (Result, error) { return l.RunContext(context.Background(), s) }

// definer carries out one statement.
type definer struct {
	*Loader
	*binder
	statement   Statement
	result      Result
	foreignKeys []foreignKey
	// later finishes the statement at the end of a schema, where all tables are known.
	later func()
}

func (d *definer) run(ctx context.Context, lenient bool) {
	if d.created == nil {
		d.created, d.unenforced = map[catalog.Name]bool{}, map[catalog.Name]bool{}
		d.heirs = map[catalog.Name][]catalog.Name{}
		d.indexes, d.composites = map[catalog.Name]indexOwner{}, map[catalog.Name][]*ast.Node{}
	}
	d.binder = newBinder(ctx, d.Visible(), d.statement.parseUntil(ctx))
	d.lenient = lenient
	switch n := d.src.tree.Node.(type) {
	case *ast.Node_SelectStmt:
		if !lenient {
			d.shown = n.SelectStmt
			d.result.Query = d.topQuery(n.SelectStmt)
		}
	case *ast.Node_InsertStmt:
		if lenient {
			fail(d.here(), "a schema cannot hold INSERT")
		}
		d.insertRows(n.InsertStmt)
	case *ast.Node_CreateStmt:
		d.createTable(n.CreateStmt, true)
	case *ast.Node_CreateForeignTableStmt:
		d.createTable(n.CreateForeignTableStmt.BaseStmt, false)
	case *ast.Node_CreateTableAsStmt:
		d.createTableAs(n.CreateTableAsStmt)
	case *ast.Node_RefreshMatViewStmt:
		d.refresh(n.RefreshMatViewStmt)
	case *ast.Node_AlterTableStmt:
		d.alterTable(n.AlterTableStmt)
	case *ast.Node_IndexStmt:
		d.createIndex(n.IndexStmt)
	case *ast.Node_ViewStmt:
		d.createView(n.ViewStmt.View, n.ViewStmt.Query, stringsOf(n.ViewStmt.Aliases), n.ViewStmt.Replace)
	case *ast.Node_CreateFunctionStmt:
		d.createFunction(n.CreateFunctionStmt)
	case *ast.Node_DefineStmt:
		d.createObject(n.DefineStmt)
	case *ast.Node_CreateExtensionStmt:
		d.Catalog.PutExtension(n.CreateExtensionStmt.Extname)
	case *ast.Node_CompositeTypeStmt:
		d.composites[d.nameOf(n.CompositeTypeStmt.Typevar)] = n.CompositeTypeStmt.Coldeflist
		d.createComposite(n.CompositeTypeStmt)
	case *ast.Node_CreateDomainStmt:
		d.createType(n.CreateDomainStmt.Domainname, n.CreateDomainStmt.TypeName, n.CreateDomainStmt.CollClause)
		d.constrainDomain(n.CreateDomainStmt.Domainname, n.CreateDomainStmt.Constraints...)
	case *ast.Node_AlterDomainStmt:
		d.alterDomain(n.AlterDomainStmt)
	case *ast.Node_CreateEnumStmt:
		d.createType(n.CreateEnumStmt.TypeName, &ast.TypeName{Names: n.CreateEnumStmt.TypeName}, nil)
	case *ast.Node_DropStmt:
		d.settleForeignKeys()
		d.drop(n.DropStmt)
	case *ast.Node_RenameStmt:
		d.rename(n.RenameStmt)
	case *ast.Node_CreateSchemaStmt, *ast.Node_CommentStmt, *ast.Node_GrantStmt, *ast.Node_VacuumStmt:
	default:
		l := lexer{text: d.statement.Text()}
		first := l.next()
		if first.keyword == kwCreate {
			first.end = l.next().end
		}
		d.skip(strings.ToUpper(l.text[:first.end]))
	}
}

func (d *definer) createObject(stmt *ast.DefineStmt) {
	switch stmt.Kind {
	case ast.ObjectType_OBJECT_COLLATION:
		d.createCollation(stmt)
	case ast.ObjectType_OBJECT_AGGREGATE:
		d.createAggregate(stmt)
	case ast.ObjectType_OBJECT_OPERATOR:
		d.createOperator(stmt)
	default:
		d.skip("this form of CREATE")
	}
}

// skip passes over a part of a schema that does not bear on planning, and refuses to run it.
func (d *definer) skip(what string) {
	if !d.lenient {
		unsupported(d.here(), what)
	}
}

// tolerate runs bind, and reports whether it succeeded. Outside a schema its failure is the statement's.
func (d *definer) tolerate(bind func()) bool {
	if !d.lenient {
		bind()
		return true
	}
	before := *d.binder
	if try(bind) == nil {
		return true
	}
	*d.binder = before
	return false
}

// checkDefinition binds the body of a view or function without expanding those that it uses.
func (d *definer) checkDefinition(bind func()) bool {
	d.checking = true
	valid := d.tolerate(bind)
	d.checking = false
	return valid
}

// existing returns the relation with a name, or nil.
func (l *Loader) existing(name catalog.Name) catalog.Relation {
	r, err := l.Visible().Relation(name)
	if !errors.Is(err, catalog.ErrNotFound) {
		check(0, err)
		return r
	}
	if !l.Overlay {
		return nil
	}
	if l.folded == nil {
		l.folded = map[catalog.Name]catalog.Name{}
		for _, other := range (layers{l}).Names() {
			if !l.created[other] {
				l.folded[foldName(other)] = other
			}
		}
	}
	if other, ok := l.folded[foldName(name)]; ok && other != name {
		return l.existing(other)
	}
	return nil
}

func foldName(name catalog.Name) catalog.Name {
	return catalog.Name{Schema: strings.ToLower(name.Schema), Name: strings.ToLower(name.Name)}
}

// isForeign reports whether r, which may be nil, comes from the source under an overlay.
func (l *Loader) isForeign(r catalog.Relation) bool {
	return r != nil && l.Overlay && !l.created[r.FullName()]
}

func (l *Loader) put(r catalog.Relation) {
	if _, err := l.Visible().Relation(r.FullName()); err != nil {
		l.created[r.FullName()] = true
		delete(l.materialized, r.FullName())
	}
	l.Catalog.Put(r)
}

// find returns the table or view that a statement names.
func (d *definer) find(v *ast.RangeVar) catalog.Relation {
	r := d.existing(d.nameOf(v))
	if r == nil {
		d.lenient = false
		d.failOnRelation(d.nameOf(v), nil, d.pos(v.Location))
	}
	return r
}

func (d *definer) findTable(v *ast.RangeVar) *catalog.Table {
	t, ok := d.find(v).(*catalog.Table)
	if !ok {
		fail(d.pos(v.Location), "%q is not a table", v.Relname)
	}
	return t
}
