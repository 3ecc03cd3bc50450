package slt

// Kind is the first word of a record.
type Kind string

// The kinds of record.
const (
	Statement     Kind = "statement"
	Query         Kind = "query"
	HashThreshold Kind = "hash-threshold"
	Halt          Kind = "halt"
	Plan          Kind = "plan"
	Memo          Kind = "memo"
	Stats         Kind = "stats"
	Set           Kind = "set"
	Given         Kind = "given"
)

// Sort says how a query's values are ordered before they are compared.
type Sort string

// The orders.
const (
	NoSort    Sort = "nosort"
	RowSort   Sort = "rowsort"
	ValueSort Sort = "valuesort"
)

// Record is one entry of a file.
type Record struct {
	Kind Kind
	// Line is the line that has the kind, counted from 1, and Args the words after it there.
	Line int
	Args []string
	// Body is the SQL, the columns of a Stats record, or what is Given. It starts on BodyLine, and its comment lines are
	// emptied.
	Body     string
	BodyLine int
	// Expected holds the lines after "----".
	Expected []string

	// Fails says that an error is expected, and Pattern what it must match, if anything.
	Fails   bool
	Pattern string
	// Types has a letter for each column of a Query.
	Types string
	Sort  Sort

	// Skipped says that a skipif or onlyif line excludes the record.
	Skipped bool
	// Fires and Never list the rules that must and must not fire.
	Fires, Never []string

	// The file's lines [answer, end) are "----" and what follows it.
	answer, end int
	rewritten   bool
}

// IsTest reports whether the record can pass or fail, rather than set something up for others.
func (r *Record) IsTest() bool {
	return r.Kind == Statement || r.Kind == Query || r.Kind == Plan || r.Kind == Memo
}

// Rewrite replaces the expected lines, in the record and in what its file's Bytes returns.
func (r *Record) Rewrite(expected []string) { r.Expected, r.rewritten = expected, true }
