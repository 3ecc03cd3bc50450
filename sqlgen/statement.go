package sqlgen

import (
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// Statement is a query, and the settings under which the engine runs it as it is written.
type Statement struct {
	Settings []Setting
	Query    string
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

// String returns a script: the settings, then the query, each ended by a semicolon and a line break.
func (s Statement) String() string {
	var b strings.Builder
	for _, setting := range s.Settings {
		b.WriteString(setting.SQL() + ";\n")
	}
	return b.String() + s.Query + ";\n"
}

// Quote returns a name as an identifier that every dialect reads as that name, and as nothing else.
func Quote(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// QuoteName returns the name of a relation as SQL.
func QuoteName(name catalog.Name) string {
	if name.Schema == "" {
		return Quote(name.Name)
	}
	return Quote(name.Schema) + "." + Quote(name.Name)
}
