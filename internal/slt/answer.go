package slt

import (
	"crypto/md5"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/weir/weir/scalar"
)

const hashing = " values hashing to "

// Layout is how a file writes its answers.
type Layout struct {
	// Rows puts a whole row on each line, not one value.
	Rows bool
	// Threshold is the number of values above which a new answer is hashed. Zero means never.
	Threshold int
}

// Answer writes a query's rows, which have a value for each of its Types, in the form of its Expected lines.
func (r *Record) Answer(rows [][]scalar.Value, layout Layout) []string {
	texts := make([][]string, len(rows))
	for i, row := range rows {
		texts[i] = make([]string, len(row))
		for k, v := range row {
			texts[i][k] = format(v, r.Types[k])
		}
	}
	if r.Sort == RowSort {
		slices.SortFunc(texts, slices.Compare)
	}
	values := slices.Concat(texts...)
	if r.Sort == ValueSort {
		slices.Sort(values)
	}
	switch {
	case r.isHashed(), len(r.Expected) == 0 && layout.Threshold > 0 && len(values) > layout.Threshold:
		return []string{hash(values)}
	case layout.Rows && r.Sort != ValueSort:
		values = values[:0]
		for _, row := range texts {
			values = append(values, strings.Join(row, " | "))
		}
	}
	return values
}

func (r *Record) isHashed() bool {
	return slices.ContainsFunc(r.Expected, func(line string) bool {
		count, _, found := strings.Cut(line, hashing)
		_, err := strconv.Atoi(count)
		return found && err == nil
	})
}

func hash(values []string) string {
	var text []byte
	for _, v := range values {
		text = append(append(text, v...), '\n')
	}
	return fmt.Sprintf("%d%s%x", len(values), hashing, md5.Sum(text))
}

func format(v scalar.Value, letter byte) string {
	isNumber := v.Kind() == scalar.KindBool || scalar.Type{Kind: v.Kind()}.IsNumeric()
	switch {
	case isNumber && letter == 'I':
		return truncated(v)
	case isNumber && letter == 'R':
		return strconv.FormatFloat(v.Float(), 'f', 3, 64)
	}
	text := []byte(v.String())
	for i, b := range text {
		if b < ' ' || b > '~' {
			text[i] = '@'
		}
	}
	if len(text) == 0 {
		return "(empty)"
	}
	return string(text)
}

func truncated(v scalar.Value) string {
	var whole string
	if v.Kind() == scalar.KindBigInt || v.Kind() == scalar.KindDecimal {
		whole, _, _ = strings.Cut(v.String(), ".")
	} else {
		whole = strconv.FormatFloat(math.Trunc(v.Float()), 'f', 0, 64)
	}
	if whole == "-0" {
		return "0"
	}
	return whole
}
