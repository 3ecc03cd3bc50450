package reference

import (
	"slices"

	"github.com/weir/weir/logical"
	"github.com/weir/weir/scalar"
)

func (s *scope) tableFunction(op logical.TableFunction) Rows {
	return func(yield func(*Row) bool) {
		results := mapped(op.Calls, s.valuesOfCall)
		longest := slices.Max(mapped(results, func(values []scalar.Value) int { return len(values) }))
		for n := range longest {
			row := s.row([]scalar.ColID{op.Ordinality}, []scalar.Value{scalar.IntValue(int64(n + 1))})
			for i, call := range op.Calls {
				value := scalar.Null
				if n < len(results[i]) {
					value = results[i][n]
				}
				row = row.With(call.Cols, s.columnsOf(call, value))
			}
			if !yield(row) {
				return
			}
		}
	}
}

func (s *scope) valuesOfCall(call logical.SetCall) []scalar.Value {
	f := call.Func
	switch {
	case f.Kind != scalar.SetFunc:
		return []scalar.Value{s.eval(scalar.Call(f, call.Args...))}
	case f.Name == "generate_series" && f.Syntax != "" && len(call.Args) <= 3:
		args := append(slices.Clip(call.Args), scalar.Const(scalar.IntValue(1), scalar.Int))
		var values []scalar.Value
		for row := range s.series(logical.Series{Col: call.Cols[0], Start: args[0], Stop: args[1], Step: args[2]}) {
			s.tick()
			values = append(values, row.Column(call.Cols[0]))
		}
		return values
	case f.Expand == nil:
		failf("function %s cannot be evaluated here", f.Name)
	}
	args := mapped(call.Args, s.eval)
	if f.Strict && hasNull(args) {
		return nil
	}
	return must(f.Expand(args))
}

// columnsOf returns one of a call's values as its columns hold it.
func (s *scope) columnsOf(call logical.SetCall, value scalar.Value) []scalar.Value {
	if !call.Spreads {
		return []scalar.Value{value}
	}
	fields := must(call.Func.Result.Row(value))
	for i, col := range call.Cols {
		fields[i] = s.typeOf(col).Unpad(fields[i])
	}
	return fields
}
