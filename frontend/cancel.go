package frontend

import (
	"context"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/logical"
)

// BindContext is Bind, but returns the context's error once it is cancelled.
func BindContext(ctx context.Context, cat catalog.Catalog, sql string) (*logical.Query, error) {
	s, err := only(sql)
	if err != nil {
		return nil, err
	}
	return s.BindContext(ctx, cat)
}

// BindContext is Bind, but returns the context's error once it is cancelled.
func (s Statement) BindContext(ctx context.Context, cat catalog.Catalog) (*logical.Query, error) {
	var query *logical.Query
	err := s.tryUntil(ctx, func() { query = s.bind(ctx, cat) })
	if err != nil {
		return nil, err
	}
	return query, nil
}

// RunContext is Run, but returns the context's error if it is cancelled before the statement takes effect.
func (l *Loader) RunContext(ctx context.Context, s Statement) (Result, error) {
	d := &definer{Loader: l, statement: s}
	if err := s.tryUntil(ctx, func() { d.run(ctx, false) }); err != nil {
		return Result{}, err
	}
	return d.result, nil
}

// tryUntil is try for a function that fails when ctx is cancelled.
func (s Statement) tryUntil(ctx context.Context, f func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	err := s.try(f)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

// parseUntil leaves a long text to a goroutine, since the parser cannot be interrupted. After a cancellation that runs
// to its end, and its tree is dropped.
func (s Statement) parseUntil(ctx context.Context) *source {
	const long = 16 << 10
	if s.end-s.start < long || ctx.Done() == nil {
		return s.parse()
	}
	var src *source
	parsed := make(chan *failure, 1)
	go func() { parsed <- try(func() { src = s.parse() }) }()
	select {
	case <-ctx.Done():
		panic(&failure{message: ctx.Err().Error()})
	case failed := <-parsed:
		if failed != nil {
			panic(failed)
		}
		return src
	}
}

// poll fails if the binding has been cancelled. It asks only when the statement has grown by some hundred expressions.
func (b *binder) poll() {
	const interval = 256
	if b.size < b.nextPoll {
		return
	}
	b.checkCancelled()
	b.nextPoll = b.size + interval
}

func (b *binder) checkCancelled() { check(b.here(), b.ctx.Err()) }
