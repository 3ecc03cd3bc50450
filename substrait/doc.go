// Package substrait exchanges plans with other engines as binary [Substrait]. [Marshal] writes a physical plan for an
// engine to run, and [Unmarshal] reads another system's plan as a query for Weir to optimize.
//
// What one side cannot express is an error that names it and wraps [ErrUnsupported]. The page docs/substrait.md lists
// what is exchanged.
//
// Both directions work on the messages that substrait-go is built on, and not on its plan package. That needs every
// function's extension and result type, which DataFusion leaves out, and parses the standard extensions before its
// first plan. The tests use it to check what Marshal writes.
//
// [Substrait]: https://substrait.io
package substrait
