//go:build unix

package main

import (
	"context"
	"path"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// watch is a context that measures the most work that one thread does without asking whether it is cancelled.
type watch struct {
	context.Context
	// read is when the thread's clock was last read, and worked what it showed.
	read    time.Time
	worked  time.Duration
	longest time.Duration
	// until names the function that asked after the longest time.
	until string
}

func newWatch(ctx context.Context) *watch {
	return &watch{Context: ctx, read: time.Now(), worked: processorTime(unix.CLOCK_THREAD_CPUTIME_ID)}
}

// Err reads the thread's clock only once in a millisecond, since that takes a system call.
func (w *watch) Err() error {
	if time.Since(w.read) < time.Millisecond {
		return w.Context.Err()
	}
	before := w.worked
	w.read, w.worked = time.Now(), processorTime(unix.CLOCK_THREAD_CPUTIME_ID)
	if w.worked-before > w.longest {
		// The nearest caller is only a helper that polls.
		caller, _, _, _ := runtime.Caller(2)
		w.longest, w.until = w.worked-before, path.Base(runtime.FuncForPC(caller).Name())
	}
	return w.Context.Err()
}

func processorTime(clock int32) time.Duration {
	var t unix.Timespec
	if err := unix.ClockGettime(clock, &t); err != nil {
		panic(err)
	}
	return time.Duration(t.Nano())
}
