package scalar

import "errors"

var errTooLong = errors.New("requested length too large: a text may have 10 MiB")

func checkLength(bytes int64) error {
	if bytes > maxTextLength {
		return errTooLong
	}
	return nil
}
