//go:build unix

package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// ratio is Weir's pages over those of the query as written. It is infinite where Weir gave no right answer.
func (r *result) ratio() float64 {
	if r.outcome != compared {
		return math.Inf(1)
	}
	return float64(max(r.weir, 1)) / float64(max(r.written, 1))
}

func (r *result) headline() string {
	title := fmt.Sprintf("case %d, %s: ", r.number, r.Kind)
	switch {
	case r.err != nil:
		return title + fmt.Sprintf("%s: %v", r.outcome, r.err)
	case r.outcome == noBaseline:
		return title + string(r.outcome)
	}
	return title + fmt.Sprintf("%d pages for %d, %.2f times", r.weir, r.written, r.ratio())
}

type results []*result

func (all results) where(keep func(*result) bool) results {
	return slices.DeleteFunc(slices.Clone(all), func(r *result) bool { return !keep(r) })
}

// judged leaves out the queries that PostgreSQL does not answer as written.
func (all results) judged() results {
	return all.where(func(r *result) bool { return r.outcome != noBaseline && r.outcome != invalid })
}

// summary has the figures of some queries. One that Weir did not answer rightly counts against it in all but the mean.
type summary struct {
	queries, withinTwice, twentyTimes, halved int
	mean, worst                               float64
}

func (all results) summarize() summary {
	var s summary
	var ratios []float64
	for _, r := range all.judged() {
		ratio := r.ratio()
		s.queries++
		s.worst = max(s.worst, ratio)
		if ratio <= 0.5 {
			s.halved++
		}
		if ratio <= 2 {
			s.withinTwice++
		}
		if ratio >= 20 {
			s.twentyTimes++
		}
		if r.outcome == compared {
			ratios = append(ratios, ratio)
		}
	}
	s.mean = stat.GeometricMean(ratios, nil)
	return s
}

func (s summary) print(w io.Writer, name string) {
	fmt.Fprintf(w, "| %-16s | %7d | %12.1f%% | %16d | %12d | %14.2f | %8.1f |\n",
		name, s.queries, 100*float64(s.withinTwice)/float64(s.queries), s.twentyTimes, s.halved, s.mean, s.worst)
}

func (all results) print(w io.Writer, worst int) {
	slices.SortFunc(all, func(a, b *result) int { return cmp.Or(cmp.Compare(b.ratio(), a.ratio()), a.number-b.number) })
	measured := all.where(func(r *result) bool { return r.outcome == compared })
	for _, r := range append(all.faults(), measured[:min(worst, len(measured))]...) {
		fmt.Fprintf(w, "%s\n    %s;\n", r.headline(), r.SQL)
	}
	fmt.Fprint(w, "\nThe pages read for Weir's SQL, over those for the query as written:\n\n",
		"| Kind             | Queries | At most twice | 20 times or more | Half or less | Geometric mean |    Worst |\n",
		"|---|--:|--:|--:|--:|--:|--:|\n")
	byKind := map[string]results{}
	for _, r := range all.judged() {
		byKind[r.Kind] = append(byKind[r.Kind], r)
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		byKind[kind].summarize().print(w, kind)
	}
	all.summarize().print(w, "all")
	fmt.Fprintln(w)
	for _, o := range []outcome{refused, failed, timedOut, wrong, noBaseline, invalid} {
		all.where(func(r *result) bool { return r.outcome == o }).list(w, string(o))
	}
	measured.where(func(r *result) bool { return r.ratio() > 2 }).list(w, "over twice the pages")
}

// list prints the numbers of the cases as -only takes them.
func (all results) list(w io.Writer, title string) {
	numbers := make([]string, len(all))
	for i, r := range all {
		numbers[i] = strconv.Itoa(r.number)
	}
	fmt.Fprintln(w, strings.TrimSpace(fmt.Sprintf("%-21s %4d  %s", title, len(all), strings.Join(numbers, ","))))
}

func (all results) faults() results { return all.where(func(r *result) bool { return r.err != nil }) }

func (all results) err() error {
	if faults := all.faults(); len(faults) > 0 {
		return fmt.Errorf("%d of %d queries failed", len(faults), len(all))
	}
	return nil
}
