//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"time"

	bindings "github.com/duckdb/duckdb-go-bindings"

	"github.com/weir/weir/scalar"
)

// stream emits a query's rows as DuckDB computes them, which its driver cannot do. If the query is not one SELECT of
// the usual types, it does nothing and returns errNotStreamed.
func stream(ctx context.Context, conn *sql.Conn, query string, emit func([]scalar.Value) (more bool)) error {
	return conn.Raw(func(driverConn any) error {
		handle, ok := handleOf(driverConn)
		if !ok {
			return errNotStreamed
		}
		defer interruptWhenDone(ctx, handle)()
		var prepared bindings.PreparedStatement
		defer bindings.DestroyPrepare(&prepared)
		if bindings.Prepare(handle, query, &prepared) == bindings.StateError ||
			bindings.PreparedStatementType(prepared) != bindings.StatementTypeSelect {
			return errNotStreamed
		}
		var result bindings.Result
		defer bindings.DestroyResult(&result)
		//nolint:staticcheck // Nothing has replaced it.
		if bindings.ExecutePreparedStreaming(prepared, &result) == bindings.StateError {
			return errors.New(bindings.ResultError(&result))
		}
		return emitResult(ctx, &result, emit)
	})
}

// handleOf returns the connection of the C API, which the driver does not export.
func handleOf(driverConn any) (bindings.Connection, bool) {
	field := reflect.ValueOf(driverConn).Elem().FieldByName("conn")
	if !field.IsValid() || field.Type() != reflect.TypeFor[bindings.Connection]() {
		return bindings.Connection{}, false
	}
	return bindings.Connection{Ptr: field.FieldByName("Ptr").UnsafePointer()}, true
}

// interruptWhenDone ends the work of a connection once ctx is done. It insists, as each new query clears the request.
func interruptWhenDone(ctx context.Context, handle bindings.Connection) (stop func()) {
	const interval = 10 * time.Millisecond
	stopping, stopped := make(chan struct{}), make(chan struct{})
	prevent := context.AfterFunc(ctx, func() {
		defer close(stopped)
		for {
			bindings.Interrupt(handle)
			select {
			case <-stopping:
				return
			case <-time.After(interval):
			}
		}
	})
	return func() {
		if !prevent() {
			close(stopping)
			<-stopped
		}
	}
}

func emitResult(ctx context.Context, result *bindings.Result, emit func([]scalar.Value) bool) error {
	readers := make([]cellReader, bindings.ColumnCount(result))
	for i := range readers {
		t := bindings.ColumnLogicalType(result, bindings.IdxT(i))
		readers[i] = readerOf(t)
		bindings.DestroyLogicalType(&t)
		if readers[i] == nil {
			return errNotStreamed
		}
	}
	for ctx.Err() == nil {
		chunk := bindings.FetchChunk(*result)
		if chunk.Ptr == nil {
			// An error ends the chunks just as the last row does.
			if message := bindings.ResultError(result); message != "" {
				return errors.New(message)
			}
			return nil
		}
		rows, err := readChunk(chunk, readers)
		bindings.DestroyDataChunk(&chunk)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if !emit(row) {
				return nil
			}
		}
	}
	return ctx.Err()
}
