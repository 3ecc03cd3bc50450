//go:build unix

package testserver

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
)

// nobody is the user that runs PostgreSQL in place of root, which it refuses.
const nobody = 65534

// Postgres starts a server with the default configuration that sorts text by its bytes.
// Its programs are in WEIR_POSTGRES_BIN, or else on PATH.
func Postgres(ctx context.Context) (*Server, error) {
	initdb, err := exec.LookPath(filepath.Join(os.Getenv("WEIR_POSTGRES_BIN"), "initdb"))
	if err != nil || majorVersion(ctx, initdb) < oldestPostgres {
		const advice = "put its initdb on PATH, or its directory in WEIR_POSTGRES_BIN"
		return nil, fmt.Errorf("PostgreSQL %d or later %w: %s", oldestPostgres, ErrNotInstalled, advice)
	}
	setUp := func(s *Server) error {
		port, err := freePort()
		if err != nil {
			return err
		}
		password := rand.Text()
		s.URL = fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%d/postgres?sslmode=disable", password, port)
		// The server's user must read it; the directory is private.
		if err := os.WriteFile(filepath.Join(s.dir, "password"), []byte(password), 0o644); err != nil {
			return err
		}
		var user syscall.SysProcAttr
		if os.Getuid() == 0 {
			user.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
			if err := os.Chown(s.dir, nobody, nobody); err != nil {
				return err
			}
		}
		create := exec.CommandContext(ctx, initdb, "-D", "data", "-U", "postgres", "--pwfile=password",
			"--auth=scram-sha-256", "--locale=C", "-E", "UTF8", "--no-sync")
		create.Dir, create.SysProcAttr = s.dir, &user
		if out, err := create.CombinedOutput(); err != nil {
			return fmt.Errorf("initdb: %w: %s", err, out)
		}
		server := exec.Command(filepath.Join(filepath.Dir(initdb), "postgres"),
			"-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(port), "-k", "", "-F")
		server.SysProcAttr = &user
		return s.start(server)
	}
	return launch(ctx, syscall.SIGINT, setUp, func(s *Server) error { return Exec(ctx, s.URL, "SELECT 1") })
}

// Exec runs scripts on a PostgreSQL database, each in a transaction of its own.
func Exec(ctx context.Context, url string, scripts ...string) error {
	conn, err := pgconn.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	for _, script := range scripts {
		if err := conn.Exec(ctx, script).Close(); err != nil {
			return err
		}
	}
	return nil
}

// oldestPostgres is the version whose semantics Weir has. Older ones differ in details that the tests compare.
const oldestPostgres = 18

// majorVersion returns zero if the program does not say.
func majorVersion(ctx context.Context, initdb string) (major int) {
	out, _ := exec.CommandContext(ctx, initdb, "--version").Output()
	_, _ = fmt.Sscanf(string(out), "initdb (PostgreSQL) %d", &major)
	return major
}
