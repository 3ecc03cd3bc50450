package scalar

import "math/bits"

// Hash is a running hash. It has no seed, so that plans and partitions are the same in every process.
type Hash uint64

// Add mixes in a number.
func (h Hash) Add(n uint64) Hash {
	hi, lo := bits.Mul64(uint64(h)^0x9e3779b97f4a7c15, n^0xd6e8feb86659fd93)
	return Hash(hi^lo) + h
}

// AddString mixes in a text.
func (h Hash) AddString(s string) Hash {
	for ; len(s) >= 8; s = s[8:] {
		h = h.Add(uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
			uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56)
	}
	tail := uint64(len(s))
	for i := range len(s) {
		tail = tail<<8 | uint64(s[i])
	}
	return h.Add(tail)
}

// AddCols mixes in a list of columns.
func (h Hash) AddCols(cols ...ColID) Hash {
	for _, c := range cols {
		h = h.Add(uint64(c))
	}
	return h
}

// AddExprs mixes in a list of expressions, any of which may be nil.
func (h Hash) AddExprs(exprs ...*Expr) Hash {
	for _, e := range exprs {
		if e != nil {
			h = h.Add(uint64(e.hash))
		}
	}
	return h
}
