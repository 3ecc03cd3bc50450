package tutorial

import (
	"flag"
	"testing"

	"github.com/weir/weir"
	"github.com/weir/weir/plantest"
)

var rewrite = flag.Bool("rewrite", false, "write the actual output into the golden files")

func TestGolden(t *testing.T) {
	plantest.Run(t, "testdata", plantest.Options{
		Optimizer: weir.Options{Rules: append(weir.DefaultRules(), CountRows)},
		Rewrite:   *rewrite,
	})
}
