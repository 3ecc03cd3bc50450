//go:build cgo

package main

import (
	"html"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// documentFolder has 100 documents with "pear" far into their text, of which one has "quince" too.
func documentFolder(t *testing.T) []string {
	dir, long := t.TempDir(), strings.Repeat("and ", 100)+"pear"
	write(t, dir, "docs.csv", "id,body\n1,\"Quince, pear\"\n"+strings.Repeat("2,"+long+"\n", 99))
	return []string{"--data", dir, "--schema",
		write(t, t.TempDir(), "schema.sql", "CREATE INDEX ON docs USING inverted (body)")}
}

func TestDocumentsAreRankedOnTheReferenceEngine(t *testing.T) {
	const query = "SELECT id, round(score()::numeric, 2) AS s FROM docs " +
		"WHERE body MATCH 'quince pear' ORDER BY score() DESC LIMIT 1"
	source := documentFolder(t)
	assert.Equal(t, "id,s\n1,7.04\n", succeed(t, append(source, "run", "--format", "csv", "-c", query)...))
	assert.Contains(t, fail(t, 1, append(source, "run", "--engine", "duckdb", "-c", query)...),
		"duckdb cannot run MATCH")
	assert.Contains(t, fail(t, 1, append(source, "sql", "--dialect", "trino", "-c", query)...),
		"trino cannot run MATCH")
	assert.Contains(t, fail(t, 1, append(source, "run", "-c", "SELECT id,\n  score() FROM docs")...),
		"line 2, column 3: score-needs-match")
}

func TestAnalyzedTermsChooseThePlan(t *testing.T) {
	source, stats := documentFolder(t), filepath.Join(t.TempDir(), "docs.stats")
	succeed(t, append(source, "analyze", "-o", stats)...)
	for term, want := range map[string]string{"quince": "FullTextScan", "pear": "Filter"} {
		plan := reports(t,
			append(source, "--stats", stats, "-c", "SELECT id FROM docs WHERE body MATCH '"+term+"'")...)[0].Plan
		assert.Equal(t, want, plan.Op, term)
	}
}

func TestEveryPlanFormatShowsThePredicates(t *testing.T) {
	const script = "CREATE TABLE docs (a text, b text); " +
		"SELECT score() FROM docs WHERE a MATCH_PHRASE 'x' AND SEARCH('b:y')"
	for _, format := range []string{"text", "json", "dot", "html"} {
		out := html.UnescapeString(succeed(t, "explain", "--format", format, "-c", script))
		assert.Contains(t, out, "a MATCH_PHRASE 'x'", format)
		assert.Contains(t, out, "SEARCH('b:y')", format)
	}
}
