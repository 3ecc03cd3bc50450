package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/trino"
	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/stats"
)

func analyzeCommand() *cobra.Command {
	var from sourceFlags
	var output string
	var seed uint64
	cmd := &cobra.Command{
		Use:   "analyze (--data DIR | --db PATH|URL) -o FILE",
		Short: "Verify declared keys, and collect statistics into a file", Args: cobra.NoArgs,
		RunE: action(func(cmd *cobra.Command, _ []string) (err error) {
			if output == "" || from.data+from.db == "" {
				return wrongCallf("analyze needs --data or --db, and -o")
			}
			if slices.ContainsFunc(append(from.schemas, from.db),
				func(input string) bool { return sameFile(input, output) }) {
				return wrongCallf("-o would overwrite the source %s", output)
			}
			src, err := from.open(cmd)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, src.close()) }()
			tables, err := src.externalTables()
			if err != nil {
				return err
			}
			set, err := src.database.analyze(cmd.Context(), tables, seed)
			if err != nil {
				return err
			}
			if err := src.database.sampleTrino(cmd.Context(), tables, set); err != nil {
				return err
			}
			if err := set.Save(output); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote the statistics of %s to %s\n",
				plural(len(tables), "table", "tables"), printable.Escape(output))
			return err
		}),
	}
	from.register(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "`FILE` to write")
	cmd.Flags().Uint64Var(&seed, "seed", 0, "decides which rows are sampled")
	return cmd
}

// sampleTrino adds what Trino's connectors do not know. It reads the tables, which planning a query must not do.
func (d *database) sampleTrino(ctx context.Context, tables []*catalog.Table, set *stats.Set) error {
	db, ok := d.Database.(*trino.DB)
	if !ok {
		return nil
	}
	report, finish := progressBar(d.progress)
	defer finish()
	for i, t := range tables {
		report(i, len(tables), "sample of "+t.FullName().String())
		collected, err := db.Analyze(ctx, t)
		if err != nil {
			return fmt.Errorf("sampling %s: %w", t.FullName(), err)
		}
		set.Put(t.FullName(), collected)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, missing := os.Stat(a)
	second, alsoMissing := os.Stat(b)
	return missing == nil && alsoMissing == nil && os.SameFile(first, second)
}

// externalTables returns every table of --data or --db, as the schema declares it.
func (s *source) externalTables() ([]*catalog.Table, error) {
	var tables []*catalog.Table
	for _, name := range s.names() {
		relation, err := s.Catalog().Relation(name)
		if err != nil {
			return nil, err
		}
		if t, ok := relation.(*catalog.Table); ok && s.IsExternal(t) && !slices.Contains(tables, t) {
			tables = append(tables, t)
		}
	}
	if len(tables) == 0 {
		return nil, errors.New("the source has no tables")
	}
	return tables, nil
}
