package scalar

import (
	"fmt"
	"regexp"
	"strings"
	"time"
)

// inZone returns the timestamp that clocks in a zone show at an instant.
func inZone(instant Value, zone *time.Location) Value {
	if !instant.IsFinite() {
		return TimestampValue(instant.n)
	}
	return TimestampValue(instant.n + offsetAt(instant.n, zone))
}

// fromZone returns the instant at which clocks in a zone show a date or timestamp. As in PostgreSQL, a time that is
// skipped has the offset from before the change, and one that is repeated has that from after.
func fromZone(local Value, zone *time.Location) (Value, error) {
	if sign := local.infinity(); sign != 0 {
		return infinite(KindTimestampTZ, sign), nil
	}
	days, micros := local.span()
	wall := days*microsPerDay + micros
	offset := offsetAt(wall+microsPerDay, zone)
	if offsetAt(wall-offset, zone) != offset {
		offset = offsetAt(wall-microsPerDay, zone)
	}
	return checkedTimestamp(KindTimestampTZ, days, micros-offset)
}

// offsetAt returns how many microseconds a zone is ahead of UTC.
func offsetAt(instant int64, zone *time.Location) int64 {
	_, seconds := time.UnixMicro(instant).In(zone).Zone()
	return int64(seconds) * microsPerSecond
}

// ZoneNamed returns the zone that a value or AT TIME ZONE names. An abbreviation comes before a zone of the same name,
// and one that the session's zone uses comes first. If that has had several offsets, the zone has no name.
func (s *Settings) ZoneNamed(name string) (*time.Location, error) {
	if s != nil {
		if known, ok := s.zones.Load(name); ok {
			return known.(*time.Location), nil
		}
	}
	zone, err := abbreviated(strings.ToUpper(name), s.Zone())
	if zone == nil && err == nil {
		zone, err = loadZone(name)
	}
	if err != nil {
		return nil, err
	}
	if s != nil {
		s.zones.Store(name, zone)
	}
	return zone, nil
}

// loadZone finds a zone of the IANA database whatever the case of its name, or reads one in the notation of POSIX.
func loadZone(name string) (*time.Location, error) {
	// Go takes these two for zones, and PostgreSQL does not.
	if name != "" && !strings.EqualFold(name, "Local") {
		for _, spelling := range [...]string{name, capitalized(name), strings.ToUpper(name)} {
			if zone, err := time.LoadLocation(spelling); err == nil {
				return zone, nil
			}
		}
	}
	if zone := posixZone(strings.ToUpper(name)); zone != nil {
		return zone, nil
	}
	return nil, fmt.Errorf("time zone %.100q not recognized", name)
}

// capitalized spells a zone's name as the IANA database mostly does.
func capitalized(name string) string {
	b := []byte(strings.ToLower(name))
	for i := range b {
		if isLetter(b[i]) && (i == 0 || !isLetter(b[i-1])) {
			b[i] -= 'a' - 'A'
		}
	}
	exceptions := []string{"Us/", "US/", "Utc", "UTC", "Gmt", "GMT", "_Of_", "_of_", "_Es_", "_es_", "-Au-", "-au-"}
	return strings.NewReplacer(exceptions...).Replace(string(b))
}

// posixNotation matches a name, the hours that the zone is behind UTC, and any name and rules of its summer time.
var posixNotation = regexp.MustCompile(
	`^(?:<([^>]*)>|([A-Z]*))([+-]?)(\d{1,3})(?::(\d\d?))?(?::(\d\d?))?((?:<[^>]*>|[A-Z]{3,})[-+:,./\dJM]*)?$`)

func posixZone(name string) *time.Location {
	m := posixNotation.FindStringSubmatch(name)
	if m == nil {
		return nil
	}
	if zone := zoneOfRules(name); zone != nil || m[7] != "" {
		return zone
	}
	// Go does not read an offset whose name is short or absent.
	behind := 0
	for _, digits := range m[4:7] {
		c := cursor{rest: digits}
		behind = behind*60 + int(c.number(0, 3))
	}
	if m[3] == "-" {
		behind = -behind
	}
	return time.FixedZone(name, -behind)
}

// zoneOfRules has Go read a POSIX zone, which it does only at the end of a zone file. It returns nil if Go cannot.
func zoneOfRules(rules string) *time.Location {
	zone, err := time.LoadLocationFromTZData(rules, zoneFile([]era{{}}, rules))
	if err != nil {
		return nil
	}
	if short, _ := time.Unix(0, 0).In(zone).Zone(); short == "" {
		return nil
	}
	return zone
}

func (l library) addZones() {
	isUTC := constantAt(0, func(zone Value) bool { return strings.EqualFold(zone.s, "UTC") })
	for i, t := range timestampTypes {
		other := timestampTypes[1-i]
		// Which rules a name stands for is the engine's to say.
		named := l.stable("timezone", other, Fallible, func(s session, a []Value) (Value, error) {
			zone, err := s.ZoneNamed(a[0].s)
			if err != nil {
				return Null, err
			}
			return atZone(a[1], zone)
		}, Text, t)
		named.sure, named.CannotFail, named.external = isUTC, isUTC, true
		l.partial("timezone", other, dyadic(atOffset), Interval, t)
	}
	l.stable("date_trunc", TimestampTZ, Fallible, func(s session, a []Value) (Value, error) {
		zone, err := s.ZoneNamed(a[2].s)
		if err != nil {
			return Null, err
		}
		return truncateInZone(a[0], a[1], zone)
	}, Text, TimestampTZ, Text).external = true
}

// atZone is AT TIME ZONE, which turns either kind of timestamp into the other.
func atZone(v Value, zone *time.Location) (Value, error) {
	if v.Kind() == KindTimestampTZ {
		return inZone(v, zone), nil
	}
	return fromZone(v, zone)
}

func atOffset(offset, v Value) (Value, error) {
	months, days, micros := offset.Interval()
	if months != 0 || days != 0 {
		return Null, fmt.Errorf("interval time zone %q must be finite, and not include months or days", offset)
	}
	return atZone(v, time.FixedZone("", int(micros/microsPerSecond)))
}

// shiftInZone adds months and days to the local date, so that a day is not always 24 hours, and then the time.
func shiftInZone(v, interval Value, zone *time.Location) (Value, error) {
	if !v.IsFinite() || !interval.IsFinite() {
		return shift(v, interval)
	}
	months, days, micros := interval.Interval()
	for _, part := range [...][2]int64{{months, 0}, {0, days}} {
		if part == [2]int64{} {
			continue
		}
		step, _ := IntervalValue(part[0], part[1], 0)
		local, err := shift(inZone(v, zone), step)
		if err == nil {
			v, err = fromZone(local, zone)
		}
		if err != nil {
			return Null, err
		}
	}
	clock, _ := IntervalValue(0, 0, micros)
	return shift(v, clock)
}

// truncateInZone is date_trunc. Within a day it keeps the offset, so that a repeated hour stays apart from the first.
func truncateInZone(name, v Value, zone *time.Location) (Value, error) {
	local := inZone(v, zone)
	start, err := truncate(name, local)
	if err != nil {
		return Null, err
	}
	if _, size := unitNamed(name.s); size.micros != 0 {
		return TimestampTZValue(v.n - (local.n - start.n)), nil
	}
	return fromZone(start, zone)
}
