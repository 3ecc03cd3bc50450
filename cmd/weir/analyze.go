package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/internal/printable"
)

func analyzeCommand() *cobra.Command {
	var from sourceFlags
	var output string
	var seed uint64
	cmd := &cobra.Command{
		Use: "analyze (--data DIR | --db PATH|URL) -o FILE", Short: "Verify declared keys, and collect statistics into a file", Args: cobra.NoArgs,
		RunE: action(func(cmd *cobra.Command, _ []string) (err error) {
			if output == "" || from.data+from.db == "" {
				return wrongCallf("analyze needs --data or --db, and -o")
			}
			if slices.ContainsFunc(append(from.schemas, from.db), func(input string) bool { return sameFile(input, output) }) {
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
			if err := set.Save(output); err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "wrote the statistics of %s to %s\n", plural(len(tables), "table", "tables"), printable.Escape(output))
			return err
		}),
	}
	from.register(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "`FILE` to write")
	cmd.Flags().Uint64Var(&seed, "seed", 0, "decides which rows are sampled")
	return cmd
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

// progressBar draws on w if that is a terminal, and leaves no trace once it is finished.
func progressBar(w io.Writer) (report func(done, total int, step string), finish func()) {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return func(int, int, string) {}, func() {}
	}
	const stepWidth = 32
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(24), progressbar.OptionSetPredictTime(false))
	// A bar that cannot be drawn is no reason to stop.
	return func(done, total int, step string) {
		bar.ChangeMax(max(total, 1))
		bar.Describe(fmt.Sprintf("%-*s", stepWidth, printable.Line(step, stepWidth)))
		_ = bar.Set(done)
	}, func() { _ = bar.Clear() }
}
