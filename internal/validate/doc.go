// Package validate checks that plans are well formed, without running them. Tests call it after each pass and rule,
// through [Observe], and on each finished plan, through [Plan], so that a fault is reported where it is made.
package validate
