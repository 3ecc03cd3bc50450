package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/weir/weir"
	"github.com/weir/weir/substrait"
)

// writeSubstrait plans for an engine that reads Substrait, unless another is named.
func (f *explainFlags) writeSubstrait(ctx context.Context, j *job) error {
	options := j.options
	if f.engine != "" {
		options = j.optionsFor(f.engine)
	} else {
		substrait.Tune(&options)
	}
	optimizer, err := weir.New(withoutForeignRules(options))
	if err != nil {
		return err
	}
	plan, err := optimizer.Optimize(ctx, j.Query.Query)
	if err != nil {
		return err
	}
	data, err := substrait.Marshal(plan, substrait.Options{})
	if err == nil {
		_, err = j.out.Write(data)
	}
	return err
}

// execSubstrait hands a Substrait plan to handle, as the last query of the input.
func (j *job) execSubstrait(ctx context.Context, plan script, handle func(context.Context, *job) error) error {
	start := time.Now()
	q, err := substrait.Unmarshal(j.source.Catalog(), []byte(plan.text))
	if err == nil {
		j.Query, err = j.source.Adopt(ctx, q, time.Since(start))
	}
	if err == nil {
		err = j.deal(ctx, "", handle)
	}
	if _, wrong := errors.AsType[wrongCall](err); err == nil || wrong || plan.name == "" {
		return err
	}
	return fmt.Errorf("%s: %w", plan.name, err)
}
