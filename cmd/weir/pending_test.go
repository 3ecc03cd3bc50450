package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// excusePending turns the verdict round for a case that pending.txt lists as still failing.
func excusePending(t *testing.T, path string, fault error, absent []string) error {
	t.Helper()
	list, err := os.ReadFile(filepath.Join(answersDir, "pending.txt"))
	require.NoError(t, err)
	switch {
	case !slices.Contains(strings.Fields(string(list)), filepath.Base(path)):
		return fault
	case fault != nil:
		t.Skipf("still fails:\n%v", fault)
	case len(absent) == 0:
		return errors.New("passes now: remove its line from pending.txt")
	}
	return nil
}

// recoverPending keeps a pending case that panics from ending the test.
func recoverPending(err *error) {
	r := recover()
	if r != nil {
		*err = fmt.Errorf("panic: %v", r)
	}
}
