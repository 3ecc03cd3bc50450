package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/weir/weir/internal/printable"
)

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progressBar draws on w if that is a terminal, and leaves no trace once it is finished.
func progressBar(w io.Writer) (report func(done, total int, step string), finish func()) {
	if !isTerminal(w) {
		return func(int, int, string) {}, func() {}
	}
	const stepWidth = 32
	bar := progressbar.NewOptions(1, progressbar.OptionSetWriter(w), progressbar.OptionSetWidth(24),
		progressbar.OptionSetPredictTime(false))
	// A bar that cannot be drawn is no reason to stop.
	return func(done, total int, step string) {
		bar.ChangeMax(max(total, 1))
		bar.Describe(fmt.Sprintf("%-*s", stepWidth, printable.Line(step, stepWidth)))
		_ = bar.Set(done)
	}, func() { _ = bar.Clear() }
}

// loadProgress draws a bar for each file while it loads. It is nil off a terminal, since counting rows takes time.
func loadProgress(w io.Writer) func(path string, share float64) {
	if !isTerminal(w) {
		return nil
	}
	const steps = 100
	report, finish := progressBar(w)
	drawn := 0
	return func(path string, share float64) {
		switch done := int(share * steps); {
		case done == steps:
			finish()
			drawn = 0
		case done != drawn:
			report(done, steps, "loading "+filepath.Base(path))
			drawn = done
		}
	}
}
