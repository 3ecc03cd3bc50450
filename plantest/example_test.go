package plantest_test

import (
	"context"
	"fmt"

	"github.com/weir/weir/plantest"
)

func ExampleRunFile() {
	report, err := plantest.RunFile(context.Background(), "../testdata/plantest/records.slt",
		plantest.Options{ResultWorkers: []int{4}})
	fmt.Println(report.Passed, "passed,", len(report.Failures), "failed,", err)
	// Output: 8 passed, 0 failed, <nil>
}
