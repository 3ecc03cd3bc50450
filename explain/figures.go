package explain

import (
	"strconv"
	"strings"
)

// Figures this large are written with an exponent.
const largeFigure = 1e12

func formatRows(rows float64) string {
	if rows > 0 && rows < 1 {
		return strconv.FormatFloat(rows, 'g', 1, 64)
	}
	return formatFigure(rows, 0)
}

// countRows is formatRows with its unit.
func countRows(rows float64) string {
	if text := formatRows(rows); text != "1" {
		return text + " rows"
	}
	return "1 row"
}

// averageRows is countRows, with a decimal where that matters.
func averageRows(rows float64) string {
	if text := formatRatio(rows); rows > 1 && !strings.HasSuffix(text, ".0") {
		return text + " rows"
	}
	return countRows(rows)
}

func formatCount(n int64) string { return grouped(strconv.FormatInt(n, 10)) }

// formatRatio has a decimal where that matters.
func formatRatio(ratio float64) string {
	if ratio < 10 {
		return formatFigure(ratio, 1)
	}
	return formatFigure(ratio, 0)
}

// formatShare writes a fraction in percent.
func formatShare(share float64) string {
	if share > 1e-9 && share < 0.005 {
		return "<1%"
	}
	return formatFigure(100*share, 0) + "%"
}

func formatCost(cost float64) string { return formatFigure(cost, 1) }

func formatFigure(f float64, decimals int) string {
	if f >= largeFigure {
		return strconv.FormatFloat(f, 'e', 2, 64)
	}
	return grouped(strconv.FormatFloat(f, 'f', decimals, 64))
}

// grouped puts commas between the thousands of a number.
func grouped(number string) string {
	whole, _, _ := strings.Cut(number, ".")
	for i := len(whole) - 3; i > 0 && number[i-1] != '-'; i -= 3 {
		number = number[:i] + "," + number[i:]
	}
	return number
}
