//go:build unix

package main

import (
	"fmt"
	"strconv"
	"strings"
)

// shape is a form of query that programs write, at any size.
type shape struct {
	name string
	// usual is a size that is met in practice.
	usual int
	query func(n int) string
}

// schema has the tables that most shapes read.
const schema = `
CREATE TABLE t (id integer PRIMARY KEY, k integer, a integer, b integer, s text, d date, v numeric(12,2));
CREATE TABLE u (id integer PRIMARY KEY, t_id integer, k integer, a integer, s text, v numeric(12,2));
`

// script returns the statements that make the shape's tables, and its query. A shape's text may begin with DDL.
func (s shape) script(n int) (ddl, query string) {
	text := s.query(n)
	end := strings.LastIndexByte(text, ';') + 1
	return schema + text[:end], text[end:]
}

// each joins what f makes of the numbers from 0 to n-1.
func each(n int, separator string, f func(i int) string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = f(i)
	}
	return strings.Join(parts, separator)
}

// fill puts a number into a template, for {i}, and the next one for {j}.
func fill(template string, i int) string {
	return strings.NewReplacer("{i}", strconv.Itoa(i), "{j}", strconv.Itoa(i+1)).Replace(template)
}

// list joins a template, filled with each number from 0 to n-1.
func list(n int, separator, template string) string {
	return each(n, separator, func(i int) string { return fill(template, i) })
}

// nest wraps a text in a template n times. The template has {} where the text goes.
func nest(n int, innermost, template string) string {
	before, after, _ := strings.Cut(template, "{}")
	return each(n, "", func(i int) string { return fill(before, n-1-i) }) + innermost + list(n, "", after)
}

// chain returns the CTEs c0 to cn, and a query over them. Each step reads c{i}, and the query reads c{i} for the last.
func chain(n int, first, step, query string) string {
	return "WITH c0 AS (" + first + ")" + list(n, "", ",\nc{j} AS ("+step+")") + "\n" + fill(query, n)
}

// wide returns the DDL of a table w with the columns c0 to c(n-1).
func wide(n int) string {
	return fmt.Sprintf("CREATE TABLE w (id integer PRIMARY KEY, k integer, %s);", list(n, ", ", "c{i} integer"))
}
