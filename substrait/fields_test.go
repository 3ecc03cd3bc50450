package substrait

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/weir/weir/physical"
)

// skimmingScan stands for an operator that has gained fields.
type skimmingScan struct {
	physical.TableScan
	Every    int
	Expected float64
}

func TestAFieldThatIsNotKnownIsRefusedByName(t *testing.T) {
	check := func(op physical.Operator) (err error) {
		defer catch(&err)
		checkFields(op.Name(), reflect.ValueOf(op))
		return nil
	}
	assert.NoError(t, check(skimmingScan{Expected: 5}))
	assert.EqualError(t, check(skimmingScan{Every: 2}), "the Every of the operator TableScan cannot be exchanged as Substrait")
}

func TestTheKnownFieldsExist(t *testing.T) {
	for owner, names := range knownFields {
		for name := range strings.FieldsSeq(names) {
			_, exists := owner.FieldByName(name)
			assert.True(t, exists, "%s.%s", owner, name)
		}
	}
}
