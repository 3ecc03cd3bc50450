package sqlgen

// cancellation unwinds the generator's recursion.
type cancellation struct{ err error }

func (g *generator) poll() {
	if err := g.ctx.Err(); err != nil {
		panic(cancellation{err})
	}
}

func recoverCancellation(err *error) {
	switch r := recover().(type) {
	case nil:
	case cancellation:
		*err = r.err
	default:
		panic(r)
	}
}
