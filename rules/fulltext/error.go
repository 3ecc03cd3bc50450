package fulltext

// Rule is one of the rules on where score() may stand. It is an error, for errors.Is.
type Rule uint8

// The rules. Where a query breaks several, the first of them is named.
const (
	NeedsMatch Rule = iota + 1
	OneTable
	BaseTable
	MinimumOnly
	AfterGrouping
	LateMatch
	Correlated
	NeedsTopN
)

// Error returns the rule's name.
func (r Rule) Error() string {
	return "score-" + [...]string{
		NeedsMatch: "needs-match", OneTable: "one-table", BaseTable: "base-table", MinimumOnly: "minimum-only",
		AfterGrouping: "after-grouping", LateMatch: "late-match", Correlated: "correlated", NeedsTopN: "needs-topn",
	}[r]
}

// Error is a use of score() that a rule refuses.
type Error struct {
	Rule Rule
	// Pos is the scalar.Expr.Pos of the call or predicate at fault: zero in a plan that has no text.
	Pos int
	// Message says what is wrong, and what to write instead.
	Message string
}

func (e *Error) Error() string { return e.Rule.Error() + ": " + e.Message }

// Unwrap returns the rule.
func (e *Error) Unwrap() error { return e.Rule }

const inSubquery = "in a subquery with ORDER BY score() DESC LIMIT n"

// What each refusal says.
const (
	noMatch    = "score() needs a MATCH or SEARCH in the WHERE clause of its own SELECT; add one there"
	unscorable = "score() ranks only by a column of the table and a query that is the same for every row; " +
		"write column MATCH 'words'"
	manyTables = "a SELECT with score() reads one table, with no join, subquery or lateral item; " +
		"score the table " + inSubquery + ", and join that"
	noBaseTable = "score() needs a base table, not a view, CTE or subquery; " +
		"select from the table itself, or compute the score where it is read"
	notMinimum = "WHERE may use score() only as one minimum; " +
		"write AND score() > x or score() >= x, or filter the score of a subquery with a top-N"
	misplaced = "score() has no row to score here; use it in the select list, in ORDER BY, or as a minimum in WHERE"
	grouped   = "score() cannot be used in or after GROUP BY, an aggregate, DISTINCT, HAVING or QUALIFY; " +
		"compute it " + inSubquery + ", and group or filter that"
	lateMatch = "a SELECT with score() cannot have a MATCH or SEARCH in HAVING or QUALIFY; " +
		"move it to WHERE, or to an outer query"
	correlated = "score() cannot be used in a correlated subquery; " +
		"compute it " + inSubquery + " that reads no outer column, and join that"
	noTopN = "a SELECT with score() inside a subquery, view, CTE or set operation needs a top-N on the score; " +
		"add ORDER BY score() DESC LIMIT n"
)
