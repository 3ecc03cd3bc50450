package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/weir/weir"
	"github.com/weir/weir/catalog"
	"github.com/weir/weir/engine"
	"github.com/weir/weir/engine/reference"
	"github.com/weir/weir/physical"
	"github.com/weir/weir/scalar"
)

const (
	referenceEngine = "reference"
	duckdbEngine    = "duckdb"
	postgresEngine  = "postgres"
	trinoEngine     = "trino"
)

// ownEngine returns the engine that holds all the query's tables.
func (j *job) ownEngine() string {
	if j.source.database == nil || slices.ContainsFunc(j.Tables, j.inMemory) {
		return referenceEngine
	}
	return j.source.database.kind
}

func (j *job) inMemory(t *catalog.Table) bool { return !j.source.IsExternal(t) }

func (j *job) optionsFor(string) weir.Options { return j.options }

func (j *job) optimizer(string) (*weir.Optimizer, error) { return weir.New(j.options) }

func (j *job) rows(ctx context.Context, engineName string) (engine.Rows, error) {
	if engineName != referenceEngine {
		return nil, fmt.Errorf("plans cannot run on %s; use --engine reference", engineName)
	}
	optimizer, err := weir.New(j.options)
	if err != nil {
		return nil, err
	}
	plan, err := optimizer.Optimize(ctx, j.Query.Query)
	if err != nil {
		return nil, err
	}
	result, err := j.runOnReference(ctx, plan)
	return func(yield func([]scalar.Value, error) bool) {
		for _, row := range result.Rows {
			if !yield(row, nil) {
				return
			}
		}
	}, err
}

func (j *job) runOnReference(ctx context.Context, plan *physical.Plan) (*reference.Result, error) {
	params, err := j.Params(j.params)
	if err != nil {
		return nil, err
	}
	return j.source.Run(ctx, plan, params...)
}
