package calibrate

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/optimize"

	"github.com/weir/weir/cost"
)

// prices returns the constants that are in units of cost.
func prices(p *cost.Profile) []*float64 {
	return []*float64{&p.ScanRow, &p.ScanColumn, &p.IndexLevel, &p.IndexRow, &p.IndexEntry,
		&p.Expression, &p.Branch, &p.HashBuild, &p.HashProbe, &p.GroupProbe,
		&p.GroupKey, &p.Compare, &p.LoopPair, &p.Emit, &p.CopyColumn, &p.StoreRow, &p.LoadRow, &p.ExchangeStart, &p.ExchangeRow}
}

// model is a profile, with the time that a unit of cost takes and the time that any query takes, in nanoseconds.
type model struct {
	profile        *cost.Profile
	unit, overhead float64
}

// modelAt returns the default model with each constant multiplied by the exponential of an element of x, which keeps it positive.
func modelAt(x []float64) model {
	m := model{cost.Default(), 10, 1e6}
	// The default has none of these two, and no factor would change that.
	m.profile.GroupKey = m.profile.GroupProbe / 2
	m.profile.Branch = m.profile.Expression
	for i, constant := range m.constants() {
		if x != nil {
			*constant *= math.Exp(x[i])
		}
	}
	return m
}

func (m *model) constants() []*float64 {
	return append([]*float64{&m.unit, &m.overhead, &m.profile.CacheMiss}, prices(m.profile)...)
}

func (m *model) time(p *Probe) float64 {
	total := 0.0
	for _, s := range p.steps {
		total += m.profile.Cost(s.op, s.size)
	}
	return m.overhead + m.unit*total
}

// pull is how hard a constant is drawn to its default. It settles those that the probes do not tell apart, or do not use.
const pull = 0.02

// fit minimizes the squares of the logarithms of fitted over measured time: a plan is chosen by ratios.
func fit(probes []Probe) (*cost.Profile, error) {
	loss := func(x []float64) (sum float64) {
		m := modelAt(x)
		for i := range probes {
			sum += math.Pow(math.Log(m.time(&probes[i])/float64(probes[i].Measured)), 2)
		}
		for _, shift := range x[2:] {
			sum += pull * shift * shift
		}
		return sum
	}
	start := modelAt(nil)
	problem := optimize.Problem{Func: loss, Grad: func(grad, x []float64) { fd.Gradient(grad, loss, x, &fd.Settings{Formula: fd.Central}) }}
	result, err := optimize.Minimize(problem, make([]float64, len(start.constants())), &optimize.Settings{GradientThreshold: 1e-4}, &optimize.BFGS{})
	if err != nil {
		return nil, fmt.Errorf("fitting the profile: %w", err)
	}
	m := modelAt(result.X)
	for i := range probes {
		probes[i].Fitted = time.Duration(m.time(&probes[i]))
	}
	unit := m.profile.ScanRow
	for _, price := range prices(m.profile) {
		*price = rounded(*price / unit)
	}
	m.profile.CacheMiss = rounded(m.profile.CacheMiss)
	return m.profile, nil
}

// rounded keeps the digits that a stopwatch can vouch for.
func rounded(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 2, 64), 64)
	return x
}
