package logical

// SortedKeys lets the tests see how much of an order holds.
var SortedKeys = (*Props).sortedKeys
