//go:build cgo

package duckdb

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"time"

	native "github.com/duckdb/duckdb-go/v2"

	"github.com/weir/weir/engine/internal/source"
	"github.com/weir/weir/scalar"
)

func connect(dsn string, commands []string) (*sql.DB, error) {
	connector, err := native.NewConnector(dsn, func(conn driver.ExecerContext) error {
		for _, command := range commands {
			if _, err := conn.ExecContext(context.Background(), command, nil); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(connector), nil
}

// appendText adds rows to a temporary table whose columns are all text.
func appendText(conn *sql.Conn, table string, rows [][]scalar.Value) error {
	return conn.Raw(func(raw any) error {
		appender, err := native.NewAppender(raw.(driver.Conn), "temp", "main", table)
		if err != nil {
			return err
		}
		for _, row := range rows {
			cells := make([]driver.Value, len(row))
			for i, v := range row {
				if !v.IsNull() {
					cells[i] = spelled(v)
				}
			}
			if err := appender.AppendRow(cells...); err != nil {
				return errors.Join(err, appender.Close())
			}
		}
		return appender.Close()
	})
}

const secondsPerDay = 24 * 60 * 60

// decodeTime knows infinity by the extremes of the integers that DuckDB counts in.
func decodeTime(at time.Time, typeName string) scalar.Value {
	t := typeOf(typeName)
	for _, sign := range [...]int64{1, -1} {
		var infinity time.Time
		switch typeName {
		case "DATE":
			infinity = time.Unix(sign*math.MaxInt32*secondsPerDay, 0)
		case "TIMESTAMP_S":
			infinity = time.Unix(sign*math.MaxInt64, 0)
		case "TIMESTAMP_MS":
			infinity = time.UnixMilli(sign * math.MaxInt64)
		case "TIMESTAMP_NS":
			infinity = time.Unix(0, sign*math.MaxInt64)
		default:
			infinity = time.UnixMicro(sign * math.MaxInt64)
		}
		if at.Equal(infinity) {
			return scalar.Infinity(t, int(sign))
		}
	}
	return source.TimeValue(at, t)
}

func decode(raw any, typeName string) (scalar.Value, error) {
	switch v := raw.(type) {
	case bool:
		return scalar.BoolValue(v), nil
	case int8, int16, int32, int64:
		return scalar.IntValue(reflect.ValueOf(v).Int()), nil
	case uint8, uint16, uint32:
		return scalar.IntValue(int64(reflect.ValueOf(v).Uint())), nil
	case uint64, *big.Int:
		return scalar.Parse(fmt.Sprint(v), scalar.Decimal)
	case float32:
		return scalar.RealValue(v), nil
	case float64:
		return scalar.DoubleValue(v), nil
	case string:
		return scalar.TextValue(v), nil
	case native.Decimal:
		if v.Value.IsInt64() {
			return scalar.DecimalValue(v.Value.Int64(), int(v.Scale)), nil
		}
		return scalar.Parse(fmt.Sprintf("%de-%d", v.Value, v.Scale), scalar.Decimal)
	case native.Interval:
		return scalar.IntervalValue(int64(v.Months), int64(v.Days), v.Micros)
	case time.Time:
		return decodeTime(v, typeName), nil
	case []byte:
		if typeName == "UUID" {
			return scalar.TextValue(fmt.Sprintf("%x-%x-%x-%x-%x", v[:4], v[4:6], v[6:8], v[8:10], v[10:])), nil
		}
		return scalar.TextValue(fmt.Sprintf(`\x%x`, v)), nil
	}
	return scalar.TextValue(fmt.Sprint(raw)), nil
}
