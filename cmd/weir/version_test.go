package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestVersion(t *testing.T) {
	assert.Regexp(t, `^weir version \S+ go1\.\d+.*\n$`, succeed(t, "--version"))
}
