package crosscheck

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
	"github.com/weir/weir/sqlgen"
)

// throughStorage returns a plan as it is read back. That must be stored, shown and written as SQL just as the first.
func throughStorage(_ context.Context, cat catalog.Catalog, plan *physical.Plan) (*physical.Plan, error) {
	data, err := json.Marshal(plan)
	if err != nil {
		return nil, err
	}
	options := weir.DecodeOptions{Collations: collationsIn(cat), Types: []any{querygen.KeyHash{}}}
	if plan.Expressions%2 == 1 {
		options.Catalog = cat
	}
	back, err := weir.DecodePlan(data, options)
	if err != nil {
		return nil, err
	}
	if want, got := shown(plan), shown(back); want != got {
		return nil, fmt.Errorf("the plan was\n%s\nand is\n%s", want, got)
	}
	again, err := json.Marshal(back)
	if err == nil && !bytes.Equal(data, again) {
		err = errors.New("the plan is stored otherwise the second time")
	}
	return back, err
}

func collationsIn(cat catalog.Catalog) (collations []*scalar.Collation) {
	for _, t := range cat.(*catalog.Memory).Tables() {
		for _, c := range t.Columns {
			collations = append(collations, c.Type.Collation())
		}
	}
	return collations
}

func shown(plan *physical.Plan) string {
	statement, err := sqlgen.Generate(plan, sqlgen.Postgres)
	return fmt.Sprint(explain.Text(plan, explain.Options{Notes: true}), statement, err)
}

func TestGeneratedQueriesThroughStorage(t *testing.T) {
	checkMany(t, "queries", max(*queries/20, 1), inMemory, func() *Checker {
		return &Checker{Rules: weir.DefaultRules(), Via: throughStorage}
	})
}
