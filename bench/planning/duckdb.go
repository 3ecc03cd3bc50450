package main

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/weir/weir/frontend"
)

var (
	createTable = regexp.MustCompile(`(?is)^create table (\w+)`)
	aliasAt     = regexp.MustCompile(`\bat\b`)
)

// duckdbPeer times DuckDB's prepare, which parses, binds and optimizes, on one connection.
func duckdbPeer(ctx context.Context, s *suite) (planner, error) {
	db, err := s.data(ctx)
	if err == nil && s.file != "" {
		db, err = inMemory(ctx, copyWithKeys(s))
	}
	if err != nil {
		return nil, err
	}
	conn, err := db.SQL().Conn(ctx)
	return func(sql string) (latency, error) {
		// DuckDB reserves a word that four JOB queries use as an alias.
		sql = aliasAt.ReplaceAllLiteralString(sql, "at1")
		start := time.Now()
		statement, err := conn.PrepareContext(ctx, sql)
		took := time.Since(start)
		if err != nil {
			return latency{}, err
		}
		return latency{total: took}, statement.Close()
	}, err
}

// copyWithKeys returns a script that copies generated data into the workload's tables. DuckDB cannot add a foreign key
// to a table, so it has only those that CREATE TABLE declares.
func copyWithKeys(s *suite) string {
	script := fmt.Sprintf("ATTACH '%s' AS generated (READ_ONLY);\n", strings.ReplaceAll(s.file, "'", "''"))
	for _, statement := range frontend.Split(s.Schema) {
		if name := createTable.FindStringSubmatch(statement.Text()); name != nil {
			script += fmt.Sprintf("%s\n;INSERT INTO %s BY NAME FROM generated.%[2]s;\n", statement.Text(), name[1])
		}
	}
	return script + "DETACH generated; ANALYZE"
}
