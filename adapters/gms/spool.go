package gms

import (
	"cmp"
	"io"

	"github.com/dolthub/go-mysql-server/sql"
)

// spool stores the rows of a node for many readers. It reads no further than they do.
type spool struct {
	// ctx outlasts that of any one reader, which an aggregate cancels when it is done.
	ctx     *sql.Context
	builder sql.NodeExecBuilder
	source  sql.Node
	iter    sql.RowIter
	rows    []sql.Row
	// end is io.EOF or a failure, once the source has given it.
	end error
}

func (s *spool) row(i int) (sql.Row, error) {
	if s.iter == nil && s.end == nil {
		s.iter, s.end = s.builder.Build(s.ctx, s.source, nil)
	}
	if i == len(s.rows) && s.end == nil {
		var row sql.Row
		if row, s.end = s.iter.Next(s.ctx); s.end == nil {
			s.rows = append(s.rows, row)
		}
	}
	if i < len(s.rows) {
		return s.rows[i], nil
	}
	return nil, s.end
}

func (s *spool) close(ctx *sql.Context) error {
	iter := s.iter
	s.iter, s.rows, s.end = nil, nil, io.EOF
	if iter == nil {
		return nil
	}
	return iter.Close(ctx)
}

// spoolReader yields a spool's rows from the first.
type spoolReader struct {
	spool *spool
	next  int
}

func (r *spoolReader) Next(ctx *sql.Context) (sql.Row, error) {
	// A loop over stored rows meets no table that would notice a cancellation.
	const checkEvery = 1024
	if r.next%checkEvery == 0 && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	row, err := r.spool.row(r.next)
	if err == nil {
		r.next++
	}
	return row, err
}

func (*spoolReader) Close(*sql.Context) error { return nil }

// spoolOwner is an iterator whose end is also that of a spool.
type spoolOwner struct {
	sql.RowIter
	spool *spool
}

func (o spoolOwner) Close(ctx *sql.Context) error {
	return cmp.Or(o.RowIter.Close(ctx), o.spool.close(ctx))
}

// buildOwning starts a node that reads a spool.
func buildOwning(ctx *sql.Context, n sql.Node, s *spool) (sql.RowIter, error) {
	iter, err := s.builder.Build(ctx, n, nil)
	if err != nil {
		return nil, cmp.Or(err, s.close(ctx))
	}
	return spoolOwner{iter, s}, nil
}
