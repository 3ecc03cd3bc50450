package stats

import (
	"slices"
	"strings"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/scalar"
)

// The limits on the join keys that are analyzed.
const (
	maxKeyTables  = 32
	maxKeyColumns = 4
	maxTableKeys  = 24
)

// tableColumn is a column of a table, by its ordinal.
type tableColumn struct {
	table   *catalog.Table
	ordinal int
}

func (c tableColumn) declared() *catalog.Column { return &c.table.Columns[c.ordinal] }

// family is columns that seem to hold the same kind of key. A wrong guess wastes space and does no other harm, since
// the counts of any columns' values are true, and only a query that equates them uses them.
type family struct {
	columns []tableColumn
}

type families map[tableColumn]*family

// sharedKeys returns the join keys that several tables have, each as its columns in those tables.
func sharedKeys(tables []*catalog.Table) [][]KeyColumns {
	f := findFamilies(tables)
	var shared [][]KeyColumns
	seen, used := map[[maxKeyColumns]*family]bool{}, map[*catalog.Table]int{}
	for _, table := range tables {
		for _, ordinals := range f.candidates(table) {
			var id [maxKeyColumns]*family
			for i, ordinal := range ordinals {
				id[i] = f[tableColumn{table, ordinal}]
			}
			list := id[:len(ordinals)]
			if slices.Contains(list, nil) {
				continue
			}
			slices.SortFunc(list, func(a, b *family) int { return strings.Compare(a.name(), b.name()) })
			if seen[id] {
				continue
			}
			seen[id] = true
			isSaturated := func(m KeyColumns) bool { return used[m.Table] >= maxTableKeys }
			members := slices.DeleteFunc(f.holders(list), isSaturated)
			members = members[:min(len(members), maxKeyTables)]
			if len(members) > 1 {
				shared = append(shared, members)
				for _, m := range members {
					used[m.Table]++
				}
			}
		}
	}
	return shared
}

func (f *family) name() string {
	return f.columns[0].declared().Name + "\x00" + f.columns[0].table.FullName().String()
}

// findFamilies puts together the columns that foreign keys link, and those that are named like keys and like each
// other.
func findFamilies(tables []*catalog.Table) families {
	f, byName, byStem := families{}, map[catalog.Name]*catalog.Table{}, map[string]tableColumn{}
	for _, table := range tables {
		byName[table.FullName()] = table
	}
	for _, table := range tables {
		for _, key := range table.ForeignKeys {
			for i, ordinal := range key.Columns {
				if target := byName[key.References]; target != nil && target.Ordinal(key.Referenced[i]) >= 0 {
					f.merge(tableColumn{target, target.Ordinal(key.Referenced[i])}, tableColumn{table, ordinal})
				}
			}
		}
		for ordinal := range table.Columns {
			c := tableColumn{table, ordinal}
			if stem := keyStem(c); stem == "" {
				continue
			} else if first, ok := byStem[stem]; ok {
				f.merge(first, c)
			} else {
				byStem[stem] = c
			}
		}
	}
	return f
}

func (f families) merge(a, b tableColumn) {
	if x, y := a.declared().Type, b.declared().Type; !alike(x.Kind, y.Kind) || x.Kind == scalar.KindOpaque {
		return
	}
	for _, c := range [...]tableColumn{a, b} {
		if f[c] == nil {
			f[c] = &family{[]tableColumn{c}}
		}
	}
	if into, from := f[a], f[b]; into != from {
		into.columns = append(into.columns, from.columns...)
		for _, c := range from.columns {
			f[c] = into
		}
	}
}

// keyStem returns what is left of a key's name without its table's prefix, so that o_custkey meets c_custkey and
// users.id meets user_id. It is empty for a column that does not look like a key.
func keyStem(c tableColumn) string {
	name := strings.ToLower(c.declared().Name)
	if prefix, rest, ok := strings.Cut(name, "_"); ok && len(c.table.Columns) > 1 &&
		!slices.ContainsFunc(c.table.Columns, func(o catalog.Column) bool {
			return !strings.HasPrefix(strings.ToLower(o.Name), prefix+"_")
		}) {
		name = rest
	}
	if name == "id" {
		name = strings.TrimSuffix(strings.ToLower(c.table.Name), "s") + name
	}
	holdsColumn := func(k catalog.Key) bool { return slices.Contains(k.Columns, c.ordinal) }
	keyed := slices.ContainsFunc(c.table.Keys, holdsColumn)
	endsName := func(s string) bool { return strings.HasSuffix(name, s) }
	if !keyed && !slices.ContainsFunc([]string{"id", "key", "_sk", "code"}, endsName) {
		return ""
	}
	return strings.ReplaceAll(name, "_", "")
}

// candidates lists the columns on which a table is likely to be joined: its foreign keys, and the leading columns of
// its keys. Where nothing is declared, they are the columns that other tables have too, and pairs of the first few.
func (f families) candidates(table *catalog.Table) [][]int {
	var lists [][]int
	for _, key := range table.ForeignKeys {
		lists = append(lists, key.Columns)
	}
	for _, key := range table.Keys {
		for n := min(2, len(key.Columns)); n <= len(key.Columns); n++ {
			lists = append(lists, key.Columns[:n])
		}
	}
	if len(lists) == 0 {
		var common []int
		for ordinal := range table.Columns {
			if f[tableColumn{table, ordinal}] != nil {
				common, lists = append(common, ordinal), append(lists, []int{ordinal})
			}
		}
		for i, a := range common[:min(len(common), 3)] {
			for _, b := range common[:i] {
				lists = append(lists, []int{b, a})
			}
		}
	}
	return slices.DeleteFunc(lists, func(list []int) bool { return len(list) > maxKeyColumns })
}

// holders returns the columns of each table that has all the families. Only a key of one column can be had twice.
func (f families) holders(list []*family) []KeyColumns {
	var members []KeyColumns
	for _, first := range list[0].columns {
		m := KeyColumns{Table: first.table, Ordinals: []int{first.ordinal}, Trend: -1}
		for _, other := range list[1:] {
			for ordinal := range first.table.Columns {
				if f[tableColumn{first.table, ordinal}] == other && !slices.Contains(m.Ordinals, ordinal) {
					m.Ordinals = append(m.Ordinals, ordinal)
					break
				}
			}
		}
		if len(m.Ordinals) == len(list) {
			members = append(members, m)
		}
	}
	return members
}

// chooseTrend names, in the table that has the most of a key's values, a column that tells early from late: a date, or
// a number in a key. Filters follow time more often than anything else, and so bins should. A number is its own trend.
func chooseTrend(members []KeyColumns, degrees []Degrees) {
	best, bestOrdinal := -1, -1
	for i, m := range members {
		for ordinal, c := range m.Table.Columns {
			dated := c.Type.Kind == scalar.KindDate || c.Type.Kind == scalar.KindTimestamp ||
				c.Type.Kind == scalar.KindTimestampTZ
			holdsColumn := func(k catalog.Key) bool { return slices.Contains(k.Columns, ordinal) }
			keyed := slices.ContainsFunc(m.Table.Keys, holdsColumn)
			if (dated || keyed && c.Type.IsInteger()) && (best < 0 || degrees[i].Values > degrees[best].Values) {
				best, bestOrdinal = i, ordinal
			}
		}
	}
	if best >= 0 {
		members[best].Trend = bestOrdinal
	}
}
