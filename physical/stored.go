package physical

import (
	"errors"
	"fmt"

	"github.com/weir/weir/internal/stored"
)

// MarshalJSON writes the whole plan, in a versioned form that weir.DecodePlan reads in any later release.
// An operator of your own is stored field by field, those that are not exported too.
func (p Plan) MarshalJSON() ([]byte, error) {
	data, err := stored.MarshalPlan(p)
	if err != nil {
		return nil, fmt.Errorf("cannot store the plan: %w", err)
	}
	return data, nil
}

// UnmarshalJSON always fails, where json.Unmarshal would leave the plan empty without a word. Use weir.DecodePlan.
func (*Plan) UnmarshalJSON([]byte) error {
	return errors.New("a stored plan is read by weir.DecodePlan; keep it as a json.RawMessage until then")
}
