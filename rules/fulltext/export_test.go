package fulltext

// BindScores lets the tests run the pass alone.
var BindScores = bindScores
