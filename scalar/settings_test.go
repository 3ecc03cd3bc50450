package scalar_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/scalar"
)

// inSession is an Env without columns.
type inSession struct {
	scalar.Env
	settings *scalar.Settings
}

func (s inSession) Settings() *scalar.Settings { return s.settings }

func TestOnlyWhatSettingsDecideIsStable(t *testing.T) {
	settings, err := scalar.NewSettings("America/New_York", "SQL, DMY", "sql_standard")
	require.NoError(t, err)
	const beforeSummer = "2024-03-09 17:00Z::timestamptz"
	for _, c := range []struct {
		call, want string
		stable     bool
	}{
		{"cast|2024-02-01|date", "01/02/2024", false},
		{"cast|Feb 1, 2024|date", "01/02/2024", false},
		{"cast|2024-02-01 00:00+01|timestamptz", "31/01/2024 18:00:00 EST", false},
		{"cast|-infinity|timestamptz", "-infinity", false},
		{"cast|-1 day +2 hours|interval", "+0-0 -1 +2:00:00", false},
		{"+|" + beforeSummer + "|24 hours::interval", "10/03/2024 13:00:00 EDT", false},
		{"extract|epoch|" + beforeSummer, "1710003600.000000", false},
		{"timezone|UTC|" + beforeSummer, "09/03/2024 17:00:00", false},

		{"cast|03/02/2024|date", "03/02/2024", true},
		{"cast|2024-03-10 02:30|timestamptz", "10/03/2024 03:30:00 EDT", true},
		{"cast|2024-11-03 01:30|timestamptz", "03/11/2024 01:30:00 EST", true},
		{"cast|-1 day 2 hours|interval", "-1 2:00:00", true},
		{"cast|2024-02-01 02:00Z::timestamptz|date", "31/01/2024", true},
		{"concat|2024-02-01::date", "01/02/2024", true},
		{"=|2024-02-01::date|2024-02-01 00:00Z::timestamptz", "f", true},
		{"+|" + beforeSummer + "|1 day::interval", "10/03/2024 12:00:00 EDT", true},
		{"extract|hour|" + beforeSummer, "12", true},
		{"timezone|Asia/Kolkata|" + beforeSummer, "09/03/2024 22:30:00", true},
	} {
		parts := strings.Split(c.call, "|")
		e, err := construct(parts[0], parts[1:]...)
		require.NoError(t, err, c.call)
		assert.Equal(t, c.stable, e.Traits().Has(scalar.Stable), c.call)
		v, err := scalar.Eval(e, inSession{settings: settings})
		require.NoError(t, err, c.call)
		assert.Equal(t, c.want, settings.Format(v), c.call)
	}
}

func TestUnknownSettingsAreErrors(t *testing.T) {
	for _, zone := range []string{"Mars/Olympus", "Local", "../etc/localtime", "5 past"} {
		_, err := scalar.NewSettings(zone, "", "")
		require.ErrorContains(t, err, "not recognized", zone)
	}
	_, err := scalar.NewSettings("UTC", "Klingon", "")
	require.ErrorContains(t, err, "not a style")
}
