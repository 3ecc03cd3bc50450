package gms

import (
	"context"
	"sync"
	"time"

	"github.com/cockroachdb/apd/v3"
	"github.com/dolthub/go-mysql-server/sql"
	"github.com/dolthub/go-mysql-server/sql/types"

	"github.com/weir/weir/scalar"
)

// Two of the engine's types have one Weir type if it compares their values without loss, and in one order.
// Only within a Weir type is a comparison shown to Weir.

// unsigned holds the engine's unsigned integers, which it compares with signed ones as floats.
var unsigned = scalar.Type{Kind: scalar.KindDecimal, Precision: 20}

// knownType returns the Weir type that has the values of t, if there is one.
func knownType(t sql.Type) (scalar.Type, bool) {
	switch {
	case types.IsSigned(t):
		return scalar.BigInt, true
	case types.IsUnsigned(t):
		return unsigned, true
	case types.IsDecimal(t):
		return scalar.Decimal, true
	case t == types.Float64:
		return scalar.Double, true
	case types.IsTextOnly(t):
		return textIn(t.(sql.StringType).Collation()).weir, true
	case types.IsDateType(t):
		return scalar.Date, true
	case types.IsTime(t):
		return scalar.Timestamp, true
	}
	return scalar.Type{}, false
}

// text is the type of all texts in a collation, on both sides.
type text struct {
	weir   scalar.Type
	engine sql.Type
}

// texts has a text for each sql.CollationID and each scalar.Type. Weir tells collations apart by pointer.
var texts sync.Map

func textIn(id sql.CollationID) text {
	if known, ok := texts.Load(id); ok {
		return known.(text)
	}
	made := text{scalar.Text, types.CreateLongText(id)}
	if id != sql.Collation_utf8mb4_0900_bin {
		made.weir = scalar.Text.Collated(&scalar.Collation{Name: id.Name(), Compare: func(a, b string) int {
			order, _ := made.engine.Compare(context.Background(), a, b) // only a malformed text fails
			return order
		}})
	}
	texts.Store(made.weir, made)
	known, _ := texts.LoadOrStore(id, made)
	return known.(text)
}

// typeMap translates the types of one query. It remembers the engine's type behind each opaque one.
type typeMap map[scalar.Type]sql.Type

func (m typeMap) weir(t sql.Type) scalar.Type {
	if known, ok := knownType(t); ok {
		return known
	}
	return m.opaque(t)
}

// opaque returns a type of which Weir knows nothing.
func (m typeMap) opaque(t sql.Type) scalar.Type {
	for name := t.String(); ; name += "'" {
		opaque := scalar.Opaque(name)
		if earlier, taken := m[opaque]; !taken || earlier.Equals(t) {
			m[opaque] = t
			return opaque
		}
	}
}

// engine returns the widest of the engine's types that t stands for.
func (m typeMap) engine(t scalar.Type) sql.Type {
	switch t.Kind {
	case scalar.KindBool:
		return types.Boolean
	case scalar.KindSmallInt, scalar.KindInt, scalar.KindBigInt:
		return types.Int64
	case scalar.KindDecimal:
		if t == unsigned {
			return types.Uint64
		}
		return types.InternalDecimalType
	case scalar.KindDouble:
		return types.Float64
	case scalar.KindText:
		if known, ok := texts.Load(t.Base()); ok {
			return known.(text).engine
		}
		return types.LongText
	case scalar.KindDate:
		return types.Date
	case scalar.KindTimestamp:
		return types.DatetimeMaxPrecision
	case scalar.KindOpaque:
		return m[t]
	}
	refuse("a plan with the type %s", t)
	return nil
}

// equates reports whether the engine's equality on t is one by which it can also hash and sort.
func (m typeMap) equates(t scalar.Type) bool {
	if t.Kind != scalar.KindOpaque {
		return true
	}
	own := m[t]
	return own == types.Float32 || types.IsBinaryType(own) && !types.IsJSON(own) && !types.IsGeometry(own) ||
		types.IsEnum(own) || types.IsSet(own) || types.IsTimespan(own) || types.IsYear(own) || types.IsBit(own)
}

// weirValue converts a value that the engine holds in a type that t stands for. It fails if Weir has no such value.
func weirValue(ctx *sql.Context, v any, t scalar.Type) (value scalar.Value, ok bool) {
	if v == nil {
		return scalar.Null, true
	}
	switch t.Kind {
	case scalar.KindBigInt:
		n, inRange, err := types.Int64.Convert(ctx, v)
		if err == nil && inRange == sql.InRange {
			return scalar.IntValue(n.(int64)), true
		}
	case scalar.KindDecimal:
		d, err := types.InternalDecimalType.ConvertToDecimal(v)
		if err == nil {
			value, err = scalar.Parse(d.Text('f'), scalar.Decimal)
		}
		return value, err == nil
	case scalar.KindDouble:
		f, _, err := types.Float64.Convert(ctx, v)
		if err == nil {
			return scalar.DoubleValue(f.(float64)), true
		}
	case scalar.KindText:
		s, isText, err := sql.Unwrap[string](ctx, v)
		return scalar.TextValue(s), isText && err == nil
	case scalar.KindDate, scalar.KindTimestamp:
		// MySQL's zero date lies before the year 1.
		at, isTime := v.(time.Time)
		if t.Kind == scalar.KindDate {
			value = scalar.DateOf(at)
		} else {
			value = scalar.TimestampOf(at)
		}
		return value, isTime && at.Year() >= 1 && value.Time().Equal(at)
	}
	return scalar.Null, false
}

// engineValue is the inverse of weirValue.
func engineValue(v scalar.Value, t scalar.Type) any {
	if v.IsNull() {
		return nil
	}
	switch t.Kind {
	case scalar.KindBool:
		return v.Bool()
	case scalar.KindSmallInt, scalar.KindInt, scalar.KindBigInt:
		return v.Int()
	case scalar.KindDecimal:
		d, _, err := apd.NewFromString(v.String())
		if err == nil {
			return d
		}
	case scalar.KindDouble:
		return v.Float()
	case scalar.KindText:
		return v.Text()
	case scalar.KindDate, scalar.KindTimestamp:
		return v.Time()
	}
	refuse("a plan with a constant of type %s", t.Base())
	return nil
}
