package querygen

import (
	"os"
	"slices"
	"strings"
)

// pending names the columns and forms that Weir does not yet answer rightly. QUERYGEN_PENDING replaces the list.
var pending = func() []string {
	list, set := os.LookupEnv("QUERYGEN_PENDING")
	if !set {
		list = "ch ci raw locale fence except correlation unreached overflow conjunct"
	}
	return strings.Fields(list)
}()

func waiting(name string) bool { return slices.Contains(pending, name) }
