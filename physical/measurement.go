package physical

// Measurement is what a node did when its plan was run.
type Measurement struct {
	// Rows is how many it yielded, over all workers and runs.
	Rows int64
	// Runs is how often it was evaluated: the right input of an Apply, say, runs once for each left row. It is zero if
	// no row was ever asked of it.
	Runs int64
	// Stopped says that some run was not read to its end, so that the node may have more rows than it yielded.
	Stopped bool
	// Dropped is how many more rows it made, which its run-time filters did not let pass.
	Dropped int64
}
