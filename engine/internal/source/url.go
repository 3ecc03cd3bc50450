package source

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

// ParseURL parses the address of a server. Its error quotes no part of it, as any part of a malformed one
// may be a password.
func ParseURL(address string, schemes ...string) (*url.URL, error) {
	u, err := url.Parse(address)
	// An @ after the host shows that a / ? or # in the password has ended the host early.
	if err != nil || !slices.Contains(schemes, u.Scheme) || u.Fragment != "" ||
		strings.Contains(u.EscapedPath(), "@") ||
		u.User == nil && u.Host != "" && strings.Contains(strings.SplitN(u.RawQuery, "=", 2)[0], "@") {
		return nil, errors.New("the address is not of the form " + schemes[0] +
			"://user:password@host:port/name: percent-encode any / ? # % or space in a password")
	}
	return u, nil
}
