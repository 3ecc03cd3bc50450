package main

import "regexp"

// hidePasswords masks the passwords of the URLs in a message, which may quote a mistaken argument. The user part runs to
// the last @, since a URL that fails to parse often has a password that was not escaped.
func hidePasswords(message string) string {
	message = regexp.MustCompile(`(:/+[^:\s]*:).*@`).ReplaceAllString(message, "${1}xxxxx@")
	return regexp.MustCompile(`(?i)((?:password|token)=)[^&\s]+`).ReplaceAllString(message, "${1}xxxxx")
}
