//go:build unix

// Package testserver starts real database servers on loopback, for tests and benchmarks.
package testserver

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// ErrNotInstalled says that a server's programs were not found.
var ErrNotInstalled = errors.New("is not installed")

// Server is a running server, whose files are all in one temporary directory.
type Server struct {
	// URL is the address that Weir connects to.
	URL       string
	dir       string
	processes []*exec.Cmd
	interrupt os.Signal
}

// Require starts a server for the length of a test, which it skips if the server is not installed.
func Require(t testing.TB, start func(context.Context) (*Server, error)) *Server {
	t.Helper()
	s, err := start(t.Context())
	if errors.Is(err, ErrNotInstalled) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Stop)
	return s
}

// Stop ends the server and removes its files.
func (s *Server) Stop() {
	for _, p := range s.processes {
		_ = p.Process.Signal(s.interrupt)
		_ = p.Wait()
	}
	_ = os.RemoveAll(s.dir)
}

// launch makes a directory, lets setUp start processes in it, and waits until ready succeeds.
func launch(ctx context.Context, interrupt os.Signal, setUp, ready func(*Server) error) (*Server, error) {
	dir, err := os.MkdirTemp("", "weir-server-")
	if err != nil {
		return nil, err
	}
	s := &Server{dir: dir, interrupt: interrupt}
	err = setUp(s)
	if err == nil {
		deadline := time.Now().Add(4 * time.Minute)
		for err = ready(s); err != nil && ctx.Err() == nil && time.Now().Before(deadline); err = ready(s) {
			time.Sleep(100 * time.Millisecond)
		}
	}
	if err != nil {
		log, _ := os.ReadFile(s.logPath())
		s.Stop()
		return nil, fmt.Errorf("starting the server: %w\n%s", err, log[max(len(log)-2000, 0):])
	}
	return s, nil
}

func (s *Server) logPath() string { return filepath.Join(s.dir, "log") }

func (s *Server) start(cmd *exec.Cmd) error {
	log, err := os.OpenFile(s.logPath(), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, log, log
	if err := cmd.Start(); err != nil {
		return err
	}
	s.processes = append(s.processes, cmd)
	return nil
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}
