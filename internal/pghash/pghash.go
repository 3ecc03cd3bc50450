// Package pghash has the function by which PostgreSQL divides a table into hash partitions.
package pghash

import (
	"encoding/binary"
	"math"
	"math/bits"
	"time"

	"github.com/weir/weir/scalar"
)

// Key puts a key in the hash partition that PostgreSQL does on a little-endian machine.
type Key struct{}

// Knows reports whether Key hashes a type.
func Knows(t scalar.Type) bool {
	switch t.Kind {
	case scalar.KindText:
		return t.EqualMeansSame()
	case scalar.KindDate, scalar.KindTimestamp, scalar.KindTimestampTZ:
		return true
	}
	return t.IsInteger()
}

// Sum implements catalog.KeyHash. A NULL adds nothing.
func (Key) Sum(key []scalar.Value) (sum uint64) {
	for _, v := range key {
		if !v.IsNull() {
			sum ^= lookup3(hashedBytes(v)) + 0x49a0f4dd15e5a8e3 + sum<<54 + sum>>7
		}
	}
	return sum
}

// hashedBytes returns what the server hashes of a value. A number is folded to 32 bits, so that all widths agree.
func hashedBytes(v scalar.Value) []byte {
	if v.Kind() == scalar.KindText {
		return []byte(v.Text())
	}
	n := storedNumber(v)
	high := uint32(n >> 32)
	if n < 0 {
		high = ^high
	}
	return binary.LittleEndian.AppendUint32(nil, uint32(n)^high)
}

// storedNumber counts a date in days and a timestamp in microseconds, from the year 2000.
func storedNumber(v scalar.Value) int64 {
	const secondsPerDay = 24 * 60 * 60
	epoch, endless := time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC), int64(math.MaxInt64)
	switch v.Kind() {
	case scalar.KindDate:
		endless = math.MaxInt32
	case scalar.KindTimestamp, scalar.KindTimestampTZ:
	default:
		return v.Int()
	}
	switch {
	case !v.IsFinite() && v.Float() > 0:
		return endless
	case !v.IsFinite():
		return -endless - 1
	case v.Kind() == scalar.KindDate:
		return (v.Time().Unix() - epoch.Unix()) / secondsPerDay
	}
	return v.Time().UnixMicro() - epoch.UnixMicro()
}

// lookup3 is Bob Jenkins's hash of that name, with the start, the seed and the last word that the server uses.
func lookup3(data []byte) uint64 {
	const seed, block = 0x7a5b22367996dcfd, 12
	start := 0x9e3779b9 + uint32(len(data)) + 3923095
	state := [3]uint32{start + seed>>32, start + seed&math.MaxUint32, start}
	absorb := func(words []byte) {
		for i := range state {
			state[i] += binary.LittleEndian.Uint32(words[4*i:])
		}
	}
	stir := func() {
		for i, turn := range [...]int{4, 6, 8, 16, 19, 4} {
			own, next, last := &state[i%3], &state[(i+1)%3], &state[(i+2)%3]
			*own = (*own - *last) ^ bits.RotateLeft32(*last, turn)
			*last += *next
		}
	}
	stir()
	for ; len(data) >= block; data = data[block:] {
		absorb(data)
		stir()
	}
	// The lowest byte of the third word stays empty.
	var tail [block]byte
	copy(tail[9:], data[copy(tail[:8], data):])
	absorb(tail[:])
	for i, turn := range [...]int{14, 11, 25, 16, 4, 14, 24} {
		own, last := &state[(i+2)%3], state[(i+1)%3]
		*own = (*own ^ last) - bits.RotateLeft32(last, turn)
	}
	return uint64(state[1])<<32 | uint64(state[2])
}
