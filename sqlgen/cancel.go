package sqlgen

import "fmt"

// cancellation unwinds the generator's recursion.
type cancellation struct{ err error }

func (g *generator) poll() {
	if err := g.ctx.Err(); err != nil {
		panic(cancellation{err})
	}
}

// recoverAsError also catches what a malformed plan causes, such as one that was changed while it was stored.
func recoverAsError(err *error) {
	switch r := recover().(type) {
	case nil:
	case cancellation:
		*err = r.err
	default:
		*err = fmt.Errorf("internal error in writing the SQL: %v", r)
	}
}
