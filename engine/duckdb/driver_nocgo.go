//go:build !cgo

package duckdb

import (
	"context"
	"database/sql"
	"errors"

	"github.com/weir/weir/scalar"
)

var errNoCgo = errors.New("this build has no DuckDB: build with CGO_ENABLED=1")

func connect(string, []string) (*sql.DB, error) { return nil, errNoCgo }

func appendText(*sql.Conn, string, [][]scalar.Value) error { return errNoCgo }

func decode(any, string) (scalar.Value, error) { return scalar.Null, errNoCgo }

func stream(context.Context, *sql.Conn, string, func([]scalar.Value) bool) error { return errNoCgo }
