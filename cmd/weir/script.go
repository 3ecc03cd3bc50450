package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/weir/weir/frontend"
	"github.com/weir/weir/internal/printable"
	"github.com/weir/weir/rules/fulltext"
)

// script is SQL text, with the name by which errors point into it.
type script struct {
	name, text string
}

func readScript(ctx context.Context, path string, stdin io.Reader) (script, error) {
	if path != "-" {
		text, err := os.ReadFile(path)
		return script{path, string(text)}, err
	}
	// A read from a terminal cannot be cancelled, so it is left behind.
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = io.ReadAll(stdin)
		done <- err
	}()
	select {
	case err := <-done:
		return script{"", string(text)}, err
	case <-ctx.Done():
		return script{}, ctx.Err()
	}
}

// blame puts an error at its place in the text, or at the start of the statement if it has none.
func (s script) blame(statement frontend.Statement, err error) error {
	if _, located := errors.AsType[*frontend.Error](err); !located {
		pos := 0
		if misuse, ok := errors.AsType[*fulltext.Error](err); ok {
			pos = misuse.Pos
		}
		err = statement.ErrorAt(pos, err.Error())
	}
	return s.locate(err)
}

// locate adds the script's name to an error and, if that has a position, the line with a mark under it.
func (s script) locate(err error) error {
	if s.name != "" {
		err = fmt.Errorf("%s: %w", s.name, err)
	}
	at, located := errors.AsType[*frontend.Error](err)
	lines := strings.Split(strings.TrimPrefix(s.text, "\ufeff"), "\n")
	if !located || at.Line < 1 || at.Line > len(lines) {
		return err
	}
	const reach = 60
	line := []rune(strings.ReplaceAll(strings.TrimRight(lines[at.Line-1], "\r"), "\t", " "))
	column := min(max(at.Column-1, 0), len(line))
	before := printable.Escape(string(line[max(column-reach, 0):column]))
	after := printable.Line(string(line[column:]), reach)
	if column > reach {
		before = "…" + before
	}
	return fmt.Errorf("%w\n  %s%s\n  %*s^", err, before, after, printable.Width(before), "")
}
