package scalar

// BuiltinNames lets the tests visit every built-in.
var BuiltinNames = builtinNames
