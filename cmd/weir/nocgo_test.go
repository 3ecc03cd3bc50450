//go:build !cgo

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWithoutDuckDB(t *testing.T) {
	assert.Contains(t, fail(t, 1, "run", "--engine", "duckdb", "-c", "SELECT 1"), "CGO_ENABLED=1")
}
