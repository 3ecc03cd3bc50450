//go:build unix

package testserver

import (
	"context"
	"net/url"

	"github.com/jackc/pgx/v5"
)

// NewDatabase makes an empty database on a PostgreSQL server, in place of any of that name, and returns its URL.
// The options are those of CREATE DATABASE.
func (s *Server) NewDatabase(ctx context.Context, name, options string) (string, error) {
	address, err := url.Parse(s.URL)
	if err != nil {
		return "", err
	}
	address.Path = name
	quoted := pgx.Identifier{name}.Sanitize()
	return address.String(), Exec(ctx, s.URL,
		"DROP DATABASE IF EXISTS "+quoted+" WITH (FORCE)",
		"CREATE DATABASE "+quoted+" TEMPLATE template0 "+options)
}
