// Package storedtest has the tests of stored plans that are written in SQL, which the core's own tests may not parse.
package storedtest
