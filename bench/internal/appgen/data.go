package appgen

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Rows are created at a steady rate over two years.
var epoch = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

const (
	day     = 24 * time.Hour
	history = 730 * day
)

// statuses go from the commonest to the rarest.
var statuses = []string{"done", "active", "cancelled", "pending", "failed"}

var words = strings.Fields("Alder Birch Cedar Dune Ember Fjord Grove Heath Isle Jade Kelp Larch Moss Nook Oak Pine")

// fill gives a table its columns and their values.
func (t *Table) fill(r random, key, clock string, references []*column) {
	add := func(name, typ string, nullable bool, value func(int) string) {
		t.columns = append(t.columns, &column{name: name, typ: typ, nullable: nullable, value: value})
	}
	add("id", key, false, func(row int) string { return strconv.Itoa(row + 1) })
	t.fillReferences(r, references)
	word, number := r.noise(), r.noise()
	add("name", pick(r, "text", "varchar(80)"), false, func(row int) string {
		return fmt.Sprint(words[int(word(row)*float64(len(words)))], " ", int(number(row)*float64(t.Rows)))
	})
	if t.Name == "users" {
		add("email", "text", false, func(row int) string { return fmt.Sprintf("User%d@example.com", row+1) })
	}
	add("status", pick(r, "text", "varchar(20)"), false, t.statusValues(r))
	amount, most := r.noise(), pick(r, 100.0, 5000, 100000)
	add("amount", pick(r, "int", "int", "numeric(12,2)"), false, func(row int) string {
		return strconv.Itoa(int(math.Pow(amount(row), 3) * most))
	})
	add("created_at", clock, false, func(row int) string { return timestamp(t.created(row)) })
	delay := r.noise()
	later := func(row int) string {
		return timestamp(t.created(row).Add(time.Duration(delay(row) * float64(90*day))))
	}
	if r.chance(0.5) {
		add("updated_at", clock, true, sometimesNull(r, 0.3, later))
	}
	if r.chance(0.4) {
		add("deleted_at", clock, true, sometimesNull(r, 0.95, later))
	}
	if r.chance(0.5) {
		flag, share := r.noise(), pick(r, 0.01, 0.2, 0.9)
		add("flagged", "boolean", false, func(row int) string { return strconv.FormatBool(flag(row) < share) })
	}
	if r.chance(0.5) {
		length, longest := r.noise(), pick(r, 10.0, 40)
		add("body", "text", false, func(row int) string { return strings.Repeat("lorem ", 1+int(length(row)*longest)) })
	}
}

func (t *Table) created(row int) time.Time {
	return epoch.Add(history / time.Duration(t.Rows) * time.Duration(row))
}

// timestamp writes a zone, which the type without one ignores.
func timestamp(at time.Time) string { return at.Format(time.DateTime) + "+00" }

func sometimesNull(r random, share float64, value func(int) string) func(int) string {
	null := r.noise()
	return func(row int) string {
		if null(row) < share {
			return ""
		}
		return value(row)
	}
}

// statusValues makes each status several times rarer than the last. In some tables, it is the newest rows that wait.
func (t *Table) statusValues(r random) func(int) string {
	noise, ratio, byAge := r.noise(), pick(r, 0.1, 0.25, 0.4), r.chance(0.5)
	return func(row int) string {
		if byAge && row >= t.Rows*99/100 && noise(row) > 0.4 {
			return "pending"
		}
		rank := math.Log(noise(row)) / math.Log(ratio)
		return statuses[int(min(rank, float64(len(statuses)-1)))]
	}
}

// fillReferences spreads each reference evenly, with a skew, or in the order in which the rows were created.
func (t *Table) fillReferences(r random, references []*column) {
	var previous func(int) float64
	for _, c := range references {
		noise := r.noise()
		// place is where in its table the referenced row is, from 0 to 1.
		place := pick(r,
			noise,
			func(row int) float64 { return math.Pow(noise(row), 2) },
			func(row int) float64 { return math.Pow(noise(row), 3) },
			func(row int) float64 { return float64(row) / float64(t.Rows) * (1 - noise(row)/100) },
		)
		if previous != nil && c.target.Rows <= small.most && r.chance(0.3) {
			place = previous // as a user's orders are all in one store
		}
		previous = place
		reach := float64(c.target.Rows) * pick(r, 1, 1, 0.9) // the newest rows may have no children yet
		c.value = func(row int) string { return strconv.Itoa(1 + int(place(row)*reach)) }
		if c.target == t {
			c.value = treeValues(r)
		}
		if c.nullable {
			c.value = sometimesNull(r, pick(r, 0.02, 0.2, 0.7), c.value)
		}
		t.columns = append(t.columns, c)
	}
}

// treeValues gives each row but the first an earlier one for its parent.
func treeValues(r random) func(int) string {
	noise, children := r.noise(), pick(r, 2.0, 5, 10)
	return func(row int) string {
		if row == 0 {
			return ""
		}
		return strconv.Itoa(1 + int(float64(row)/children*(1-noise(row)/4)))
	}
}

// fillLinks ties rows of one table to a few of another each, some of which are far more popular than the rest.
func (t *Table) fillLinks(r random, from, to *column) {
	each, noise := r.between(2, 4), r.noise()
	linked := min(from.target.Rows, huge.least/each)
	t.Rows, t.columns = linked*each, []*column{from, to}
	from.value = func(row int) string { return strconv.Itoa(1 + row/each*from.target.Rows/linked) }
	to.value = func(row int) string {
		// Each of a row's links has its own share of the targets, so that no pair repeats.
		return strconv.Itoa(1 + row%each + each*int(math.Pow(noise(row), 3)*float64(to.target.Rows/each)))
	}
}

// Row returns a row, counted from zero, as a line in the text format of COPY.
func (t *Table) Row(row int) string {
	values := make([]string, len(t.columns))
	for i, c := range t.columns {
		values[i] = cmp.Or(c.value(row), `\N`)
	}
	return strings.Join(values, "\t") + "\n"
}
