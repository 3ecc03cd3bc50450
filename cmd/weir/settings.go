package main

import (
	"context"
	"fmt"
	"os"
	_ "time/tzdata" // for machines that have no time zones of their own

	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/scalar"
)

// zoneVariable names the session's time zone, as it does for PostgreSQL's own clients.
const zoneVariable = "PGTZ"

// settingsOf returns those of a database's sessions, or without one those of the tables in memory.
func settingsOf(ctx context.Context, d *database) (*scalar.Settings, error) {
	if d == nil {
		settings, err := scalar.NewSettings(os.Getenv(zoneVariable), "", "")
		if err != nil {
			return nil, fmt.Errorf("%s: %w", zoneVariable, err)
		}
		return settings, nil
	}
	if db, ok := d.Database.(*duckdb.DB); ok && os.Getenv(zoneVariable) != "" {
		if err := db.SetTimeZone(os.Getenv(zoneVariable)); err != nil {
			return nil, fmt.Errorf("%s: %w", zoneVariable, err)
		}
	}
	return d.Database.(engine.Configured).Settings(ctx)
}

// shown returns a value of type t as the session writes it.
func (s *source) shown(v scalar.Value, t scalar.Type) scalar.Value {
	return s.settings.Shown(v, t)
}
