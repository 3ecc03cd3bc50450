// Package validate checks that plans are well formed, without running them, so that a fault is reported where it is
// made. It is what weir.Options.Validate runs.
package validate
