package main

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/weir/weir/frontend"
)

const hidden = "xxxxx"

var (
	// secretKey starts a password in a URL's query, and in the connection strings of libpq, JDBC and ODBC.
	secretKey = regexp.MustCompile(`(?i)(?:password|passwd|pwd|token|secret)["']?\s*(?:=|%3d)\s*`)
	// userSecret runs to the last @, since a password in a URL is often not escaped.
	userSecret = regexp.MustCompile(`(?s)^(?:[\w+:.-]*:/+)?[^:]*:(.*)@`)
	// quotedSecret is a key and its value in a part of an argument, which a driver or a server may quote.
	quotedSecret = regexp.MustCompile(`(` + secretKey.String() + `)(?:` + hidden + `\b|[^&\n]+)`)
)

// withoutPasswords returns the message of an error, which may quote any of the call's arguments.
func withoutPasswords(err error, args []string) string {
	message := err.Error()
	if _, inSQL := errors.AsType[*frontend.Error](err); inSQL {
		return message // it quotes only SQL, in which password = ... is a comparison
	}
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") {
			_, arg, _ = strings.Cut(arg, "=")
		}
		safe := masked(arg)
		if safe != arg {
			message = strings.NewReplacer(strconv.Quote(arg), strconv.Quote(safe), arg, safe).Replace(message)
		}
	}
	return quotedSecret.ReplaceAllString(message, "${1}"+hidden)
}

// masked hides all that could be a password. A mistaken argument follows no grammar, so after a key that is the rest.
func masked(arg string) string {
	key, user := secretKey.FindStringIndex(arg), userSecret.FindStringSubmatchIndex(arg)
	switch {
	case key != nil && user != nil:
		return arg[:min(key[1], user[2])] + hidden
	case key != nil:
		return arg[:key[1]] + hidden
	case user != nil:
		return arg[:user[2]] + hidden + arg[user[3]:]
	}
	return arg
}
