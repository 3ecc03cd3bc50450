package postgres

import (
	"context"
	"encoding/binary"
	"math"
	"os"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgtype"

	"github.com/weir/weir/scalar"
)

// useOwnSettings makes the parameters of a connection those that libpq would send. The server takes their names in any
// case, so two spellings of one would race: that of the URL replaces the one that pgx gives PGTZ.
func useOwnSettings(params map[string]string) {
	hasDateStyle := false
	for name := range params {
		if name != "timezone" && strings.EqualFold(name, "timezone") {
			delete(params, "timezone")
		}
		if strings.EqualFold(name, "client_encoding") {
			delete(params, name)
		}
		hasDateStyle = hasDateStyle || strings.EqualFold(name, "datestyle")
	}
	if style := os.Getenv("PGDATESTYLE"); style != "" && !hasDateStyle {
		params["datestyle"] = style
	}
	params["client_encoding"] = "UTF8"
}

// Settings implements engine.Configured, with what the server, the database, the role, the URL and PGTZ have set.
func (db *DB) Settings(ctx context.Context) (*scalar.Settings, error) {
	conn, err := db.pool.Acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Release()
	return settingsOf(conn.Conn().PgConn())
}

func settingsOf(conn *pgconn.PgConn) (*scalar.Settings, error) {
	show := conn.ParameterStatus
	return scalar.NewSettings(show("TimeZone"), show("DateStyle"), show("IntervalStyle"))
}

// resultFormats asks for dates and intervals in binary if the session has a style of its own, since some of those
// lose the offset of a time zone. It returns nil for all in text.
func resultFormats(ctx context.Context, conn *pgconn.PgConn, query string) ([]int16, error) {
	if strings.HasPrefix(conn.ParameterStatus("DateStyle"), "ISO") &&
		conn.ParameterStatus("IntervalStyle") == "postgres" {
		return nil, nil
	}
	described, err := conn.Prepare(ctx, "", query, nil)
	if err != nil {
		return nil, err
	}
	formats := make([]int16, len(described.Fields))
	for i, field := range described.Fields {
		switch field.DataTypeOID {
		case pgtype.DateOID, pgtype.TimestampOID, pgtype.TimestamptzOID, pgtype.IntervalOID:
			formats[i] = pgtype.BinaryFormatCode
		}
	}
	return formats, nil
}

var typeByOID = map[uint32]scalar.Type{
	pgtype.BoolOID: scalar.Bool, pgtype.Int2OID: scalar.SmallInt, pgtype.Int4OID: scalar.Int,
	pgtype.Int8OID: scalar.BigInt, pgtype.NumericOID: scalar.Decimal, pgtype.Float4OID: scalar.Real,
	pgtype.Float8OID: scalar.Double, pgtype.DateOID: scalar.Date, pgtype.TimeOID: scalar.Time,
	pgtype.TimestampOID: scalar.Timestamp, pgtype.TimestamptzOID: scalar.TimestampTZ,
	pgtype.IntervalOID: scalar.Interval,
}

// decode keeps as text a value that is past Weir's limits, such as a date a million years from now.
func decode(data []byte, field pgconn.FieldDescription) (scalar.Value, error) {
	if field.Format == pgtype.BinaryFormatCode {
		return decodeBinary(data, typeByOID[field.DataTypeOID])
	}
	text := string(data)
	if field.DataTypeOID == pgtype.BPCharOID {
		text = strings.TrimRight(text, " ")
	}
	if v, err := scalar.Parse(text, typeByOID[field.DataTypeOID]); err == nil {
		return v, nil
	}
	return scalar.TextValue(text), nil
}

// restyled returns an array or a row with its dates in the default style, unless that would lose anything.
func restyled(text string, t scalar.Type, style *scalar.Settings) scalar.Value {
	if v, err := style.Parse(text, t); err == nil && style.Shown(v, t).Text() == text {
		return v
	}
	return scalar.TextValue(text)
}

// decodeBinary reads a date, timestamp or interval. The extremes of their integers stand for infinity.
func decodeBinary(data []byte, t scalar.Type) (scalar.Value, error) {
	// PostgreSQL counts from the year 2000.
	const epochDays, microsPerDay = 10_957, 24 * 60 * 60 * 1_000_000
	short := func(at int) int64 { return int64(int32(binary.BigEndian.Uint32(data[at:]))) }
	if t == scalar.Date {
		if short(0) == math.MaxInt32 || short(0) == math.MinInt32 {
			return scalar.Infinity(t, int(short(0))), nil
		}
		return scalar.DateValue(short(0) + epochDays), nil
	}
	switch micros := int64(binary.BigEndian.Uint64(data)); {
	case micros == math.MaxInt64, micros == math.MinInt64:
		return scalar.Infinity(t, int(short(0))), nil
	case t == scalar.Interval:
		return scalar.IntervalValue(short(12), short(8), micros)
	default:
		return scalar.Convert(scalar.TimestampTZValue(micros+epochDays*microsPerDay), t)
	}
}
