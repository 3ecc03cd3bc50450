package crosscheck

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/internal/testserver"
	"github.com/weir/weir/rules/partition"
	"github.com/weir/weir/rules/runtimefilter"
)

func TestGeneratedPartitions(t *testing.T) {
	features := inMemory
	features.Partitions = true
	n := *queries / 4
	counts := checkMany(t, "queries", n, features, func() *Checker { return &Checker{Rules: weir.DefaultRules()} })
	for _, rule := range slices.Concat(partition.Rules(), runtimefilter.Rules()) {
		if !rule.IsPass() {
			assert.True(t, t.Failed() || n < 750 || counts.Fired[rule.Name()] > 0, "%s never fired", rule.Name())
		}
	}
}

func TestPartitionsThroughStorage(t *testing.T) {
	features := inMemory
	features.Partitions = true
	checkMany(t, "queries", max(*queries/60, 1), features, func() *Checker {
		return &Checker{Rules: weir.DefaultRules(), Via: throughStorage}
	})
}

// TestPartitionsOnPostgres reads the partitions and the checks from the server.
func TestPartitionsOnPostgres(t *testing.T) {
	server := testserver.Require(t, testserver.Postgres)
	checkMany(t, "sql", *sqlQueries/3, querygen.Features{Caseless: true, Partitions: true}, func() *Checker {
		return onPostgres(t, server, "")
	})
}
