package querygen

import (
	"regexp"
	"strings"
)

// Text is one query for several engines.
type Text struct {
	SQL string
	// Postgres has no parameters, no QUALIFY and no full join without an equality.
	Postgres string
	// DuckDB has no parameters, no WITH TIES and no count that DuckDB refuses. It is empty if the query has a form that
	// means something else there.
	DuckDB string
}

// A text under construction has marks, which no query contains: ⟦ours¦DuckDB's¦PostgreSQL's⟧, and «a limit that leaves
// rows open».
var (
	openLimit = regexp.MustCompile("«[^»]*»")
	unmark    = strings.NewReplacer("«", "", "»", "")
)

func spelt(ours, duckDB, postgres string) string {
	return "⟦" + ours + "¦" + duckDB + "¦" + postgres + "⟧"
}

func textOf(marked string) Text {
	marked = unmark.Replace(marked)
	return Text{SQL: spelling(marked, 0), DuckDB: spelling(marked, 1), Postgres: spelling(marked, 2)}
}

// spelling keeps the nth of each choice of spellings, the innermost first.
func spelling(marked string, n int) string {
	for {
		head, after, found := strings.Cut(marked, "⟧")
		if !found {
			return marked
		}
		start := strings.LastIndex(head, "⟦")
		marked = head[:start] + strings.Split(head[start+len("⟦"):], "¦")[n] + after
	}
}
