package crosscheck

// Counts tell how much was checked.
type Counts struct {
	// Queries were checked, Empty of them with no rows. Skipped ones were too large for the oracle.
	Queries, Empty, Skipped int
	// Refused counts the queries that the peer could not run. Where PostgreSQL is the oracle, they are not checked.
	Refused int
	// Plans were run. Declined ones were too large, or have a form that their dialect refuses by name.
	Plans, Declined int
	// Settled has DuckDB's own faults, on plans that PostgreSQL found right.
	Settled []string
	Fired   map[string]int
}

// Add adds the counts of another checker.
func (c *Counts) Add(more Counts) {
	c.Queries += more.Queries
	c.Empty += more.Empty
	c.Skipped += more.Skipped
	c.Refused += more.Refused
	c.Plans += more.Plans
	c.Declined += more.Declined
	c.Settled = append(c.Settled, more.Settled...)
	for name, n := range more.Fired {
		c.fire(name, n)
	}
}

func (c *Counts) fire(rule string, times int) {
	if c.Fired == nil {
		c.Fired = map[string]int{}
	}
	c.Fired[rule] += times
}
