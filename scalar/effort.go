package scalar

// textEffort is how many plain operations a function that makes or searches a text is worth.
const textEffort = 10

// Effort estimates the work of evaluating e once, in plain operations on numbers. It is at least 1.
func (e *Expr) Effort() int { return 1 + textEffort*e.textCalls(4) }

// textCalls counts the calls on texts in the top levels of e.
func (e *Expr) textCalls(levels int) (count int) {
	for i := 0; i < len(e.Args()) && levels > 1; i++ {
		count += e.Arg(i).textCalls(levels - 1)
	}
	if e.Op() == OpCall && len(e.Args()) > 0 && (e.Type().Kind == KindText || e.Arg(0).Type().Kind == KindText) {
		count++
	}
	return count
}
