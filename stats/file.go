package stats

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"

	"github.com/weir/weir/internal/atomicfile"
)

const (
	fileMagic   = "WEIRSTAT"
	fileVersion = 1
	headerSize  = len(fileMagic) + 8
	// maxFileSize is the size past which a file is refused. One takes under 50 times its size in memory.
	maxFileSize = 256 << 20
)

// ErrDamaged reports a statistics file that has been cut short or changed.
var ErrDamaged = errors.New("the statistics file is damaged")

// Save writes the set to a file that only its owner can read, since it holds sampled values.
// An old file is replaced at once, or not at all.
func (s *Set) Save(path string) error {
	data, err := s.MarshalBinary()
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data, 0o600)
}

// Load reads a file that Save has written.
func Load(path string) (*Set, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var data bytes.Buffer
	// The header comes first, so that a large file of another kind is not read to its end.
	_, err = data.ReadFrom(io.LimitReader(file, int64(headerSize)))
	if err == nil && checkHeader(data.Bytes()) == nil {
		_, err = data.ReadFrom(io.LimitReader(file, maxFileSize))
	}
	if err != nil {
		return nil, err
	}
	s := &Set{}
	if err := s.UnmarshalBinary(data.Bytes()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// MarshalBinary returns the contents of a statistics file.
func (s *Set) MarshalBinary() ([]byte, error) {
	w := writer{data: make([]byte, headerSize, 1<<16)}
	w.set(s)
	if len(w.data) > maxFileSize {
		return nil, fmt.Errorf("the statistics take more than the %d MB that a file may have", maxFileSize>>20)
	}
	copy(w.data, fileMagic)
	binary.LittleEndian.PutUint32(w.data[len(fileMagic):], fileVersion)
	binary.LittleEndian.PutUint32(w.data[len(fileMagic)+4:], crc32.ChecksumIEEE(w.data[headerSize:]))
	return w.data, nil
}

// UnmarshalBinary replaces the set with the contents of a statistics file.
func (s *Set) UnmarshalBinary(data []byte) error {
	if err := checkHeader(data); err != nil {
		return err
	}
	if len(data) > maxFileSize {
		return fmt.Errorf("a statistics file may have at most %d MB", maxFileSize>>20)
	}
	if binary.LittleEndian.Uint32(data[len(fileMagic)+4:]) != crc32.ChecksumIEEE(data[headerSize:]) {
		return fmt.Errorf("%w: its checksum is wrong", ErrDamaged)
	}
	r := reader{data: data[headerSize:]}
	set := r.set()
	r.check(len(r.data) == 0, "its end")
	if r.err != nil {
		return r.err
	}
	*s = set
	return nil
}

func checkHeader(data []byte) error {
	if len(data) < headerSize || string(data[:len(fileMagic)]) != fileMagic {
		return errors.New("not a statistics file")
	}
	if version := binary.LittleEndian.Uint32(data[len(fileMagic):]); version != fileVersion {
		return fmt.Errorf("the statistics file has format version %d, and this build reads version %d",
			version, fileVersion)
	}
	return nil
}
