// Package steer makes the search obey a query's hints.
//
// A hint's names become a set of reads. Estimates are corrected by a wrapper of the estimator, so that the join
// enumerator and the memo see the same ones. Orders and methods are enforced where physical operators are offered, so
// that no rule can get around them; the join enumerator is told too, so that it enters a tree that complies.
package steer

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/weir/weir/hint"
	"github.com/weir/weir/joinorder"
	"github.com/weir/weir/logical"
)

// Guide holds the hints of one optimization. The zero value has none.
type Guide struct {
	names
	// clusters are the sets of reads that must be joined together.
	clusters []cluster
	methods  []method
	scans    map[joinorder.Set]hint.Scan
	ctes     map[string]hint.CTE
	rows     map[subject]hint.Rows
	// joined lists the sets with a hint on their join's rows, largest first.
	joined []joinorder.Set
	// filtered has the node of each single read with a hint on its rows, under its filter if it has one.
	filtered map[joinorder.Set]*logical.Node
	// groups caches the reads of the memo's groups, by ID.
	groups map[int]joinorder.Set
}

type cluster struct {
	reads joinorder.Set
	// left, unless empty, is one side of the top join. It is the outer one if directed.
	left     joinorder.Set
	directed bool
}

type method struct {
	hint.Join
	reads joinorder.Set
}

// A subject is what a hint on rows is about.
type subject struct {
	of    hint.Subject
	reads joinorder.Set
	cte   string
}

// Forces reports whether the hints constrain joins or scans.
func (g *Guide) Forces() bool { return len(g.clusters)+len(g.methods)+len(g.scans) > 0 }

// Resolve ties the hints to a query, given as it was bound and as it is normalized. Any error is a *hint.Error.
func (g *Guide) Resolve(bound, normalized *logical.Query) error {
	g.survey(bound.Root, normalized.Root)
	g.scans, g.ctes, g.rows = map[joinorder.Set]hint.Scan{}, map[string]hint.CTE{}, map[subject]hint.Rows{}
	g.filtered, g.groups = map[joinorder.Set]*logical.Node{}, map[int]joinorder.Set{}
	for _, h := range bound.Hints {
		if err := g.add(h); err != nil {
			return &hint.Error{Hint: h, Reason: err.Error()}
		}
	}
	slices.SortStableFunc(g.joined, func(a, b joinorder.Set) int { return b.Len() - a.Len() })
	return nil
}

func (g *Guide) add(h hint.Hint) error {
	switch h := h.(type) {
	case hint.Rows:
		return g.addRows(h)
	case hint.Leading:
		return g.addLeading(h)
	case hint.Pair:
		_, err := g.addSide(h)
		return err
	case hint.Join:
		if h.Method > hint.IndexJoin {
			return errors.New("there is no such method")
		}
		reads, err := g.join(h.Tables)
		g.methods = append(g.methods, method{h, reads})
		if err != nil || h.Forbid {
			return err
		}
		return g.addCluster(cluster{reads: reads})
	case hint.Scan:
		reads, err := g.table(h.Table)
		if err != nil {
			return err
		}
		return putOnce(g.scans, reads, h)
	case hint.CTE:
		return g.addCTE(h)
	}
	return fmt.Errorf("a %T is no hint: give it by value", h)
}

func putOnce[K comparable, H hint.Hint](hints map[K]H, key K, h H) error {
	if old, ok := hints[key]; ok && old.String() != h.String() {
		return fmt.Errorf("it contradicts %s", old)
	}
	hints[key] = h
	return nil
}

func (g *Guide) addLeading(tables hint.Leading) error {
	if _, err := g.join(tables); err != nil {
		return err
	}
	left, _ := g.reads(tables[0])
	for _, table := range tables[1:] {
		next, _ := g.reads(table)
		if err := g.addCluster(cluster{reads: left.Union(next), left: left}); err != nil {
			return err
		}
		left = left.Union(next)
	}
	return nil
}

func (g *Guide) addSide(side hint.Side) (reads joinorder.Set, err error) {
	switch side := side.(type) {
	case hint.Table:
		return g.reads(string(side))
	case hint.Pair:
		outer, err := g.addSide(side.Outer)
		if err != nil {
			return reads, err
		}
		inner, err := g.addSide(side.Inner)
		if err != nil {
			return reads, err
		}
		if outer.Intersects(inner) {
			return reads, fmt.Errorf("it names %s twice", g.list(outer.Intersect(inner)))
		}
		return outer.Union(inner), g.addCluster(cluster{outer.Union(inner), outer, true})
	}
	return reads, fmt.Errorf("a side is %T, and must be a Table or a Pair", side)
}

func (g *Guide) addCluster(c cluster) error {
	if err := g.joinable(c.reads); err != nil {
		return err
	}
	for _, old := range g.clusters {
		if crosses(old.reads, c.reads) {
			return fmt.Errorf("it joins %s, but an earlier hint joins %s", g.list(c.reads), g.list(old.reads))
		}
	}
	g.clusters = append(g.clusters, c)
	return nil
}

// crosses reports whether two sets cannot both be subtrees.
func crosses(a, b joinorder.Set) bool { return a.Intersects(b) && !a.SubsetOf(b) && !b.SubsetOf(a) }

func (g *Guide) addRows(h hint.Rows) (err error) {
	if h.Value < 0 || math.IsNaN(h.Value) || math.IsInf(h.Value, 0) {
		return fmt.Errorf("%v is not a finite number of at least zero", h.Value)
	}
	if h.Of > hint.Defined || h.Change > hint.Minus {
		return errors.New("there is no such subject or change")
	}
	about := subject{of: h.Of}
	switch {
	case h.Of == hint.Defined:
		about.cte, err = g.sharedCTE(h.Tables)
	case h.Of == hint.Grouped:
		about.reads, err = g.aggregate(h.Tables)
	case len(h.Tables) == 1:
		about.reads, err = g.single(h.Tables[0])
		g.filtered[about.reads] = g.leaves[about.reads]
	default:
		about.reads, err = g.join(h.Tables)
		if _, repeated := g.rows[about]; !repeated {
			g.joined = append(g.joined, about.reads)
		}
	}
	if err != nil {
		return err
	}
	return putOnce(g.rows, about, h)
}

func (g *Guide) addCTE(h hint.CTE) error {
	supplies := []hint.Supply{hint.Shared, hint.Full, hint.Limit, hint.TopN, hint.Filter, hint.Inline}
	if !slices.Contains(supplies, h.Supply) {
		return fmt.Errorf("%q is none of shared, full, limit, top-n, filter and inline", h.Supply)
	}
	if err := g.cte(h.Name); err != nil {
		return err
	}
	if h.Supply != hint.Inline && !g.shared[h.Name] {
		return fmt.Errorf("nothing reads %s once the query is simplified", h.Name)
	}
	return putOnce(g.ctes, h.Name, h)
}
