// Package crosscheck runs generated queries in many ways, and reports any two that disagree.
//
// The oracle is the naive interpretation of the query as written, which a peer confirms. Against it stand the
// normalized query, and on one and four workers the best plan, plans drawn at random from the memo, and the best plan
// with random rules off, all under made-up statistics. Along the way every plan is validated, and every derived
// property is tested on the real rows.
//
// Plans also run as SQL on DuckDB, and on PostgreSQL, where the oracle is that server itself.
package crosscheck
