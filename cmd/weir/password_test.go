package main

import (
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rudeServer returns the address of a server that hangs up on everyone.
func rudeServer(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestPasswordsAreHidden(t *testing.T) {
	host := rudeServer(t)
	forms := []string{
		"postgres://ann:SECRET@HOST/shop", "postgres://ann:SECRET@HOST/shop?sslmode=no",
		"postgres://HOST/shop?password=SECRET", "postgres://HOST/shop?sslmode=no&sslpassword=SECRET",
		"postgres://HOST/shop password = SECRET", "postgres:/ann:SECRET@HOST", "POSTGRES://ann:SECRET@HOST",
		"trino://ann:SECRET@HOST:port/shop", "mysql://ann:SECRET@HOST", "jdbc:postgresql://HOST/shop?password=SECRET",
		"ann:SECRET@HOST", "ann:SECRET@HOST/shop?next=a://b", "host=HOST password=SECRET", "password = SECRET user=ann",
		"host=HOST PASSWORD\t=\n'SECRET'", "Server=HOST;Pwd={SECRET}",
	}
	for _, form := range forms {
		for _, secret := range []string{"hunter2", "x hunter2", `x\'"@hunter2`, "hunter2://x", "%zz/#?hunter2"} {
			address := strings.NewReplacer("HOST", host, "SECRET", secret).Replace(form)
			for _, args := range [][]string{
				{"run", "--db", address, "-c", "SELECT 1"}, {"calibrate", "--db=" + address},
				{"explain", address}, {"explain", "--workers", address}, {"explain", "--workers=" + address}, {address},
			} {
				got := call(t.Context(), "", args...)
				assert.NotZero(t, got.status, "%q", args)
				assert.NotContains(t, got.stdout+got.stderr, "hunter2", "%q", args)
			}
		}
	}
}

func TestOnlyPasswordsAreHidden(t *testing.T) {
	assert.Contains(t, fail(t, 1, "explain", "ann:hunter2@db/shop"), "ann:xxxxx@db/shop: no such file")
	assert.Contains(t, fail(t, 1, "explain", "host=db password = hunter2"), "host=db password = xxxxx: no such file")
	const query = "SELECT 1 FROM users WHERE password = typed"
	assert.Contains(t, fail(t, 1, "explain", "-c", query), query)
}
