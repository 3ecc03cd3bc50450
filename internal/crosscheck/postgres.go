package crosscheck

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/scalar"
)

// Postgres is a Peer on a server that sorts text by its bytes. It makes temporary tables only.
type Postgres struct{ *pgx.Conn }

// Load implements Peer.
func (p Postgres) Load(ctx context.Context, db *querygen.Database) error {
	script := []string{"DISCARD TEMP", "SET search_path = pg_temp"}
	for _, t := range db.Tables {
		script = append(script, t.Unfiltered().Statements()...)
	}
	_, err := p.Exec(ctx, strings.Join(script, ";"))
	return err
}

// Query implements Peer. PostgreSQL lacks QUALIFY, and full joins without an equality.
func (p Postgres) Query(ctx context.Context, q *querygen.Query) ([][]scalar.Value, error) {
	sql := q.SQL
	for n := len(q.Params); n > 0; n-- {
		sql = strings.ReplaceAll(sql, fmt.Sprint("$", n), q.Params[n-1].String())
	}
	results, err := p.PgConn().Exec(ctx, sql).ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrRefused, err)
	}
	rows := make([]row, len(results[0].Rows))
	for i, fields := range results[0].Rows {
		rows[i] = make(row, len(fields))
		for k, field := range fields {
			switch {
			case field == nil:
			case q.Types[k] == 'T':
				rows[i][k] = scalar.TextValue(string(field))
			default:
				if rows[i][k], err = scalar.Parse(string(field), scalar.Decimal); err != nil {
					return nil, err
				}
			}
		}
	}
	return rows, nil
}
