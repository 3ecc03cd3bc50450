package scalar

import "fmt"

// TableRow is the Env of an expression that a table stores, such as a check: the value at ordinal i is column i+1.
type TableRow struct {
	Values []Value
	// In, which may be nil, has the session's settings.
	In *Settings
}

// Column implements Env.
func (r TableRow) Column(id ColID) Value { return r.Values[id-1] }

// Settings implements SettingsEnv.
func (r TableRow) Settings() *Settings { return r.In }

// Param implements Env.
func (TableRow) Param(n int) (Value, error) {
	return Null, fmt.Errorf("the definition of a table cannot read parameter $%d", n)
}
