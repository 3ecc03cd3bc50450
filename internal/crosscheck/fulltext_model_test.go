package crosscheck

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// This file generates full-text queries with their answers, by string search and the formula, sharing no code
// with Weir.

// document has texts in lower case, with a space on each side of every word. An empty text is NULL.
type document struct {
	id, shelf int
	texts     [2]string
}

var textColumns = [2]string{"title", "body"}

func pickOne[E any](r *rand.Rand, options ...E) E { return options[r.IntN(len(options))] }

func someWords(r *rand.Rand, n int) []string {
	words := make([]string, n)
	for i := range words {
		words[i] = pickOne(r, "ab", "ab", "abc", "b", "b", "école", "мир", "7")
	}
	return words
}

// sought is a term as a substring of a text: " a b ", or " a b" for a prefix.
type sought struct {
	column int
	text   string
}

func (s sought) count(d document) (n float64) {
	for i := range len(d.texts[s.column]) {
		if strings.HasPrefix(d.texts[s.column][i:], s.text) {
			n++
		}
	}
	return n
}

func (s sought) score(d document, all []document) (score float64) {
	tf, length := s.count(d), func(d document) float64 { return float64(len(strings.Fields(d.texts[s.column]))) }
	if tf == 0 {
		return 0
	}
	var filled, total, idf float64
	for _, other := range all {
		filled, total = filled+float64(min(len(other.texts[s.column]), 1)), total+length(other)
	}
	words := strings.Fields(s.text)
	for i, word := range words {
		one, n := sought{s.column, " " + word + " "}, 0.0
		if i == len(words)-1 && !strings.HasSuffix(s.text, " ") {
			one.text = " " + word
		}
		for _, other := range all {
			n += min(one.count(other), 1)
		}
		idf += math.Log(1 + (filled-n+0.5)/(n+0.5))
	}
	return idf * tf * 2.2 / (tf + 1.2*(0.25+0.75*length(d)*filled/total))
}

// condition has a truth of 1, 0 for NULL, or -1. Its search is the same in the syntax of SEARCH, unless empty.
type condition struct {
	sql, search     string
	truth           func(document) int
	terms, unwanted []sought
}

func randomMatch(r *rand.Rand) condition {
	column, words := r.IntN(2), someWords(r, 1+r.IntN(2))
	query, keyword := strings.Join(words, " "), pickOne(r, "ANY", "ANY", "ALL", "PHRASE", "PHRASE_PREFIX", "REGEXP")
	var c condition
	holds := func(d document) bool {
		found := slices.DeleteFunc(slices.Clone(c.terms), func(s sought) bool { return s.count(d) == 0 })
		return len(found) == len(c.terms) || keyword == "ANY" && len(found) > 0
	}
	switch keyword {
	case "PHRASE":
		c.search, c.terms = `"`+query+`"`, []sought{{column, " " + query + " "}}
	case "PHRASE_PREFIX":
		c.search, c.terms = strings.Join(words, "-")+"*", []sought{{column, " " + query}}
	case "REGEXP":
		query = words[0] + "$"
		holds = func(d document) bool { return regexp.MustCompile(words[0] + " ").MatchString(d.texts[column]) }
	default:
		c.search = keyword + "(" + query + ")"
		for _, word := range words {
			c.terms = append(c.terms, sought{column, " " + word + " "})
		}
	}
	c.sql = fmt.Sprintf("%s MATCH_%s '%s'", textColumns[column], keyword, query)
	if c.search != "" {
		c.search = textColumns[column] + ":" + c.search
	}
	c.truth = func(d document) int {
		if holds(d) {
			return 1
		}
		return -min(len(d.texts[column]), 1)
	}
	return c
}

func randomCondition(r *rand.Rand, depth int) (c condition) {
	switch op := pickOne(r, "", "", "AND", "OR", "OR", "NOT"); {
	case op == "" || depth == 0:
		c = randomMatch(r)
	case op == "NOT":
		a := randomCondition(r, depth-1)
		c = condition{"NOT (" + a.sql + ")", "", func(d document) int { return -a.truth(d) }, a.unwanted, a.terms}
		if a.search != "" {
			c.search = "NOT " + a.search
		}
	default:
		c = connected(op, randomCondition(r, depth-1), randomCondition(r, depth-1))
	}
	if c.search != "" && r.IntN(3) == 0 {
		c.sql = "SEARCH('" + c.search + "')"
	}
	return c
}

func connected(op string, a, b condition) condition {
	c := condition{
		sql:   "(" + a.sql + " " + op + " " + b.sql + ")",
		terms: slices.Concat(a.terms, b.terms), unwanted: slices.Concat(a.unwanted, b.unwanted),
		truth: func(d document) int { return min(a.truth(d), b.truth(d)) },
	}
	if op == "OR" {
		c.truth = func(d document) int { return max(a.truth(d), b.truth(d)) }
	}
	if a.search != "" && b.search != "" {
		c.search = "(" + a.search + " " + op + " " + b.search + ")"
	}
	return c
}

// library is a table of documents. Its row filter, if it has one, hides the first shelf.
type library struct {
	script    string
	documents []document
	filtered  bool
}

func randomLibrary(r *rand.Rand) library {
	l := library{filtered: r.IntN(4) == 0}
	options := pickOne(r, "distributed_by = 'id'", "distributed_by = 'shelf'", "fillfactor = 90")
	if l.filtered {
		options += ", row_filter = 'shelf > 0'"
	}
	l.script = "CREATE TABLE docs (id int PRIMARY KEY, shelf int, title text, body text) WITH (" + options + ");\n" +
		"CREATE INDEX ON docs USING inverted (" + pickOne(r, "body", "title, body", "body, title") + ");\n"
	for id := range r.IntN(16) {
		d, values := document{id: id, shelf: r.IntN(3)}, [2]string{"NULL", "NULL"}
		for i := range d.texts {
			if words := someWords(r, r.IntN(3+5*i)); r.IntN(6) > 0 {
				d.texts[i] = " " + strings.Join(append(words, ""), " ")
				spell := pickOne(r, strings.ToLower, strings.ToUpper)
				values[i] = "'" + spell(strings.Join(words, pickOne(r, " ", ", ", "—"))) + "'"
			}
		}
		l.documents = append(l.documents, d)
		l.script += fmt.Sprintf("INSERT INTO docs VALUES (%d, %d, %s, %s);\n", id, d.shelf, values[0], values[1])
	}
	return l
}

type hit struct {
	document
	score float64
}

// randomQuery returns a query of ids and scores, with its rows in order.
func (l library) randomQuery(r *rand.Rand) (string, []hit) {
	where := randomCondition(r, 2)
	if r.IntN(3) == 0 {
		other := condition{sql: "shelf <> 1", truth: func(d document) int { return [...]int{1, -1, 1}[d.shelf] }}
		where = connected(pickOne(r, "AND", "AND", "OR"), where, other)
	}
	hits := l.matching(where)
	if minimum := r.Float64(); r.IntN(3) == 0 {
		where.sql += fmt.Sprintf(pickOne(r, " AND score() > %v", " AND %v <= score()::float"), minimum)
		hits = slices.DeleteFunc(hits, func(h hit) bool { return h.score < minimum })
	}
	sql := "SELECT id, score() AS s FROM docs WHERE " + where.sql
	if r.IntN(5) == 0 {
		return sql + " ORDER BY id", hits
	}
	sql, hits = randomTopN(r, sql, hits)
	slices.SortFunc(hits, func(a, b hit) int { return a.id - b.id })
	return randomReader(r, sql, hits)
}

func (l library) matching(where condition) (hits []hit) {
	for _, d := range l.documents {
		if where.truth(d) < 1 || l.filtered && d.shelf == 0 {
			continue
		}
		score := 0.0
		for i, term := range where.terms {
			if slices.Index(where.terms, term) == i {
				score += term.score(d, l.documents)
			}
		}
		hits = append(hits, hit{d, float64(float32(score))})
	}
	return hits
}

func randomTopN(r *rand.Rand, sql string, hits []hit) (string, []hit) {
	direction, count, offset := pickOne(r, "DESC", "DESC", "ASC"), pickOne(r, 0, 1, 2, 3, 3, 20), pickOne(r, 0, 0, 1, 3)
	slices.SortStableFunc(hits, func(a, b hit) int {
		if direction == "DESC" {
			a, b = b, a
		}
		return cmp.Compare(a.score, b.score)
	})
	sql += " ORDER BY " + pickOne(r, "score()", "s", "2") + " " + direction
	if r.IntN(4) > 0 {
		hits = hits[min(offset, len(hits)):]
		return fmt.Sprintf("%s, id LIMIT %d OFFSET %d", sql, count, offset), hits[:min(count, len(hits))]
	}
	end := min(count, len(hits))
	for end > 0 && end < len(hits) && hits[end].score == hits[end-1].score {
		end++
	}
	return fmt.Sprintf("%s FETCH FIRST %d ROWS WITH TIES", sql, count), hits[:end]
}

// randomReader puts a top-N inside a query that orders it by id.
func randomReader(r *rand.Rand, sql string, hits []hit) (string, []hit) {
	switch r.IntN(4) {
	case 0:
		outer := randomCondition(r, 1)
		return "SELECT id, s FROM (" + sql + ") best JOIN docs USING (id) WHERE " + outer.sql + " ORDER BY id",
			slices.DeleteFunc(hits, func(h hit) bool { return outer.truth(h.document) < 1 })
	case 1:
		return "WITH best AS " + pickOne(r, "", "MATERIALIZED", "NOT MATERIALIZED") + " (" + sql +
			") SELECT a.id, b.s FROM best a JOIN best b ON a.id = b.id AND a.s = b.s ORDER BY 1", hits
	case 2:
		return "SELECT * FROM (" + sql + ") best WHERE s < 1 ORDER BY id",
			slices.DeleteFunc(hits, func(h hit) bool { return h.score >= 1 })
	}
	return "SELECT * FROM (" + sql + ") best ORDER BY id", hits
}
