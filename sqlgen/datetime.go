package sqlgen

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/weir/weir/scalar"
)

// Each engine has rules of its own for a day that is not 24 hours long, and Trino keeps a zone in each value. So what
// depends on a zone is computed on plain timestamps, between the dialect's "local" and "instant".

// zone is a time zone as SQL: a name, or else a fixed offset. The zero value is the session's.
type zone struct{ name, offset term }

func utc() zone { return zone{name: term{sql: "'UTC'", form: computed}} }

// local returns the timestamp that clocks in a zone show at an instant.
func (g *generator) local(at term, z zone) term {
	switch {
	case z.offset.sql != "":
		return g.expand("$1 + $2", g.local(at, utc()), z.offset)
	case z.name.sql != "":
		return g.spell("local", scalar.Timestamp, []term{at, z.name})
	case at.local != nil && g.runsInUTC(): // elsewhere, the clocks may have skipped it
		return *at.local
	}
	return g.spell("local", scalar.Timestamp, []term{at})
}

// instant is the inverse of local.
func (g *generator) instant(local term, z zone) term {
	switch {
	case z == utc():
		return g.spell("instant in UTC", scalar.Timestamp, []term{local})
	case z.offset.sql != "":
		return g.instant(g.expand("$1 - $2", local, z.offset), utc())
	case z.name.sql != "":
		return g.spell("instant", scalar.Timestamp, []term{local, z.name})
	}
	at := g.spell("instant", scalar.Timestamp, []term{local})
	at.local = &local
	return at
}

// runsInUTC reports whether the session is known, and has that zone.
func (g *generator) runsInUTC() bool {
	if g.inUTC == nil {
		settings := g.settings()
		g.inUTC = new(settings != nil && strings.TrimPrefix(settings.Zone().String(), "Etc/") == "UTC")
	}
	return *g.inUTC
}

// zoneOf returns the zone that an argument names. Only the names of regions mean the same on every engine, so an
// abbreviation or an offset is looked up here.
func (g *generator) zoneOf(e *scalar.Expr, t term) zone {
	e = g.bind(e)
	switch {
	case e.Op() != scalar.OpConst && e.Type().Kind == scalar.KindText:
		return zone{name: g.spell("region", scalar.Text, []term{t})}
	case e.Op() != scalar.OpConst || e.Value().IsNull():
		return zone{name: g.unsupported("a time zone that is NULL, or an interval that is not a constant")}
	case strings.EqualFold(e.Value().Text(), "UTC"):
		return utc()
	case strings.Contains(e.Value().Text(), "/") && !strings.Contains(e.Value().Text(), ","):
		return zone{name: t}
	}
	if e.Type().Kind == scalar.KindInterval {
		return g.zoneAt(e.Value())
	}
	named, err := g.settings().ZoneNamed(e.Value().Text())
	if err != nil {
		return zone{name: g.unsupported("the time zone %.100q", e.Value())}
	}
	longAgo := time.Date(1800, time.January, 1, 0, 0, 0, 0, named) // every region has since left its solar time
	_, seconds := longAgo.Zone()
	switch _, change := longAgo.ZoneBounds(); {
	case change.IsZero():
		offset, _ := scalar.IntervalValue(0, 0, int64(seconds)*1_000_000)
		return g.zoneAt(offset)
	case named.String() == "", strings.ContainsAny(e.Value().Text(), "+-,"):
		return zone{name: g.unsupported("the time zone %.100q, whose offset has changed,", e.Value())}
	}
	return zone{name: g.quoted(named.String())}
}

// zoneAt returns the zone that is ahead of UTC by the whole seconds of an interval.
func (g *generator) zoneAt(offset scalar.Value) zone {
	months, days, micros := offset.Interval()
	if months != 0 || days != 0 {
		return zone{name: g.unsupported("the time zone %.100q", offset)}
	}
	offset, _ = scalar.IntervalValue(0, 0, micros-micros%1_000_000)
	return zone{offset: g.constant(offset, scalar.Interval)}
}

// settings returns those of the session that the query will run in, or the defaults if the dialect has none.
func (g *generator) settings() *scalar.Settings {
	if g.dialect.session == nil {
		return nil
	}
	settings, err := g.dialect.session()
	g.err = cmp.Or(g.err, err)
	return settings
}

// zonedCall writes a call that depends on a time zone, or on one that the engine would bring in. It reports whether e
// is one.
func (g *generator) zonedCall(e *scalar.Expr, args []term) (term, bool) {
	at := slices.IndexFunc(e.Args(), func(arg *scalar.Expr) bool { return arg.Type().Kind == scalar.KindTimestampTZ })
	switch name := e.Func().Name; {
	case name == "timezone" && at < 0:
		return g.instant(args[1], g.zoneOf(e.Arg(0), args[0])), true
	case at < 0:
	case name == "timezone":
		return g.local(args[1], g.zoneOf(e.Arg(0), args[0])), true
	case name == "date":
		return g.local(args[0], zone{}).as("DATE"), true
	case name == "age" && len(args) == 2:
		return g.spell(name, scalar.Timestamp, []term{g.local(args[0], zone{}), g.local(args[1], zone{})}), true
	case name == "-" && e.Type().Kind == scalar.KindInterval:
		template, _ := g.dialect.functions.find(name, 2, scalar.Timestamp, scalar.Timestamp)
		return g.expand(template, g.local(args[0], utc()), g.local(args[1], utc())), true
	case name == "+", name == "-":
		return g.zonedShift(args[at], "$1 "+name+" $2", g.bind(e.Arg(1-at)), args[1-at]), true
	}
	return term{}, false
}

// zonedShift moves an instant by an interval's months and then its days on the local calendar, and then by its time.
// A part that is zero must leave it alone, since the way there and back does not tell a repeated hour from the first.
func (g *generator) zonedShift(at term, move string, by *scalar.Expr, interval term) term {
	for i, part := range [...]string{"months", "days", "time"} {
		z := [...]zone{2: utc()}[i]
		moved := func(step term) term { return g.instant(g.expand(move, g.local(at, z), step), z) }
		if by.Op() != scalar.OpConst || by.Value().IsNull() {
			step := g.spell(part, scalar.Interval, []term{interval})
			at = g.expand("CASE WHEN $1 = INTERVAL '0' DAY THEN $2 ELSE $3 END", step, at, moved(step))
			continue
		}
		var parts, only [3]int64
		parts[0], parts[1], parts[2] = by.Value().Interval()
		if parts[i] != 0 {
			only[i] = parts[i]
			step, _ := scalar.IntervalValue(only[0], only[1], only[2])
			at = moved(g.constant(step, scalar.Interval))
		}
	}
	if by.Op() != scalar.OpConst && at.volatile {
		return g.unsupported("a volatile sum of a timestamptz and an interval that is not a constant")
	}
	return at
}

// datePart writes extract, date_part or date_trunc, whose first argument names a field.
func (g *generator) datePart(e *scalar.Expr, args []term) term {
	name, field, from := e.Func().Name, g.bind(e.Arg(0)), e.Arg(1).Type()
	if g.dialect.native {
		return g.expand("pg_catalog."+name+"($*)", args...)
	}
	if field.Op() != scalar.OpConst || field.Value().IsNull() {
		return g.unsupported("%s of a field that is not a constant", name)
	}
	unit := strings.TrimSuffix(strings.ToLower(field.Value().Text()), "s")
	switch {
	case name == "date_trunc" && len(args) == 3:
		return g.truncateInstant(unit, args[1], g.zoneOf(e.Arg(2), args[2]))
	case name == "date_trunc" && from.Kind == scalar.KindTimestampTZ:
		return g.truncateInstant(unit, args[1], zone{})
	case name == "date_trunc":
		return g.field(name, unit, from, args[1])
	case g.dialect.splitsIntervals && hasMonths(g.bind(e.Arg(1))):
		return g.unsupported("%s from an interval of months", name)
	}
	t := g.extract(name, unit, from, args[1])
	if name == "date_part" {
		return t.floated().scaled(0).withoutFraction()
	}
	return t
}

func hasMonths(e *scalar.Expr) bool {
	if e.Op() != scalar.OpConst || e.Value().Kind() != scalar.KindInterval {
		return false
	}
	months, _, _ := e.Value().Interval()
	return months != 0
}

func (g *generator) extract(name, unit string, from scalar.Type, of term) term {
	switch {
	case from.Kind != scalar.KindTimestampTZ:
		return g.field(name, unit, from, of)
	case unit == "epoch":
		return g.field(name, unit, scalar.Timestamp, g.local(of, utc()))
	case strings.HasPrefix(unit, "timezone"):
		return g.field(name, unit, from, g.local(of, zone{}), g.local(of, utc()))
	}
	return g.field(name, unit, scalar.Timestamp, g.local(of, zone{}))
}

// truncateInstant keeps the offset within a day, so that a repeated hour stays apart from the first.
func (g *generator) truncateInstant(unit string, at term, z zone) term {
	const name = "date_trunc"
	switch unit {
	case "second", "minute":
		return g.instant(g.field(name, unit, scalar.Timestamp, g.local(at, utc())), utc())
	case "hour":
		minute := g.field(name, "minute", scalar.Timestamp, g.local(at, utc()))
		return g.instant(g.spell("less the minutes", scalar.Timestamp, []term{minute, g.local(at, z)}), utc())
	}
	return g.instant(g.field(name, unit, scalar.Timestamp, g.local(at, z)), z)
}

// field spells a function of one unit. The template shows the scale of its result.
func (g *generator) field(name, unit string, from scalar.Type, of ...term) term {
	prefix := ""
	if from.Kind == scalar.KindInterval {
		prefix = "interval "
	}
	names := []string{name}
	if name == "date_part" {
		names = append(names, "extract")
	}
	var template string
	for _, name := range names {
		var found bool
		if template, found = g.dialect.functions.find(prefix+name+" "+unit, len(of), from); found {
			break
		}
		// A template for all units is told which. It cannot know a zone's offset from the one local time.
		if template, found = g.dialect.functions[name]; found && len(of) == 1 {
			of = []term{g.quoted(unit), of[0]}
			break
		}
		template = ""
	}
	if template == "" {
		return g.unsupported("%s of %s from %s", name, unit, from)
	}
	switch t := g.expand(template, of...); {
	case strings.Contains(template, "AS DOUBLE"):
		return t.whole()
	case strings.Contains(template, "0.000001"):
		return t.scaled(6)
	case strings.Contains(template, "0.001"):
		return t.scaled(3)
	default:
		return t
	}
}

// castTime writes a cast between dates, times and intervals.
func (g *generator) castTime(t term, from, to scalar.Type) term {
	if from.Kind == scalar.KindTimestampTZ && to.Kind != scalar.KindTimestampTZ {
		t, from = g.local(t, zone{}), scalar.Timestamp
	}
	template, found := g.dialect.functions.find("cast", 1, from, to)
	switch {
	case from.Base() == to.Base():
		return t
	case to.Kind == scalar.KindTimestampTZ:
		return g.instant(g.castTime(t, from, scalar.Timestamp), zone{})
	case !found:
		return t.as(g.typeName(to))
	case template == "":
		return g.unsupported("a cast from %s to %s", from, to)
	}
	return g.expand(template, t)
}

// presentWord matches the words by which a date counts from the present.
var presentWord = regexp.MustCompile(`(?i)now|today|tomorrow|yesterday`)

// deferredLiteral writes the cast of a text whose meaning PostgreSQL leaves to its settings, for an engine that has no
// such settings and so gets the defaults. It reports whether e is one.
func (g *generator) deferredLiteral(e *scalar.Expr) (term, bool) {
	literal, to := g.bind(e.Arg(0)), e.Type()
	if g.dialect.native || literal.Op() != scalar.OpConst || literal.Value().Kind() != scalar.KindText || !isTime(to) {
		return term{}, false
	}
	switch text := literal.Value().Text(); strings.ToLower(strings.TrimSpace(text)) {
	case "now":
		return g.cast(g.expand("now()"), scalar.TimestampTZ, to), true
	case "today":
		return g.cast(term{sql: "current_date", form: computed}, scalar.Date, to), true
	case "tomorrow":
		return g.cast(g.expand("CAST(current_date + INTERVAL '1' DAY AS DATE)"), scalar.Date, to), true
	case "yesterday":
		return g.cast(g.expand("CAST(current_date - INTERVAL '1' DAY AS DATE)"), scalar.Date, to), true
	default:
		v, err := g.settings().Parse(text, to)
		if err != nil || presentWord.MatchString(text) {
			return g.unsupported("the %s %.100q", to.Base(), text), true
		}
		return g.constant(v, to), true
	}
}

func isTime(t scalar.Type) bool { return t.Kind >= scalar.KindDate && t.Kind <= scalar.KindInterval }

// interval writes a constant. DuckDB takes two expressions for one if their constants are equal, as a month and 30 days
// are, so each spelling but the first is hidden in a subquery.
func (g *generator) interval(v scalar.Value) term {
	literal := g.dialect.interval(v.Interval())
	if literal == "" || !v.IsFinite() {
		return g.unsupported("the interval %s", v)
	}
	if g.dialect.mergesEqualConstants {
		if g.intervals == nil {
			g.intervals = map[scalar.Hash]scalar.Value{}
		}
		g.intervals[v.Hash()] = cmp.Or(g.intervals[v.Hash()], v)
		if g.intervals[v.Hash()] != v {
			literal = "(SELECT " + literal + ")"
		}
	}
	return term{sql: literal, form: computed}
}
