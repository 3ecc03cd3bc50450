package postgres

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/function"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

const systemSchema = "pg_catalog"

// routine is a function or an operator of the server.
type routine struct {
	Schema string
	// Visible says that the search path finds it, and no other with its signature first.
	Visible          bool
	Kind, Volatility string
	Strict, Set      bool
	Defaults         int
	Variadic         bool
	// Compares marks an operator of its type's default B-tree class, which is what a comparison means to Weir.
	Compares bool
	// Indexed marks an operator that an index can serve, which must not fail.
	Indexed bool
	Rows    float64
	Result  uint32
	Params  []uint32
}

const functionsQuery = `
SELECT n.nspname, pg_function_is_visible(p.oid), p.prokind::text, p.provolatile::text, p.proisstrict, p.proretset,
	p.pronargdefaults, p.provariadic <> 0, false, false, p.prorows, p.prorettype, ARRAY(SELECT unnest(p.proargtypes))
FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace WHERE p.proname = $1 AND p.prokind <> 'p'
	ORDER BY p.oid DESC`

const operatorsQuery = `
SELECT n.nspname, pg_operator_is_visible(o.oid), 'f', p.provolatile::text, p.proisstrict, p.proretset, 0, false,
	o.oprname = '<>' AND o.oprnegate IN (SELECT amopopr FROM own WHERE symbol = '=')
		OR o.oid IN (SELECT amopopr FROM own WHERE symbol = o.oprname),
	o.oid IN (SELECT amopopr FROM pg_amop WHERE amoppurpose = 's'), p.prorows, o.oprresult, array_remove(ARRAY[o.oprleft, o.oprright], 0)
FROM pg_operator o JOIN pg_namespace n ON n.oid = o.oprnamespace JOIN pg_proc p ON p.oid = o.oprcode
WHERE o.oprname = $1 ORDER BY o.oid DESC`

// ownComparisons lists the operators by which types are sorted and grouped, each with the symbol that it stands for.
const ownComparisons = `
WITH own AS (
	SELECT a.amopopr, (ARRAY['<', '<=', '=', '>=', '>'])[a.amopstrategy]::name AS symbol
	FROM pg_amop a JOIN pg_am m ON m.oid = a.amopmethod JOIN pg_opclass c ON c.opcfamily = a.amopfamily
	WHERE m.amname = 'btree' AND c.opcdefault AND c.opcintype = a.amoplefttype AND c.opcintype = a.amoprighttype)`

// takenQuery lists the built-in names under which the search path finds a user's type, or a user's function or operator
// that takes built-in types or domains.
const takenQuery = `
WITH own (name, params) AS (
	SELECT proname, ARRAY(SELECT unnest(proargtypes)) FROM pg_proc
	WHERE oid >= 16384 AND pg_function_is_visible(oid) AND proname IN (SELECT proname FROM pg_proc WHERE oid < 16384)
	UNION ALL
	SELECT oprname, ARRAY[oprleft, oprright] FROM pg_operator WHERE oid >= 16384 AND pg_operator_is_visible(oid)
	UNION ALL
	SELECT typname, '{}' FROM pg_type WHERE typname IN ('text', 'date', 'bpchar', 'timestamptz')
		AND oid >= 16384 AND pg_type_is_visible(oid))
SELECT DISTINCT name FROM own
WHERE NOT EXISTS (SELECT FROM pg_type WHERE oid = ANY (params) AND oid >= 16384 AND typtype <> 'd') ORDER BY 1`

func (db *DB) readDialect() error {
	rows, _ := db.pool.Query(db.life, takenQuery) // the rows carry its error
	taken, err := pgx.CollectRows(rows, pgx.RowTo[string])
	db.dialect = sqlgen.Qualifying(taken...)
	return err
}

func isOperator(name catalog.Name) bool { return function.IsOperator(name.Name) }

// routinesNamed returns those of every schema, the newest first.
func (db *DB) routinesNamed(name catalog.Name) ([]routine, error) {
	return db.routines.get(name.Name, func() ([]routine, error) {
		if isOperator(name) {
			return collect[routine](db, ownComparisons+operatorsQuery, name.Name)
		}
		return collect[routine](db, functionsQuery, name.Name)
	})
}

// answers reports whether a call by a name with a number of arguments may mean r.
func (r *routine) answers(name catalog.Name, args int) bool {
	return (name.Schema == "" && r.Visible || name.Schema == r.Schema) &&
		args >= len(r.Params)-r.Defaults && (args <= len(r.Params) || r.Variadic)
}

// isRival reports whether r is a user's, and may take a call that Weir would write for a built-in.
func (r *routine) isRival(args int) bool {
	return r.Schema != systemSchema && !r.Compares && r.answers(catalog.Name{}, args)
}

func (r *routine) kind() scalar.FuncKind {
	switch {
	case r.Kind == "a":
		return scalar.AggregateFunc
	case r.Kind == "w":
		return scalar.WindowFunc
	case r.Set:
		return scalar.SetFunc
	}
	return scalar.ScalarFunc
}

// Kind implements catalog.Resolver.
func (db *DB) Kind(name catalog.Name, args int) (kind scalar.FuncKind, own bool, err error) {
	all, err := db.routinesNamed(name)
	if err != nil {
		return 0, false, err
	}
	i := slices.IndexFunc(all, func(r routine) bool { return r.answers(name, args) })
	if i < 0 {
		return 0, false, catalog.ErrNotFound
	}
	return all[i].kind(), all[i].Schema != systemSchema, nil
}

// Call implements catalog.Resolver. Wherever a user's overload might win, the call is left to the server as it is
// written, with arguments of the same types, so that the server chooses as it would have.
func (db *DB) Call(call catalog.Call) (*scalar.Func, error) {
	name, args, builtin := call.Name, call.Args, call.Builtin
	all, err := db.routinesNamed(name)
	if err != nil || builtin && !slices.ContainsFunc(all, func(r routine) bool { return r.isRival(len(args)) }) {
		return nil, err
	}
	names := make([]string, len(args))
	for i, t := range args {
		names[i] = prefixOf(call, i) + typeName(t) + fmt.Sprint(t.Fields())
	}
	key := callKey{name, strings.Join(names, "\x00"), builtin}
	return db.calls.get(key, func() (*scalar.Func, error) {
		var types []uint32
		for _, r := range all {
			types = append(append(types, r.Result), r.Params...)
		}
		if err := db.loadTypes(types...); err != nil {
			return nil, err
		}
		if builtin && call.Prefixes == nil && db.builtinWins(name, all, args) {
			return nil, nil
		}
		return db.serverCall(call, db.takers(call, all))
	})
}

type callKey struct {
	name    catalog.Name
	args    string
	builtin bool
}

// builtinWins reports whether no user's overload could take a call from the built-in.
func (db *DB) builtinWins(name catalog.Name, all []routine, args []scalar.Type) bool {
	contested, exact := false, false
	for _, r := range all {
		if r.isRival(len(args)) && db.mayTake(r, args) {
			if db.takesDomain(r) { // Weir knows a column only by the type under its domain
				return false
			}
			contested = true
		}
		exact = exact || r.Schema == systemSchema && r.Visible && db.takesExactly(r, args, isOperator(name))
	}
	return !contested || exact
}

// takers returns the routines that the server may choose for a call.
func (db *DB) takers(call catalog.Call, all []routine) []routine {
	name, args := call.Name, call.Args
	named := slices.DeleteFunc(slices.Clone(all), func(r routine) bool { return !r.answers(name, len(args)) })
	takers := slices.DeleteFunc(slices.Clone(named), func(r routine) bool { return !db.mayTake(r, args) })
	if len(takers) == 0 || call.Prefixes != nil { // a user's cast may yet make one fit
		return named
	}
	return takers
}

func (db *DB) takesDomain(r routine) bool {
	return slices.ContainsFunc(r.Params, func(oid uint32) bool { return db.types.at(oid).Base != 0 })
}

// takesExactly reports whether r has just the types of args. A literal is of the type of an operator's other operand,
// and else a text.
func (db *DB) takesExactly(r routine, args []scalar.Type, operator bool) bool {
	if len(r.Params) != len(args) {
		return false
	}
	for i, t := range args {
		if t == scalar.Unknown && operator {
			t = args[len(args)-1-i]
		}
		if t == scalar.Unknown {
			t = scalar.Text
		}
		if r.Params[i] == pgtype.NameOID || typeName(t) != typeName(db.typeOf(r.Params[i], "")) {
			return false
		}
	}
	return true
}

// mayTake is false only if the arguments do not convert to the parameters of r.
func (db *DB) mayTake(r routine, args []scalar.Type) bool {
	for i, arg := range args {
		if r.Variadic && i >= len(r.Params)-1 {
			break
		}
		base, _ := db.baseOf(r.Params[i], "")
		param := db.typeOf(base.OID, "")
		switch {
		case arg == scalar.Unknown, base.Pseudo && slices.Contains(anyScalar, base.Name):
		case arg.Kind == scalar.KindOpaque && (param.Kind == scalar.KindOpaque || param.Kind == scalar.KindText):
		case param.Kind == scalar.KindOpaque && base.TakesBuiltin:
		case !scalar.CanCoerce(arg, param):
			return false
		}
	}
	return true
}

// anyScalar lists the polymorphic types that take more than arrays, enums and ranges.
var anyScalar = []string{`"any"`, "anyelement", "anynonarray", "anycompatible", "anycompatiblenonarray"}

// unsupportedCall refuses a call by name.
func unsupportedCall(name catalog.Name, why string) error {
	return fmt.Errorf("%s is not supported: it %s", spellRoutine(name), why)
}
