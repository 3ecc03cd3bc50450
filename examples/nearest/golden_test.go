package main

import (
	"flag"
	"testing"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/plantest"
)

var rewrite = flag.Bool("rewrite", false, "write the actual output into the golden files")

func TestGolden(t *testing.T) {
	plantest.Run(t, "testdata", plantest.Options{
		Optimizer:     weir.Options{Rules: allRules()},
		Functions:     []*catalog.Function{distance},
		Extensions:    []reference.Extension{run},
		ResultWorkers: []int{1, 4},
		Rewrite:       *rewrite,
	})
}
