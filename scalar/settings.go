package scalar

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
)

// Settings are those of a session on which dates and times depend. An expression that reads them is Stable.
// A nil pointer stands for UTC and PostgreSQL's default styles. They are safe for concurrent use.
type Settings struct {
	zone      *time.Location
	dates     dateStyle
	order     fieldOrder
	intervals intervalStyle
	// zones holds those that values and AT TIME ZONE have named.
	zones sync.Map
}

// SettingsEnv is an Env with settings other than the defaults.
type SettingsEnv interface {
	Env
	Settings() *Settings
}

// fieldOrder says how a date such as 01/02/03 is read.
type fieldOrder uint8

const (
	monthFirst fieldOrder = iota
	dayFirst
	yearFirst
)

// NewSettings reads the values of PostgreSQL's TimeZone, DateStyle and IntervalStyle, as SHOW prints them. An empty
// one is the default. The names of zones are found as time.LoadLocation finds them.
func NewSettings(timeZone, dateStyle, intervalStyle string) (*Settings, error) {
	s := &Settings{}
	var err error
	if timeZone != "" {
		if s.zone, err = loadZone(timeZone); err != nil {
			return nil, err
		}
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(dateStyle+" "+intervalStyle, ",", " ")) {
		if !s.setStyle(word) {
			return nil, fmt.Errorf("%q is not a style of dates or intervals", word)
		}
	}
	return s, nil
}

func (s *Settings) setStyle(word string) (known bool) {
	switch word {
	case "ISO", "postgres", "MDY":
	case "SQL":
		s.dates = sqlDates
	case "Postgres":
		s.dates = postgresDates
	case "German":
		s.dates = germanDates
	case "DMY":
		s.order = dayFirst
	case "YMD":
		s.order = yearFirst
	case "postgres_verbose":
		s.intervals = verboseIntervals
	case "sql_standard":
		s.intervals = standardIntervals
	case "iso_8601":
		s.intervals = isoIntervals
	default:
		return false
	}
	return true
}

// Zone returns the session's time zone.
func (s *Settings) Zone() *time.Location {
	if s == nil || s.zone == nil {
		return time.UTC
	}
	return s.zone
}

// session is what an evaluation knows besides its arguments. The zero value has the default settings.
type session struct {
	*Settings
	clock ClockEnv
}

type sessionFunc = func(s session, args []Value) (Value, error)

func sessionOf(env Env) (s session) {
	if with, ok := env.(SettingsEnv); ok {
		s.Settings = with.Settings()
	}
	s.clock, _ = env.(ClockEnv)
	return s
}

func (s session) now() Value {
	if s.clock == nil {
		return systemTime()
	}
	return TimestampTZValue(s.clock.Now().UnixMicro())
}

// stable adds a strict function that reads the session.
func (l library) stable(name string, result Type, traits Traits, eval sessionFunc, params ...Type) *Func {
	f := l.total(name, result, func(a []Value) (Value, error) { return eval(session{}, a) }, params...)
	f.Traits, f.inSession = traits|Stable, eval
	return f
}

// isStyled reports whether the settings decide how a value of this kind is written. Of floating-point numbers,
// extra_float_digits does.
func (k Kind) isStyled() bool {
	return k == KindReal || k == KindDouble || k >= KindDate && k <= KindInterval && k != KindTime
}

// castIsStable reports whether the settings, or the time, may decide the result of a cast.
func castIsStable(e *Expr, t Type) bool {
	switch from, to := e.typ.Kind, t.Kind; {
	case e.op == OpConst && e.Value().IsNull():
		return false
	case e.typ.IsNested() || t.IsNested():
		return nestedCastIsStable(e, t)
	case from == to:
		return false
	case to == KindText:
		return from.isStyled()
	case to < KindDate || to > KindInterval:
		return false
	case from == KindText, from == KindUnknown:
		return e.op != OpConst || !meansOneValue(e.Value().s, to)
	default:
		return from == KindTimestampTZ || to == KindTimestampTZ
	}
}

// meansOneValue reports whether every session reads a text as the same date, time or interval, or refuses it.
func meansOneValue(text string, kind Kind) bool {
	text = strings.Trim(text, whitespace)
	if kind == KindInterval {
		_, err := parseInterval(text, "second", false)
		return !signSpreads(text) && !mayBeUnread(text, err)
	}
	m, err := readMoment(text, kind, monthFirst)
	return !m.ambiguous && m.zone == "" && !mayBeUnread(text, err) &&
		(kind != KindTimestampTZ || m.fixed || err != nil)
}

// deferredCast leaves to the execution the cast of a constant that the settings decide. A timestamptz without a zone is
// read as a timestamp first, which is mostly a constant, so that what is left cannot fail.
func deferredCast(e *Expr, to Type) *Expr {
	if e.Value().Kind() != KindText || e.typ.IsNested() {
		return New(OpCast, to, e)
	}
	text := Const(e.Value(), Text)
	if to.Kind == KindTimestampTZ && lacksZone(e.Value().s) {
		if local, err := Cast(text, Timestamp); err == nil {
			return New(OpCast, to, local)
		}
	}
	return New(OpCast, to, text)
}

// lacksZone reports whether a text is a local time, whichever way its fields are ordered.
func lacksZone(text string) bool {
	m, err := readMoment(strings.Trim(text, whitespace), KindTimestamp, monthFirst)
	return !errors.Is(err, errSyntax) && !m.fixed && m.zone == "" && (!m.clock.IsNull() || err != nil)
}

// asShown casts to text the arguments that a function would write in the session's style.
func asShown(name string, args []*Expr) []*Expr {
	if name != "||" && name != "concat" && name != "concat_ws" {
		return args
	}
	return Map(args, func(arg *Expr) *Expr {
		if arg.typ.Holds(isStyled) {
			return New(OpCast, Text, arg)
		}
		return arg
	})
}

// StableOnlyBySettings reports whether e reads no parameter, clock or function of an engine. If it is Stable, its value
// under the default settings is then near enough for an estimate.
func (e *Expr) StableOnlyBySettings() bool {
	switch {
	case !e.traits.Has(Stable):
		return true
	case e.op == OpParam, e.traits.Has(HasSubquery), e.op == OpCall && e.extra.fn.readsMoreThanSettings():
		return false
	case e.op == OpCast && e.args[0].op == OpConst && e.args[0].typ.Kind == KindText:
		return false // it may say "today"
	}
	for _, arg := range e.args {
		if !arg.StableOnlyBySettings() {
			return false
		}
	}
	return true
}

func (f *Func) readsMoreThanSettings() bool {
	return f.Traits.Has(Stable) && (f.inSession == nil || f.external)
}
