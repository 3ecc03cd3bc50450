package plantest_test

import (
	"flag"
	"testing"

	"github.com/weir/weir/internal/workload"
	"github.com/weir/weir/plantest"
)

var rewrite = flag.Bool("rewrite", false, "write the actual output into the golden files")

const goldenDir = "../testdata"

// TestGolden runs all of Weir's golden files. To update a folder or a file:
//
//	go test ./plantest -run Golden/rules/limit -rewrite
func TestGolden(t *testing.T) {
	plantest.Run(t, goldenDir, plantest.Options{ResultWorkers: []int{1, 4}, Rewrite: *rewrite})
}

func TestSQLLogicTest(t *testing.T) {
	dir, err := workload.Path("sqllogictest")
	if err != nil {
		t.Skip(err)
	}
	plantest.Run(t, dir, plantest.Options{})
}
