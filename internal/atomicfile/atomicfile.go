// Package atomicfile replaces a file whole or not at all. Weir writes every file through it.
package atomicfile

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"
)

// Write makes or replaces a regular file, and gives it the permissions perm. A symbolic link keeps pointing at it.
func Write(path string, data []byte, perm fs.FileMode) error {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		target = path // a new file, or a fault that writing will report
	}
	if err := atomicwriter.WriteFile(target, data, perm); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// Rewrite replaces the contents of a file that the user may write to, and keeps its permissions.
func Rewrite(path string, data []byte) error {
	// A rename needs no right to the file itself, so ask for that right first.
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	_ = file.Close() // nothing was written
	if err != nil {
		return err
	}
	return Write(path, data, info.Mode().Perm())
}
