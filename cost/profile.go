package cost

import "math"

// Profile holds the constants of the cost model. A unit is about the work of scanning one narrow row.
type Profile struct {
	// ScanRow and ScanColumn price a row of a table scan, and each of its columns.
	ScanRow, ScanColumn float64
	// IndexLevel prices each halving in the search of an index, and IndexRow each row fetched through one.
	IndexLevel, IndexRow float64
	// IndexEntry prices a row that an index gives by itself, since it has all the columns. Zero is IndexRow.
	IndexEntry float64
	// Expression prices one condition, computed column or aggregate call on one row.
	Expression float64
	// Branch prices, on one row, setting it aside for an arm of an OR or for an aggregate's FILTER. That is dear in an
	// engine that works on vectors.
	Branch float64
	// HashBuild and HashProbe price a row that enters or probes a hash table.
	HashBuild, HashProbe float64
	// GroupProbe prices a row that finds its group. It may be dearer than a join's probe, which most rows fail quickly.
	GroupProbe float64
	// GroupKey prices each key after the first, on each such row.
	GroupKey float64
	// CacheRows is the largest hash table that stays in cache. Each doubling past it makes an access dearer by
	// CacheMiss.
	CacheRows, CacheMiss float64
	// Compare prices one comparison of rows in a sort, heap or merge.
	Compare float64
	// LoopPair prices a pair of rows in a nested loop.
	LoopPair float64
	// Emit prices a row that a join or aggregate yields.
	Emit float64
	// CopyColumn prices each column of a row that is stored or sent.
	CopyColumn float64
	// StoreRow and LoadRow price writing a row of a CTE, and each reading of it.
	StoreRow, LoadRow float64
	// ExchangeStart prices setting up an exchange, and ExchangeRow each row that it, or a table's source, delivers.
	ExchangeStart, ExchangeRow float64
	// ExchangeBuffer is how many rows each worker sends ahead of those that are read.
	ExchangeBuffer float64
	// FilterStart prices setting up a run-time filter, and FilterRow each row that enters a join's or is tested by it.
	FilterStart, FilterRow float64
	// PartitionStart prices running an operator once more, for one partition of a table.
	PartitionStart float64
	// Risk is the share of the rows that an operator discards which it is expected to meet before its row goal is
	// reached, on top of an even spread. Matches cluster, and often at the far end.
	Risk float64
}

// Default returns the profile of a general in-memory engine with B-tree indexes.
func Default() *Profile {
	return &Profile{
		ScanRow: 1, ScanColumn: 0.05,
		IndexLevel: 0.5, IndexRow: 3, IndexEntry: 1.5,
		Expression: 0.2,
		HashBuild:  3, HashProbe: 1, GroupProbe: 1,
		CacheRows: 1 << 15, CacheMiss: 0.2,
		Compare:    0.4,
		LoopPair:   0.5,
		Emit:       1,
		CopyColumn: 0.1,
		StoreRow:   1, LoadRow: 0.5,
		ExchangeStart: 50, ExchangeRow: 2, ExchangeBuffer: 1024,
		FilterStart: 5000, FilterRow: 0.4, PartitionStart: 100,
		Risk: 0.1,
	}
}

// Constants implements Model.
func (p *Profile) Constants() *Profile { return p }

// hashJoin prices a hash join that yields rows.
func (p *Profile) hashJoin(probeRows float64, build Flow, rows float64) float64 {
	return p.hashing(build, probeRows*p.HashProbe) + rows*p.Emit
}

// JoinFilter prices a run-time filter that is made of a join's stored rows, and tests the probing ones.
func (p *Profile) JoinFilter(probeRows, buildRows float64) float64 {
	return p.FilterStart + (probeRows+buildRows)*p.FilterRow
}

// hashTable prices a hash table of groups, and finding each row's group in it.
func (p *Profile) hashTable(groups Flow, rows float64) float64 {
	return p.hashing(groups, rows*p.GroupProbe)
}

func (p *Profile) hashing(table Flow, probing float64) float64 {
	price := table.Rows*(p.HashBuild+table.Width*p.CopyColumn) + probing
	if table.Rows > p.CacheRows {
		price *= 1 + p.CacheMiss*log2(table.Rows/p.CacheRows)
	}
	return price
}

// nestedLoopJoin prices a nested-loop join that yields rows. It is charged for at least two inner rows, since an
// estimate of one is the likeliest to be too low.
func (p *Profile) nestedLoopJoin(outerRows float64, inner Flow, rows float64) float64 {
	return max(outerRows, 1)*(inner.Rows+2)*p.LoopPair + inner.Rows*(p.StoreRow+inner.Width*p.CopyColumn) + rows*p.Emit
}

// IndexLookups prices searching an index of a table several times, and fetching some rows each time.
func (p *Profile) IndexLookups(lookups, tableRows, fetchedEach float64) float64 {
	return lookups * (log2(tableRows+1)*p.IndexLevel + fetchedEach*p.IndexRow)
}

// Sort prices sorting rows in runs of the given length.
func (p *Profile) Sort(rows Flow, run float64) float64 {
	return rows.Rows * (p.Compare*(1+log2(run+1)) + rows.Width*p.CopyColumn)
}

// TopN prices keeping the best rows in a heap. In random order, about kept × (1 + ln(rows / kept)) enter it.
func (p *Profile) TopN(rows Flow, kept float64) float64 {
	kept = min(max(kept, 1), max(rows.Rows, 1))
	entered := min(rows.Rows, kept*(1+math.Ln2*log2(rows.Rows/kept)))
	return (rows.Rows-entered)*p.Compare + p.Sort(Flow{entered, rows.Width}, kept)
}

// log2 is piecewise linear between powers of two, and zero below 1. It is several times faster than math.Log2, and the
// same on every platform.
func log2(x float64) float64 {
	if x <= 1 {
		return 0
	}
	return float64(math.Float64bits(x)-math.Float64bits(1)) / (1 << 52)
}
