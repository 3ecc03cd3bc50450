//go:build cgo

package duckdb

import (
	"encoding/binary"
	"math/big"
	"time"
	"unsafe"

	bindings "github.com/duckdb/duckdb-go-bindings"
	native "github.com/duckdb/duckdb-go/v2"

	"github.com/weir/weir/scalar"
)

// readChunk copies the rows of a chunk, which holds an array and a mask of NULLs for each column.
func readChunk(chunk bindings.DataChunk, readers []cellReader) ([][]scalar.Value, error) {
	rows := make([][]scalar.Value, bindings.DataChunkGetSize(chunk))
	for i := range rows {
		rows[i] = make([]scalar.Value, len(readers))
	}
	for column, read := range readers {
		vector := bindings.DataChunkGetVector(chunk, bindings.IdxT(column))
		array, present := bindings.VectorGetData(vector), bindings.VectorGetValidity(vector)
		for i, row := range rows {
			if present != nil && *element[uint64](present, i/64)>>(i%64)&1 == 0 {
				continue
			}
			value, err := read(array, i)
			if err != nil {
				return nil, err
			}
			row[column] = value
		}
	}
	return rows, nil
}

// cellReader returns the i-th value of a column's array.
type cellReader func(array unsafe.Pointer, i int) (scalar.Value, error)

func element[T any](array unsafe.Pointer, i int) *T { return &unsafe.Slice((*T)(array), i+1)[i] }

// cells reads an array of T. Each is made into what the driver gives for the named type, so that decode serves both.
func cells[T, Raw any](typeName string, raw func(*T) Raw) cellReader {
	return func(array unsafe.Pointer, i int) (scalar.Value, error) {
		return decode(raw(element[T](array, i)), typeName)
	}
}

func plainCells[T any]() cellReader { return cells("", func(cell *T) T { return *cell }) }

var cellReaders = map[bindings.Type]cellReader{
	bindings.TypeBoolean:   plainCells[bool](),
	bindings.TypeTinyInt:   plainCells[int8](),
	bindings.TypeSmallInt:  plainCells[int16](),
	bindings.TypeInteger:   plainCells[int32](),
	bindings.TypeBigInt:    plainCells[int64](),
	bindings.TypeUTinyInt:  plainCells[uint8](),
	bindings.TypeUSmallInt: plainCells[uint16](),
	bindings.TypeUInteger:  plainCells[uint32](),
	bindings.TypeUBigInt:   plainCells[uint64](),
	bindings.TypeFloat:     plainCells[float32](),
	bindings.TypeDouble:    plainCells[float64](),
	bindings.TypeHugeInt:   cells("HUGEINT", hugeInt),
	bindings.TypeVarchar:   cells("VARCHAR", bindings.StringTData),
	bindings.TypeBlob:      cells("BLOB", func(s *bindings.StringT) []byte { return []byte(bindings.StringTData(s)) }),
	bindings.TypeUUID:      cells("UUID", uuidBytes),
	bindings.TypeDate: cells("DATE", func(days *int32) time.Time {
		return time.Unix(int64(*days)*secondsPerDay, 0).UTC()
	}),
	bindings.TypeTimestampS:  cells("TIMESTAMP_S", func(n *int64) time.Time { return time.Unix(*n, 0).UTC() }),
	bindings.TypeTimestampMS: cells("TIMESTAMP_MS", func(n *int64) time.Time { return time.UnixMilli(*n).UTC() }),
	bindings.TypeTimestamp:   cells("TIMESTAMP", func(n *int64) time.Time { return time.UnixMicro(*n).UTC() }),
	bindings.TypeTimestampNS: cells("TIMESTAMP_NS", func(n *int64) time.Time { return time.Unix(0, *n).UTC() }),
	bindings.TypeTimestampTZ: cells("TIMESTAMPTZ", func(n *int64) time.Time { return time.UnixMicro(*n).UTC() }),
	bindings.TypeInterval: cells("INTERVAL", func(cell *bindings.Interval) native.Interval {
		months, days, micros := bindings.IntervalMembers(cell)
		return native.Interval{Months: months, Days: days, Micros: micros}
	}),
}

// readerOf returns nil for a type that only the driver can read.
func readerOf(t bindings.LogicalType) cellReader {
	id := bindings.GetTypeId(t)
	if bindings.LogicalTypeGetAlias(t) != "" { // as JSON has, which is stored as text
		return nil
	}
	if id != bindings.TypeDecimal {
		return cellReaders[id]
	}
	scale := bindings.DecimalScale(t)
	switch bindings.DecimalInternalType(t) {
	case bindings.TypeSmallInt:
		return decimalCells[int16](scale)
	case bindings.TypeInteger:
		return decimalCells[int32](scale)
	case bindings.TypeBigInt:
		return decimalCells[int64](scale)
	}
	return cells("DECIMAL", func(cell *bindings.HugeInt) native.Decimal {
		return native.Decimal{Scale: scale, Value: hugeInt(cell)}
	})
}

func decimalCells[T int16 | int32 | int64](scale uint8) cellReader {
	return func(array unsafe.Pointer, i int) (scalar.Value, error) {
		return scalar.DecimalValue(int64(*element[T](array, i)), int(scale)), nil
	}
}

func hugeInt(cell *bindings.HugeInt) *big.Int {
	low, high := bindings.HugeIntMembers(cell)
	n := big.NewInt(high)
	return n.Add(n.Lsh(n, 64), new(big.Int).SetUint64(low))
}

// uuidBytes undoes the flip of the first bit, by which DuckDB makes a UUID sort as a signed number.
func uuidBytes(cell *bindings.HugeInt) []byte {
	low, high := bindings.HugeIntMembers(cell)
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(high)^1<<63), low)
}
