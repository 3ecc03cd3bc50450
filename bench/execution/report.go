//go:build unix

package main

import (
	"cmp"
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"
)

// suiteResult is one workload on one engine. A query that failed or gave other rows is in faults, and not in timings.
// One whose SQL from Weir timed out is in both.
type suiteResult struct {
	workload, engine string
	scale            float64
	timings          []timing
	faults           error
}

func (r *suiteResult) title() string {
	if r.scale == 0 {
		return r.workload + " on " + r.engine
	}
	return fmt.Sprintf("%s on %s, scale factor %g", r.workload, r.engine, r.scale)
}

func (r *suiteResult) geometricMean() float64 {
	speedups := make([]float64, len(r.timings))
	for i, t := range r.timings {
		speedups[i] = t.speedup()
	}
	return stat.GeometricMean(speedups, nil)
}

func bySpeedup(a, b timing) int { return cmp.Compare(a.speedup(), b.speedup()) }

func printSummary(w io.Writer, all []*suiteResult) {
	fmt.Fprint(w, "\n| Workload | Queries | Speed-up, geometric mean |",
		" As written, s | Weir, s | Speed-up in total | Worst query |\n",
		"|---|--:|--:|--:|--:|--:|---|\n")
	for _, r := range all {
		var written, weir time.Duration
		for _, t := range r.timings {
			written, weir = written+t.written, weir+t.weir
		}
		worst := slices.MinFunc(r.timings, bySpeedup)
		fmt.Fprintf(w, "| %s | %d | %.2f | %.2f | %.2f | %.2f | %.3g (%s) |\n",
			r.title(), len(r.timings), r.geometricMean(),
			written.Seconds(), weir.Seconds(), written.Seconds()/weir.Seconds(), worst.speedup(), worst.query)
	}
}

// chart draws a row for each suite, with a dot for each query at its speed-up, on a logarithmic axis.
func chart(all []*suiteResult) string {
	const (
		width, left, right, top, rowHeight = 860, 290, 30, 50, 44
		lowest, highest                    = 0.25, 1024.0
	)
	x := func(speedup float64) float64 {
		return left + (width-left-right)*math.Log(min(max(speedup, lowest), highest)/lowest)/math.Log(highest/lowest)
	}
	bottom := top + rowHeight*len(all)
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d"
 font-family="sans-serif" font-size="13">
<rect width="100%%" height="100%%" fill="white"/>
<text x="10" y="24" font-weight="bold">How many times faster Weir's SQL runs than the query as written: `+
		`a dot a query, a bar at the geometric mean</text>
`, width, bottom+34)
	for tick := lowest; tick <= highest; tick *= 4 {
		colour := "#ddd"
		if tick == 1 {
			colour = "#333"
		}
		fmt.Fprintf(&b, `<path d="M%.0f %d V%d" stroke="%s"/>`+
			`<text x="%.0[1]f" y="%[5]d" text-anchor="middle">%[6]g×</text>`+"\n",
			x(tick), top, bottom, colour, bottom+20, tick)
	}
	for i, r := range all {
		y := top + rowHeight*i + rowHeight/2
		fmt.Fprintf(&b, `<text x="10" y="%d">%s</text>`+"\n", y+4, html.EscapeString(r.title()))
		for k, t := range r.timings {
			fmt.Fprintf(&b, `<circle cx="%.1f" cy="%d" r="3.5" fill="#0072b2" opacity="0.55">`+
				`<title>%s: %.2f×</title></circle>`+"\n",
				x(t.speedup()), y+(k%5-2)*4, html.EscapeString(t.query), t.speedup())
		}
		fmt.Fprintf(&b, `<path d="M%.1f %d v32" stroke="#d55e00" stroke-width="3"/>`+"\n", x(r.geometricMean()), y-16)
	}
	return b.String() + "</svg>\n"
}
