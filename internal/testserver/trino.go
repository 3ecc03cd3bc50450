//go:build unix

package testserver

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/weir/weir"
	"github.com/weir/weir/engine/trino"
)

// Trino starts a coordinator and a worker, with the catalogs tpch and memory.
// WEIR_TRINO_HOME is a conda environment that has the package trino-server.
func Trino(ctx context.Context) (*Server, error) {
	home := os.Getenv("WEIR_TRINO_HOME")
	if home == "" {
		return nil, fmt.Errorf("trino-server %w: set WEIR_TRINO_HOME to a conda environment with it", ErrNotInstalled)
	}
	setUp := func(s *Server) error {
		for _, plugin := range []string{"tpch", "memory"} {
			if err := os.MkdirAll(filepath.Join(s.dir, "plugin"), 0o700); err != nil {
				return err
			}
			installed := filepath.Join(home, "opt/trino-server/plugin", plugin)
			if err := os.Symlink(installed, filepath.Join(s.dir, "plugin", plugin)); err != nil {
				return err
			}
		}
		port, err := freePort()
		if err != nil {
			return err
		}
		s.URL = fmt.Sprintf("trino://weir@127.0.0.1:%d/memory/default", port)
		role := fmt.Sprintf("coordinator=true\nnode-scheduler.include-coordinator=true\nhttp-server.http.port=%d", port)
		if err := s.startNode(home, "coordinator", port, role); err != nil {
			return err
		}
		workerPort, err := freePort()
		if err != nil {
			return err
		}
		return s.startNode(home, "worker", port, fmt.Sprintf("coordinator=false\nhttp-server.http.port=%d", workerPort))
	}
	return launch(ctx, syscall.SIGKILL, setUp, func(s *Server) error {
		db, err := trino.Open(ctx, s.URL)
		if err != nil {
			return err
		}
		var options weir.Options
		db.Tune(&options)
		if options.Workers < 2 {
			return errors.New("the worker has not joined")
		}
		return nil
	})
}

func (s *Server) startNode(home, name string, coordinatorPort int, role string) error {
	etc := filepath.Join(s.dir, name, "etc")
	if err := os.MkdirAll(filepath.Join(etc, "catalog"), 0o700); err != nil {
		return err
	}
	for file, text := range map[string]string{
		"catalog/tpch.properties": "connector.name=tpch\ntpch.column-naming=STANDARD\n" +
			"tpch.double-type-mapping=DECIMAL",
		"catalog/memory.properties": "connector.name=memory\nmemory.max-data-per-node=1GB",
		"jvm.config":                "-Xmx2G\n-XX:+ExitOnOutOfMemoryError\n-Djdk.attach.allowAttachSelf=true",
		"node.properties": "node.environment=test\nnode.bind-ip=127.0.0.1\n" +
			"node.internal-address=127.0.0.1\nnode.id=" + name,
		"config.properties": fmt.Sprintf("%s\ndiscovery.uri=http://127.0.0.1:%d\nplugin.dir=%s\ncatalog.config-dir=%s",
			role, coordinatorPort, filepath.Join(s.dir, "plugin"), filepath.Join(etc, "catalog")),
	} {
		if err := os.WriteFile(filepath.Join(etc, file), []byte(text+"\n"), 0o600); err != nil {
			return err
		}
	}
	// The launcher becomes the server, so the process that is started here is the one to stop.
	cmd := exec.Command(filepath.Join(home, "opt/trino-server/bin/launcher"),
		"run", "--etc-dir", etc, "--data-dir", filepath.Join(s.dir, name, "data"))
	cmd.Env = append(os.Environ(),
		"PATH="+filepath.Join(home, "bin")+":"+os.Getenv("PATH"), "JAVA_HOME="+filepath.Join(home, "lib/jvm"))
	return s.start(cmd)
}
