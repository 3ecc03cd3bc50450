package stats

import (
	"math"
	"slices"

	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

// calendar is an input of whose key the tables that refer to it use one small range, as sales use five years of a
// calendar of two hundred.
type calendar struct {
	// facts are the inputs that refer to it, and used is the share of its rows in their range.
	facts joinorder.Set
	used  float64
}

// addCalendar sees whether an input is a calendar. If so, the days that another join picks from it are taken to be days
// with facts, as those are that a filter picks.
func (g *graph) addCalendar(input int) {
	r := &g.inputs[input]
	for _, c := range r.classes {
		key := c.memberOf(input)
		if key.column == nil || !key.column.isOrdered() || !key.column.isKey() || len(c.members) > maxCached {
			continue
		}
		days := calendar{}
		for i := range c.members {
			if m := &c.members[i]; m.column.values != nil && m.domain < key.domain/2 && m.column.kept > 0.5 {
				if used, _ := key.column.measure(m.column.extent()); used < 0.5 {
					days = calendar{days.facts.With(m.input), max(days.used, used, 1/key.domain)}
				}
			}
		}
		if !days.facts.Empty() {
			r.calendar = new(days)
			if needs, picked := g.narrowest(input, c); picked < 1 && r.Rows() > key.domain/2 {
				g.addFactor(factor{needs: needs, some: days.facts, log: -math.Log(max(picked, days.used))})
			}
			return
		}
	}
}

// narrowest returns the join on an ordered column that keeps the least of an input: what it needs, and what share it
// keeps.
func (g *graph) narrowest(input int, except *class) (needs joinorder.Set, share float64) {
	r := &g.inputs[input]
	ordered := func(id scalar.ColID) bool { return r.has(id) && r.column(id).isOrdered() }
	share = 1
	for _, c := range r.classes {
		own := c.memberOf(input)
		for i := 0; i < len(c.members) && c != except && own.column != nil && own.column.isOrdered(); i++ {
			if m := &c.members[i]; m.input != input && m.column.distinct/own.domain < share {
				needs, share = joinorder.SetOf(input, m.input), m.column.distinct/own.domain
			}
		}
	}
	for _, f := range g.factors {
		isOrderedRef := func(e *scalar.Expr) bool { return ordered(e.Col()) }
		if f.cond != nil && f.cond.Op() == scalar.OpEq && f.needs.Len() == 2 &&
			slices.ContainsFunc(f.cond.Args(), isOrderedRef) {
			if kept := g.Rows(f.needs) / r.Rows(); kept < share {
				needs, share = f.needs, kept
			}
		}
	}
	for i := range g.outer {
		o := &g.outer[i]
		if o.Op.Kind == logical.SemiJoin && len(o.keys) == 1 && ordered(o.keys[0]) && o.matched < share {
			needs, share = o.needs, o.matched
		}
	}
	return needs, share
}
