package sqlgen

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Definition describes the SQL of an engine for which Weir has no dialect, by how it differs from another.
type Definition struct {
	// Name is the engine's. Errors show it, and a physical.Setting applies if it has that Engine.
	Name string
	// Base supplies all that is left out below, except Settings. Nil stands for standard SQL, with the functions that
	// most engines share and no claim on what the engine can do beyond them.
	Base *Dialect
	// Settings, unless nil, returns those that keep the engine's optimizer from changing a plan.
	Settings func(*physical.Plan) []Setting

	// Types has the engine's names for types, as a cast takes them.
	Types map[scalar.Kind]string
	// Functions maps a function or operator to a template, in which $1 to $9 are the arguments and $* is all of them.
	// The key is its name in PostgreSQL, alone or with what sets an overload apart: "substr/2" for the number of
	// arguments, "/:integer,integer" for their types. An empty template refuses the function.
	Functions map[string]string
	// Aggregates has the engine's names for aggregate and window functions. An empty one refuses the function.
	Aggregates map[string]string

	// Quote writes a name as an identifier, and Text a text as a literal. Each must keep any input from being read as
	// anything else.
	Quote, Text func(string) string
	// Interval writes a literal, or returns nothing if the engine has none for the value.
	Interval func(months, days, micros int64) string
	// Limit writes the clause that follows ORDER BY. Either argument may be empty, but not both.
	Limit func(count, offset string) string
	// Barrier is a clause that keeps the engine from moving conditions into the subquery that it ends.
	Barrier string

	// Materializes says that the engine computes a CTE once if it is written AS MATERIALIZED.
	Materializes bool
	// OrdersNaN says that NaN equals itself and is the greatest number, or that the engine has no NaN.
	OrdersNaN bool
}

// standardSQL is the base of a Definition that has none.
func standardSQL() *Dialect {
	return &Dialect{
		types:      map[scalar.Kind]string{scalar.KindText: "VARCHAR"},
		functions:  spellings{"single_row": singleRowByCast, "integer text": "$1", "date text": "$1"}.and(standard()),
		aggregates: map[string]string{"array_agg": "", "string_agg": "", "mode": ""},
		interval:   func(_, _, _ int64) string { return "" },
		barrier:    "LIMIT 9223372036854775807",

		lacksWindowFilter: true,
	}
}

// NewDialect returns the dialect that a definition describes.
func NewDialect(def Definition) (*Dialect, error) {
	if def.Name == "" {
		return nil, errors.New("a dialect needs a name")
	}
	for _, key := range slices.Sorted(maps.Keys(def.Functions)) {
		if key == "" {
			return nil, fmt.Errorf("dialect %s: a function has no name", def.Name)
		}
		if err := checkTemplate(def.Functions[key]); err != nil {
			return nil, fmt.Errorf("dialect %s: the template of %q %w", def.Name, key, err)
		}
	}
	base := def.Base
	if base == nil {
		base = standardSQL()
	}
	d := *base
	d.name, d.settings, d.barrier = def.Name, def.Settings, cmp.Or(def.Barrier, base.barrier)
	if d.settings == nil {
		d.settings = func(*physical.Plan) []Setting { return nil }
	}
	d.types, d.aggregates = overlay(base.types, def.Types), overlay(base.aggregates, def.Aggregates)
	d.functions = overlay(withoutOverloads(base.functions, def.Functions), def.Functions)
	d.materializes, d.ordersNaN = base.materializes || def.Materializes, base.ordersNaN || def.OrdersNaN
	if def.Quote != nil {
		d.quote = def.Quote
	}
	if def.Text != nil {
		d.text = def.Text
	}
	if def.Interval != nil {
		d.interval = def.Interval
	}
	if def.Limit != nil {
		d.limit = def.Limit
	}
	return &d, nil
}

func overlay[K comparable](base, own map[K]string) map[K]string {
	all := map[K]string{}
	maps.Copy(all, base)
	maps.Copy(all, own)
	return all
}

// withoutOverloads drops the templates of base for functions that own names as a whole. Being more specific, they
// would win.
func withoutOverloads(base spellings, own map[string]string) spellings {
	rest := maps.Clone(base)
	maps.DeleteFunc(rest, func(key, _ string) bool {
		at := strings.IndexAny(key[1:], ":/ ") + 1 // the name itself may be "/"
		_, named := own[key[:at]]
		return at > 0 && named
	})
	return rest
}

func checkTemplate(template string) error {
	if bad := regexp.MustCompile(`\$(0|$)|\x00`).FindString(template); bad != "" {
		return fmt.Errorf("has %q; the arguments are $1 to $9 and $*", bad)
	}
	return nil
}

// Quote returns a name as an identifier that the engine reads as that name, and as nothing else.
func (d *Dialect) Quote(name string) string {
	if d.quote != nil {
		return d.quote(name)
	}
	return Quote(name)
}

// QuoteName returns the name of a relation in the engine's SQL.
func (d *Dialect) QuoteName(name catalog.Name) string {
	if name.Schema == "" {
		return d.Quote(name.Name)
	}
	return d.Quote(name.Schema) + "." + d.Quote(name.Name)
}

// limitClause writes a count and an offset, of which one may be empty.
func (d *Dialect) limitClause(count, offset string) string {
	switch {
	case d.limit != nil:
		return d.limit(count, offset)
	case offset == "":
		return "LIMIT " + count
	case count == "":
		return "OFFSET " + offset
	}
	return "OFFSET " + offset + " LIMIT " + count
}
