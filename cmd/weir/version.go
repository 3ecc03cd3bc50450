package main

import (
	"cmp"
	"runtime"
	"runtime/debug"
)

// version returns the module's version, as the Go tool recorded it, and that of Go.
func version() string {
	own := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		own = info.Main.Version
	}
	return cmp.Or(own, "(devel)") + " " + runtime.Version()
}
