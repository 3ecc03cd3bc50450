// Package appgen generates the databases of web applications, and the queries that such applications and their ORMs
// send, for PostgreSQL.
//
// A schema starts from the blueprint of a shop, a forum, a tracker or a fleet. The seed decides its sizes, its optional
// columns, how its references are spread, and its indexes, of which some that the queries want are missing.
//
// A query is one of the forms in kinds.go, filled in with the schema's tables and with values from their rows. Every
// ORDER BY is total, so each query has one right answer. Nothing here knows what Weir does well or badly.
package appgen
