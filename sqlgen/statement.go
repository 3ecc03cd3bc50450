package sqlgen

import (
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

// Statement is a query, and the settings under which the engine runs it as it is written.
type Statement struct {
	Settings []Setting
	Query    string
	// Wider, unless empty, is the query to run if Query fails because a decimal overflows. It is slower.
	Wider string
	// Types are those of the output columns. Without them, values keep the types that the engine gives them.
	Types []scalar.Type
}

// Setting is a value for one of an engine's parameters.
type Setting struct {
	Name, Value string
	// Scope is the word after SET, where the engine wants one.
	Scope string
}

// SQL returns the command that applies the setting.
func (s Setting) SQL() string {
	return strings.TrimSpace("SET "+s.Scope) + " " + s.Name + " = " + scalar.QuoteLiteral(s.Value)
}

// unchanged is the value of a plan's setting that leaves the engine its own.
const unchanged = "default"

// settingsFor returns the settings that hold the engine to a plan, with those that the plan has for this engine.
func (d *Dialect) settingsFor(plan *physical.Plan) []Setting {
	settings := d.settings(plan)
	for _, chosen := range plan.Settings {
		if chosen.Engine != d.name || chosen.Value == unchanged || holdsRows(plan) {
			continue
		}
		i := slices.IndexFunc(settings, func(s Setting) bool { return s.Name == chosen.Name })
		switch {
		case i < 0:
			settings = append(settings, Setting{Name: chosen.Name, Value: chosen.Value})
		case chosen.Append:
			settings[i].Value += "," + chosen.Value
		default:
			settings[i].Value = chosen.Value
		}
	}
	for i := range settings {
		settings[i].Scope = d.scope
	}
	return settings
}

// String returns a script: the settings, then the query, each ended by a semicolon and a line break.
func (s Statement) String() string {
	var b strings.Builder
	for _, setting := range s.Settings {
		b.WriteString(setting.SQL() + ";\n")
	}
	return b.String() + s.Query + ";\n"
}

// Quote returns a name as an identifier that each built-in dialect reads as that name, and as nothing else.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// QuoteName returns the name of a relation as SQL.
func QuoteName(name catalog.Name) string { return Postgres.QuoteName(name) }
