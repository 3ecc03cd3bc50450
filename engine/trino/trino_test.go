package trino_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir/weir/engine/trino"
)

// The tests on a real cluster are in sqlgen, so that it is started once.

func TestErrorsHidePasswords(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "https://")
	for address, cause := range map[string]string{
		"weir:hunter2@" + host + "/memory":                      "certificate",
		"weir:hunter2@" + host + "/memory?SSLVerification=NONE": "404",
		"weir:hunter2@" + host:                                  "needs a host and a catalog",
		"weir:hunter2/@" + host + "/memory":                     "percent-encode",
		"weir:hunter2@" + host + "/memory?query_timeout=x":      "parameter",
	} {
		_, err := trino.Open(t.Context(), "trino://"+address)
		require.ErrorContains(t, err, cause)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
