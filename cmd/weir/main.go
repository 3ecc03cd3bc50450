// Weir plans SQL queries, shows and runs the plans, collects statistics, and runs golden tests.
//
//	weir explain [SOURCE] [PLAN] [--format FORMAT] [--analyze] [FILE... | -c SQL]
//	weir run     [SOURCE] [PLAN] [--engine ENGINE] [--format table|csv]    [FILE... | -c SQL]
//	weir sql     [SOURCE] [PLAN] [--dialect duckdb|postgres|trino]         [FILE... | -c SQL]
//	weir analyze  SOURCE -o FILE
//	weir calibrate [--db URL]
//	weir test    [PLAN] [--rewrite] FILE.slt...
//	weir rules
//	weir --version
//
// The exit status is 0, or 1 for a failed query or test, or 2 for a wrong call. See "weir help".
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/weir/weir/internal/printable"
)

const (
	statusFailed = 1
	statusUsage  = 2
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func commands() []*cobra.Command {
	return []*cobra.Command{
		explainCommand(), runCommand(), sqlCommand(), analyzeCommand(), calibrateCommand(), testCommand(),
		rulesCommand(),
	}
}

// execute runs the command and returns its exit status.
func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use: "weir", Short: "Weir is a cost-based query optimizer.", SilenceErrors: true, SilenceUsage: true,
		Version: version(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			cmd.PrintErr(cmd.UsageString())
			return errors.New("a command is needed")
		},
	}
	root.AddCommand(commands()...)
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's own
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	message, status := withoutPasswords(err, args), statusFailed
	if _, ok := errors.AsType[failure](err); !ok {
		message, status = strings.TrimSpace(message)+"\nRun '"+cmd.CommandPath()+" --help' for usage.", statusUsage
	} else if ctx.Err() != nil {
		message = "interrupted"
	}
	if !errors.Is(err, errReported) {
		fmt.Fprint(stderr, "weir: ")
		for line := range strings.SplitSeq(message, "\n") {
			fmt.Fprintln(stderr, printable.Escape(strings.ReplaceAll(line, "\t", " ")))
		}
	}
	return status
}

// failure is an error in carrying out a call. Every other error, those of cobra among them, is one in the call itself.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// wrongCall marks an error that a command finds in its arguments.
type wrongCall struct{ error }

func wrongCallf(format string, args ...any) error { return wrongCall{fmt.Errorf(format, args...)} }

// errReported is a failure that the output has told of already.
var errReported = errors.New("failed")

// action adapts the body of a command.
func action(run func(cmd *cobra.Command, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		err := run(cmd, args)
		if _, wrong := errors.AsType[wrongCall](err); err == nil || wrong {
			return err
		}
		return failure{err}
	}
}
