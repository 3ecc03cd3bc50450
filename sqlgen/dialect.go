package sqlgen

import (
	"github.com/weir/weir/logical"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Dialect is what sets one engine's SQL apart: DuckDB, Postgres, Trino, or one from [NewDialect].
type Dialect struct {
	name string
	// settings returns those that hold the engine to a plan.
	settings func(*physical.Plan) []Setting
	// scope is the word after SET, if it needs one.
	scope string

	// native says that types and functions mean what they do in Weir, so that only exceptions need a spelling.
	native bool
	// taken lists the built-in names that are written with their schema.
	taken []string
	// session, unless nil, returns the settings under which the engine runs queries.
	session func() (*scalar.Settings, error)

	// quote, text and limit, unless nil, write an identifier, a literal and a limit otherwise than PostgreSQL does.
	quote, text func(string) string
	limit       func(count, offset string) string

	types     map[scalar.Kind]string
	nanosType string
	functions spellings
	// aggregates has the other name of an aggregate, or an empty one if the engine lacks it.
	aggregates map[string]string
	// interval returns a literal, or nothing if there is none.
	interval func(months, days, micros int64) string

	// sumIntervals is set if the engine's sum takes no intervals.
	sumIntervals func(g *generator, of term, distinct bool, write func(name string, arg term) term) term
	// let is the template that evaluates $1 once, names it $2, and gives $3.
	let string

	// semiJoins has the keywords for a kind of join that builds on the right, and for one that keeps the right.
	semiJoins map[logical.JoinKind][2]string
	// joinsByIn says that IN makes a better join than EXISTS.
	joinsByIn bool
	// hashesRows says that a row is best sought among many by IN (VALUES ...).
	hashesRows bool
	// fence ends a subquery that the engine is to evaluate for each row, through an index.
	fence string
	// barrier ends a subquery into which the engine moves no condition.
	barrier string

	// changesRows says that it has INSERT, UPDATE, DELETE and MERGE as PostgreSQL does.
	changesRows bool
	// materializes says that a CTE can be computed once.
	materializes bool
	// filtersScans says that the engine derives filters for its scans from the conditions of joins.
	filtersScans bool
	// hidesIntervalRanges says that the engine's semi and anti joins fail on an inequality of intervals that they can see.
	hidesIntervalRanges bool
	// floatsQuotients says that decimals are divided in double precision, and narrowsProducts that they are multiplied
	// in 18 digits if both have no more.
	floatsQuotients, narrowsProducts bool
	// ordersNaN says that NaN equals itself and is the greatest number, as in PostgreSQL.
	ordersNaN bool
	// mergesEqualConstants says that expressions count as the same if their constants are equal.
	mergesEqualConstants bool
	// ownCollations says that COLLATE takes those that its catalog reports.
	ownCollations bool
	// cutsTimes says that the client keeps neither picoseconds nor the offset of a time.
	cutsTimes bool
	// splitsIntervals says that one of months has a type of its own, without days or an epoch.
	splitsIntervals bool
	// keepsZones says that each timestamptz has a zone, in which a frame counts its days.
	keepsZones bool
	// lacksWindowFilter says that a window function takes no FILTER.
	lacksWindowFilter bool
	// dropsLimits says that the engine drops a LIMIT with no order and no OFFSET if it reckons that the input is no
	// larger, and that it reckons an outer join with an empty side to have no rows.
	dropsLimits bool
	// These say that it has $1, ILIKE, strftime, and DuckDB's lists and structs.
	numbersParams, hasILike, hasStrftime, hasLists bool
}

// String returns the engine's name.
func (d *Dialect) String() string { return d.name }

// In returns the dialect for a session whose time zone may give an abbreviation its own meaning, as India's does IST.
// In UTC, its SQL also omits conversions that change nothing there. The function is called only for a query that needs it.
func (d *Dialect) In(session func() (*scalar.Settings, error)) *Dialect {
	own := *d
	own.session = session
	return &own
}

// aggregate returns the engine's name for f, and a template for what follows the call.
func (d *Dialect) aggregate(f *scalar.Func) (name, finish string) {
	// PostgreSQL has any_value only since 16, and the least value is as good as any.
	if kind := f.Result.Kind; d.native && f.Name == "any_value" && kind != scalar.KindOpaque {
		if kind == scalar.KindBool {
			return "bool_and", "$1"
		}
		return "min", "$1"
	}
	if f.Name == "sum_counts" {
		return "sum", "CAST(coalesce($1, 0) AS BIGINT)"
	}
	if name, ok := d.aggregates[f.Name]; ok {
		return name, "$1"
	}
	return f.Name, "$1"
}

// singleRowByCast raises its error by a cast that fails. PostgreSQL has no other way, and DuckDB's is volatile.
var singleRowByCast = "CASE WHEN CAST(CASE WHEN $1 > 1 THEN '" + scalar.ErrMultipleRows.Error() +
	"' ELSE 't' END AS BOOLEAN) THEN $2 END"

// limitNeed is NULL, for all rows, where the count is NULL or the sum would overflow.
const limitNeed = "nullif(least($1, 9223372036854775807 - coalesce($2, 0)) + coalesce($2, 0), 9223372036854775807)"

// longNumber is the error for a text that would lose digits, as a numeric without a scale is a double in the engine.
const longNumber = "a cast to numeric needs a precision and scale to keep the digits of "

// standard holds what DuckDB and Trino spell alike.
func standard() spellings {
	s := spellings{
		"+/1": "$1", "-/1": "- $1", "+": "$1 + $2", "-": "$1 - $2", "*": "$1 * $2", "/": "$1 / $2", "%": "$1 % $2",
		"mod": "$1 % $2",
		"^":   "power($*)", "pow": "power($*)", "ceiling": "ceil($1)", "log/1": "log10($1)", "||": "$1 || $2",
		"char_length": "length($1)", "character_length": "length($1)", "position": "strpos($*)",
		"substring": "substr($*)", "substring:text,text": "", "btrim": "trim($*)", "date": "CAST($1 AS DATE)",
		"current_date": "current_date", "current_timestamp": "current_timestamp", "localtime": "localtime",
		"localtimestamp":        "localtimestamp",
		"transaction_timestamp": "now()", "statement_timestamp": "now()",
		"text": "CAST($1 AS VARCHAR)",
	}
	for _, field := range []string{"year", "quarter", "month", "week", "day", "hour", "minute"} {
		s["extract "+field] = "extract(" + field + " FROM $1)"
		s["date_trunc "+field] = "date_trunc('" + field + "', $1)"
	}
	s["extract doy"], s["date_trunc second"] = "extract(doy FROM $1)", "date_trunc('second', $1)"
	return s.alike(`abs acos asin atan atan2 cbrt ceil chr cos cosh degrees exp floor length ln log/2 log10
		lower ltrim now nullif pi power radians random replace reverse round rtrim sign sin sinh sqrt starts_with
		strpos substr tan tanh translate trim upper`)
}
