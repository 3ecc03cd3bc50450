package source

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/weir/weir/engine"
	"github.com/weir/weir/scalar"
)

// Stream returns the rows that run emits. Run must stop when emit returns false.
func Stream(ctx context.Context, run func(emit func([]scalar.Value) bool) error) engine.Rows {
	return func(yield func([]scalar.Value, error) bool) {
		wanted := true
		err := run(func(row []scalar.Value) bool {
			wanted = yield(row, nil)
			return wanted
		})
		if err != nil && wanted {
			yield(nil, cmp.Or(ctx.Err(), err))
		}
	}
}

// Decoder turns what a driver gives for a column of the named type into a value.
type Decoder func(raw any, typeName string) (scalar.Value, error)

// Emit reads a result to its end, or until emit returns false, and closes it.
func Emit(rows *sql.Rows, decode Decoder, types []scalar.Type, emit func([]scalar.Value) bool) error {
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	raw, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range raw {
		targets[i] = &raw[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		row := make([]scalar.Value, len(raw))
		for i, cell := range raw {
			if cell == nil {
				continue
			}
			if row[i], err = decode(cell, columns[i].DatabaseTypeName()); err != nil {
				return err
			}
		}
		if err := Conform(row, types); err != nil {
			return err
		}
		if !emit(Cut(row, types)) {
			return nil
		}
	}
	return rows.Err()
}

// Cut drops the placeholder that SQL selects for a plan with no columns, whose types are empty but not nil.
func Cut(row []scalar.Value, types []scalar.Type) []scalar.Value {
	if types != nil && len(types) == 0 {
		return row[:0]
	}
	return row
}

// Conform converts a row's values to the types that the plan gives them, where the engine computes in others.
func Conform(row []scalar.Value, types []scalar.Type) (err error) {
	for i, t := range types[:min(len(types), len(row))] {
		if row[i].Kind() == t.Kind {
			continue
		}
		if t.Kind == scalar.KindDecimal && row[i].Kind() == scalar.KindDouble {
			row[i] = scalar.TextValue(row[i].String()) // a cast would keep only 15 of the engine's digits
		}
		if row[i], err = scalar.Convert(row[i], t.Base()); err != nil {
			return err
		}
	}
	return nil
}

// TimeValue returns the value of type t that a driver gives as a time.
func TimeValue(at time.Time, t scalar.Type) scalar.Value {
	switch t.Kind {
	case scalar.KindDate:
		return scalar.DateOf(at)
	case scalar.KindTimestampTZ:
		return scalar.TimestampTZValue(at.UnixMicro())
	case scalar.KindTime:
		hour, minute, second := at.Clock()
		return scalar.TimeValue(int64((hour*60+minute)*60+second)*1e6 + int64(at.Nanosecond()/1e3))
	}
	return scalar.TimestampOf(at)
}
