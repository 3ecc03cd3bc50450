package postgres

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// The codes of the errors that say something about the catalog.
const (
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

func writeCall(name catalog.Name, args []string) string {
	switch {
	case !isOperator(name):
		return spell(name) + "(" + strings.Join(args, ", ") + ")"
	case len(args) == 1:
		return "(" + spellRoutine(name) + " " + args[0] + ")"
	}
	return "(" + strings.Join(args, " "+spellRoutine(name)+" ") + ")"
}

// serverCall returns an opaque function for a call that means one of takers. It promises only what they all do.
func (db *DB) serverCall(name catalog.Name, takers []routine, args []scalar.Type) (*scalar.Func, error) {
	if len(takers) == 0 {
		return nil, nil
	}
	if name.Name == "pg_typeof" {
		return nil, unsupportedCall(name, "would show the types of Weir's SQL")
	}
	f := &scalar.Func{Name: spellRoutine(name), Kind: takers[0].kind(), Traits: scalar.Fallible}
	f.Strict = f.Kind == scalar.ScalarFunc
	for _, r := range takers {
		switch {
		case r.Set:
			return nil, unsupportedCall(name, "may return a set")
		case r.kind() != f.Kind:
			return nil, unsupportedCall(name, "names both a function and an aggregate")
		}
		f.Strict, f.Traits = f.Strict && r.Strict && !r.Variadic, f.Traits|volatilityOf(r.Volatility)
	}
	if err := db.describeCall(name, f, withTexts(takers[0], args)); err != nil {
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
	f.Spell = func(args []string) string {
		typed := make([]string, len(args))
		for i, arg := range args {
			if t := f.Params[i]; byDomain || t.Kind == scalar.KindOpaque {
				typed[i] = "(" + arg + ")"
			} else {
				typed[i] = "CAST(" + arg + " AS " + typeName(t) + ")"
			}
		}
		return writeCall(name, typed)
	}
	return f, nil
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

const anyOID = 2276

func volatilityOf(code string) scalar.Traits {
	switch code {
	case "i":
		return 0
	case "s":
		return scalar.Stable
	}
	return scalar.Volatile | scalar.SideEffects
}

// describeCall has the server parse a call, to learn the type of its result and those that it gives to literals.
func (db *DB) describeCall(name catalog.Name, f *scalar.Func, args []scalar.Type) error {
	var written []string
	var literals []int
	for i, t := range args {
		if t == scalar.Unknown {
			literals = append(literals, i)
			written = append(written, "$"+strconv.Itoa(len(literals)))
		} else {
			written = append(written, "CAST(NULL AS "+typeName(t)+")")
		}
	}
	if len(args) == 0 && f.Kind == scalar.AggregateFunc {
		written = []string{"*"}
	}
	query := "SELECT " + writeCall(name, written)
	if f.Kind == scalar.WindowFunc {
		query += " OVER ()"
	}
	parsed, err := db.prepare(query)
	if err != nil {
		return err
	}
	result := parsed.Fields[0].DataTypeOID
	if err := db.loadTypes(append(parsed.ParamOIDs, result)...); err != nil {
		return err
	}
	f.Result = db.typeOf(result, "")
	f.Params = scalar.Map(slices.Clone(args), func(t scalar.Type) scalar.Type { return t.Collated(nil) })
	for n, i := range literals {
		f.Params[i] = db.typeOf(parsed.ParamOIDs[n], "")
	}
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
			Traits: scalar.Fallible | volatilityOf(c.Volatility),
			Spell: func(args []string) string {
				return "CAST(CAST(" + args[0] + " AS " + typeName(from) + ") AS " + typeName(to) + ")"
			},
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
