package appgen

import (
	"strconv"
	"strings"
)

// constant returns a literal of a column, or a list of them if the name ends in a star.
func (w *writer) constant(r role, name string) string {
	name, list := strings.CutSuffix(name, "*")
	c := r.find(name)
	switch {
	case c == nil:
		return w.reject()
	case list:
		return w.list(r, c)
	}
	return w.literal(c, r.row)
}

func (w *writer) list(r role, c *column) string {
	values := make([]string, pick(w.random, 2, 3, 5, 10, 20))
	for i := range values {
		values[i] = w.literal(c, w.IntN(r.Rows))
	}
	return strings.Join(values, ", ")
}

// literal returns a column's value in a row. A reference that is NULL there gives any row of its target.
func (w *writer) literal(c *column, row int) string {
	value := c.value(row)
	switch {
	case value == "" && c.target != nil:
		return strconv.Itoa(w.between(1, c.target.Rows))
	case value == "":
		return w.reject()
	case c.target != nil, c.name == "id", c.name == "amount":
		return value
	}
	return "'" + strings.TrimSuffix(value, "+00") + "'"
}
