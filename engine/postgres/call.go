package postgres

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// The codes of the errors that say something about the catalog.
const (
	syntaxError           = "42601"
	undefinedFunction     = "42883"
	insufficientPrivilege = "42501"
)

func hasCode(err error, code string) bool {
	server, ok := errors.AsType[*pgconn.PgError](err)
	return ok && server.Code == code
}

// spellRoutine returns a name that is never that of a built-in, for which a rule might take it.
func spellRoutine(name catalog.Name) string {
	switch {
	case !isOperator(name):
		return sqlgen.QuoteName(name)
	case name.Schema == "":
		return "OPERATOR(" + name.Name + ")"
	}
	return "OPERATOR(" + scalar.QuoteIdent(name.Schema) + "." + name.Name + ")"
}

// writeCall writes a call of a function or operator whose name is given as SQL.
func writeCall(call catalog.Call, name string, args []string) string {
	switch {
	case !isOperator(call.Name):
		return name + "(" + strings.Join(args, ", ") + ")"
	case len(args) == 1:
		return name + " " + args[0]
	}
	return strings.Join(args, " "+name+" ")
}

// prefixOf returns what is written before the i-th argument of a call.
func prefixOf(call catalog.Call, i int) string {
	if call.Prefixes == nil {
		return ""
	}
	return call.Prefixes[i]
}

// serverCall returns an opaque function for a call that means one of takers. It promises only what they all do.
func (db *DB) serverCall(call catalog.Call, takers []routine) (*scalar.Func, error) {
	if len(takers) == 0 {
		return nil, nil
	}
	name := call.Name
	if name.Name == "pg_typeof" {
		return nil, unsupportedCall(name, "would show the types of Weir's SQL")
	}
	f := &scalar.Func{Name: spellRoutine(name), Kind: takers[0].kind(), Rows: takers[0].Rows}
	f.Strict = f.Kind == scalar.ScalarFunc || f.Kind == scalar.SetFunc
	for _, r := range takers {
		if r.kind() != f.Kind {
			return nil, unsupportedCall(name, "names functions of several kinds, such as an aggregate and a plain one")
		}
		f.Strict, f.Traits = f.Strict && r.Strict && !r.Variadic, f.Traits|function.Volatility(r.Volatility[0])
		if !r.Indexed {
			f.Traits |= scalar.Fallible
		}
	}
	if isOperator(name) {
		f.Infix = f.Name
	}
	call.Args = withTexts(takers[0], call.Args)
	if err := db.nameRecords(call, takers); err != nil {
		return nil, err
	}
	if err := db.describeCall(call, f); err != nil {
		if hasCode(err, undefinedFunction) {
			return nil, nil
		}
		return nil, err
	}
	// Among overloads on domains, only a column as it stands shows the server which one is meant.
	byDomain := len(takers) > 1 && slices.ContainsFunc(takers, db.takesDomain)
	if byDomain && slices.ContainsFunc(takers, func(r routine) bool {
		return db.takesDomain(r) && db.typeOf(r.Result, "").Base() != f.Result.Base()
	}) {
		return nil, unsupportedCall(name, "has another type of result for a domain")
	}
	args := make([]string, len(f.Params))
	for i, t := range f.Params {
		args[i] = "$" + strconv.Itoa(i+1)
		if !byDomain && t.Kind != scalar.KindOpaque {
			args[i] = "CAST(" + args[i] + " AS " + typeName(t) + ")"
		}
		args[i] = scalar.InSyntax(prefixOf(call, i)) + args[i]
	}
	f.Syntax = writeCall(call, scalar.InSyntax(spellCallee(name)), args)
	return f, nil
}

func spellCallee(name catalog.Name) string {
	if isOperator(name) {
		return spellRoutine(name)
	}
	return spell(name)
}

// withTexts makes texts of the literals that r takes as "any", for which the server gives a parameter no type.
func withTexts(r routine, args []scalar.Type) []scalar.Type {
	args = slices.Clone(args)
	for i, t := range args {
		if t == scalar.Unknown && r.Params[min(i, len(r.Params)-1)] == anyOID {
			args[i] = scalar.Text
		}
	}
	return args
}

// nameRecords gives each record among the arguments the row type that all the takers want there.
func (db *DB) nameRecords(call catalog.Call, takers []routine) error {
	for i, t := range call.Args {
		if !t.IsRecord() || call.Prefixes != nil ||
			slices.ContainsFunc(takers, func(r routine) bool { return i >= len(r.Params) || r.Params[i] != takers[0].Params[i] }) {
			continue
		}
		if err := db.loadTypes(takers[0].Params[i]); err != nil {
			return err
		}
		if want := db.typeOf(takers[0].Params[i], ""); want.IsRow() {
			call.Args[i] = want
		}
	}
	return nil
}

const anyOID = 2276

// describeCall has the server parse a call, to learn the type of its result and those that it gives to literals.
func (db *DB) describeCall(call catalog.Call, f *scalar.Func) error {
	var written []string
	var literals []int
	for i, t := range call.Args {
		arg := "CAST(NULL AS " + typeName(t) + ")"
		if t == scalar.Unknown {
			literals = append(literals, i)
			arg = "$" + strconv.Itoa(len(literals))
		}
		written = append(written, prefixOf(call, i)+arg)
	}
	if len(written) == 0 && f.Kind == scalar.AggregateFunc {
		written = []string{"*"}
	}
	text := writeCall(call, spellCallee(call.Name), written)
	if f.Kind == scalar.WindowFunc {
		text += " OVER ()"
	}
	parsed, err := db.prepare("SELECT " + text)
	if err != nil {
		return err
	}
	result := parsed.Fields[0].DataTypeOID
	if err := db.loadTypes(append(parsed.ParamOIDs, result)...); err != nil {
		return err
	}
	f.Result = db.typeOf(result, "")
	f.Params = scalar.Map(slices.Clone(call.Args), func(t scalar.Type) scalar.Type { return t.Collated(nil) })
	for n, i := range literals {
		f.Params[i] = db.typeOf(parsed.ParamOIDs[n], "")
	}
	if f.Infix != "" || f.Kind != scalar.SetFunc && (f.Kind != scalar.ScalarFunc || result != pgtype.RecordOID) {
		return nil
	}
	return db.describeColumns(text, f)
}

// describeColumns learns those that a call has in FROM. A function without OUT parameters may leave them to the query.
func (db *DB) describeColumns(call string, f *scalar.Func) error {
	const alias = "unnamed result"
	parsed, err := db.prepare("SELECT * FROM " + call + " AS " + scalar.QuoteIdent(alias))
	switch {
	case hasCode(err, syntaxError), f.Result.IsRow():
		return nil
	case err != nil:
		return err
	case f.Result != scalar.Record:
		f.ResultName = strings.TrimPrefix(parsed.Fields[0].Name, alias)
		return nil
	}
	var fields []scalar.Field
	for _, column := range parsed.Fields {
		if err := db.loadTypes(column.DataTypeOID); err != nil {
			return err
		}
		fields = append(fields, scalar.Field{Name: column.Name, Type: db.typeOf(column.DataTypeOID, "")})
	}
	f.Result = scalar.Record.WithFields(fields...)
	return nil
}

func (db *DB) prepare(query string) (*pgconn.StatementDescription, error) {
	conn, err := db.pool.Acquire(db.life)
	if err != nil {
		return nil, err
	}
	defer conn.Release()
	return conn.Conn().PgConn().Prepare(db.life, "", query, nil)
}

// castsQuery lists the casts that users have made between built-in types. Their OIDs begin at 16384.
const castsQuery = `
SELECT c.castsource, c.casttarget, coalesce(p.provolatile::text, 's')
FROM pg_cast c JOIN pg_type s ON s.oid = c.castsource JOIN pg_type t ON t.oid = c.casttarget
LEFT JOIN pg_proc p ON p.oid = c.castfunc
WHERE c.oid >= 16384 AND s.typnamespace = 'pg_catalog'::regnamespace AND t.typnamespace = s.typnamespace`

type ownCast struct {
	From, To   uint32
	Volatility string
}

func (db *DB) readCasts() error {
	casts, err := collect[ownCast](db, castsQuery)
	if err != nil {
		return err
	}
	db.casts = map[[2]string]*scalar.Func{}
	for _, c := range casts {
		if err := db.loadTypes(c.From, c.To); err != nil {
			return err
		}
		from, to := db.typeOf(c.From, ""), db.typeOf(c.To, "")
		db.casts[[2]string{typeName(from), typeName(to)}] = &scalar.Func{
			Name: "CAST AS " + typeName(to), Params: []scalar.Type{from}, Result: to,
			Traits: scalar.Fallible | function.Volatility(c.Volatility[0]),
			Syntax: "CAST(CAST($1 AS " + typeName(from) + ") AS " + typeName(to) + ")",
		}
	}
	return nil
}

// Cast implements catalog.Resolver.
func (db *DB) Cast(from, to scalar.Type) *scalar.Func {
	if from.Kind == scalar.KindOpaque && db.domainChecks.has(from.String()) {
		return db.domainChecks.at(from.String())
	}
	if len(db.casts) == 0 {
		return nil
	}
	return db.casts[[2]string{typeName(from), typeName(to)}]
}
