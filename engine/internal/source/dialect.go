package source

import (
	"context"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// InSession returns a dialect that writes for the time zone which a database has at the time.
func InSession(d *sqlgen.Dialect, db engine.Configured) *sqlgen.Dialect {
	return d.In(func() (*scalar.Settings, error) { return db.Settings(context.Background()) })
}
