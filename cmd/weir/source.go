package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/duckdb"
	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/session"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/stats"
)

// source is the session that the SOURCE flags describe.
type source struct {
	*session.Session
	// database is nil without --data or --db.
	database *database
	// declared holds the tables of the --schema files, and given the statistics of --stats, if any.
	declared *catalog.Memory
	given    *stats.Set
	settings *scalar.Settings
	// scratch is the DuckDB that tables in memory are copied to, and copied says how many rows each had then.
	scratch *duckdb.DB
	copied  map[*catalog.Table]int
}

func (f *sourceFlags) open(cmd *cobra.Command) (*source, error) {
	schemas, err := readScripts(cmd, f.schemas)
	if err != nil {
		return nil, err
	}
	s := &source{declared: catalog.NewMemory(), copied: map[*catalog.Table]int{}}
	if f.stats != "" {
		s.given, err = stats.Load(f.stats)
		if err != nil {
			return nil, err
		}
	}
	options := session.Options{Stats: s.given}
	if f.data != "" || f.db != "" {
		// This first reading is for the column types of files. Its errors may be none once the data is known.
		loader := frontend.Loader{Catalog: s.declared}
		for _, schema := range schemas {
			for _, statement := range frontend.Split(schema.text) {
				_ = loader.Load(statement.Text())
			}
		}
		s.database = &database{given: s.given, prepared: map[*catalog.Table]bool{}, progress: cmd.ErrOrStderr()}
		if err := s.database.connect(cmd.Context(), f, s.declared); err != nil {
			return nil, fmt.Errorf("cannot open the source: %w", err)
		}
		options.External = s.database
	}
	if err := s.database.useViews(f.views); err != nil {
		return nil, errors.Join(err, s.close())
	}
	s.settings, err = settingsOf(cmd.Context(), s.database)
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	options.Settings = s.settings
	s.Session = session.New(options)
	for _, schema := range schemas {
		if err := s.LoadSchema(schema.text); err != nil {
			return nil, errors.Join(schema.locate(err), s.close())
		}
	}
	return s, nil
}

func (s *source) close() (err error) {
	if s.database != nil {
		err = s.database.Close()
	}
	if s.scratch != nil {
		err = errors.Join(err, s.scratch.Close())
	}
	return err
}

// checkStats refuses a --stats file that describes other tables. It may lack some, if it has any of the catalog's.
func (s *source) checkStats(tables []*catalog.Table) error {
	if s.given == nil {
		return nil
	}
	known := func(name catalog.Name) bool { return s.given.Get(name) != nil }
	if !slices.ContainsFunc(tables, func(t *catalog.Table) bool { return known(t.FullName()) }) &&
		slices.ContainsFunc(s.names(), known) {
		return nil
	}
	return s.given.Check(tables...)
}

func (s *source) names() []catalog.Name { return s.Catalog().(catalog.Lister).Names() }
