package storedtest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/weir/weir"
	"github.com/weir/weir/explain"
	"github.com/weir/weir/sqlgen"
)

// Whatever is read can be shown, written as SQL and stored again. Few changes of bytes leave JSON, so a seed other than
// zero changes the document's tree too.
func FuzzDecodePlan(f *testing.F) {
	for _, s := range samples(f) {
		for seed := range uint64(20) {
			f.Add([]byte(s.Plan), seed)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, seed uint64) { checkDecoded(t, damaged(data, seed)) })
}

func checkDecoded(t *testing.T, data []byte) {
	plan, err := weir.DecodePlan(data, weir.DecodeOptions{})
	if err != nil {
		return
	}
	explain.Text(plan, explain.Options{Notes: true})
	for _, dialect := range []*sqlgen.Dialect{sqlgen.Postgres, sqlgen.DuckDB} {
		_, err := sqlgen.Generate(plan, dialect) // it may refuse the plan
		require.NotContains(t, fmt.Sprint(err), "internal error")
	}
	_, err = json.Marshal(plan)
	require.NoError(t, err)
}

// slot is a place in a document.
type slot struct {
	key   string
	value any
	set   func(any)
	drop  func()
}

func slotsOf(key string, value any, set func(any)) (slots []slot) {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			put := func(v any) { value[name] = v }
			slots = append(slots, slot{name, value[name], put, func() { delete(value, name) }})
			slots = append(slots, slotsOf(name, value[name], put)...)
		}
	case []any:
		for i := range value {
			put := func(v any) { value[i] = v }
			slots = append(slots, slot{key + "[]", value[i], put, func() { set(slices.Delete(slices.Clone(value), i, i+1)) }})
			slots = append(slots, slotsOf(key+"[]", value[i], put)...)
		}
	}
	return slots
}

// damaged drops a part of a document, changes a number, or puts in a part's place another with the same key.
func damaged(data []byte, seed uint64) []byte {
	var doc any
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	if seed == 0 || decoder.Decode(&doc) != nil {
		return data
	}
	slots, r := slotsOf("", doc, func(any) {}), rand.New(rand.NewPCG(seed, 0))
	if len(slots) == 0 {
		return data
	}
	at := slots[r.IntN(len(slots))]
	switch _, isNumber := at.value.(json.Number); {
	case r.IntN(3) == 0:
		at.drop()
	case isNumber:
		at.set(json.Number(strconv.Itoa(r.IntN(12) - 2)))
	default:
		alike := slices.DeleteFunc(slots, func(other slot) bool { return other.key != at.key })
		copied, _ := json.Marshal(alike[r.IntN(len(alike))].value)
		at.set(json.RawMessage(copied))
	}
	data, _ = json.Marshal(doc)
	return damaged(data, seed>>16)
}
