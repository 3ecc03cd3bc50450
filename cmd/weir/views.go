package main

import (
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/postgres"
)

// useViews takes the user's word that some materialized views of the database, which may be nil, are fresh.
func (d *database) useViews(names []string) error {
	for _, text := range names {
		if d == nil || d.kind != postgresEngine {
			return wrongCallf("--view needs --db postgres://...")
		}
		name := catalog.Name{Name: text}
		if schema, rest, ok := strings.Cut(text, "."); ok {
			name = catalog.Name{Schema: schema, Name: rest}
		}
		if err := d.Database.(*postgres.DB).SetFresh(name, true); err != nil {
			return err
		}
	}
	return nil
}
