package crosscheck

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/weir/weir/internal/querygen"
	"github.com/weir/weir/internal/slt"
)

// String returns the failure as a sqllogictest file, with the oracle's answer.
func (f *Failure) String() string {
	var b strings.Builder
	comment(&b, fmt.Sprintf("Wrong in %s: %v\n%s", f.Stage, f.Err, f.Plan))
	if f.Query.Unlimited != nil {
		comment(&b, "A limit leaves the rows open: the answer below is one of several.")
	}
	b.WriteString("\nset layout rows\n\n")
	tables := f.tablesUsed()
	for _, t := range tables {
		b.WriteString("statement ok\n" + strings.Join(t.Statements(), ";\n") + "\n\n")
	}
	for _, trial := range f.Trials {
		trial.write(&b, tables)
	}
	if len(f.Query.Params) > 0 {
		params := strings.Fields(strings.Trim(fmt.Sprint(f.Query.Params), "[]"))
		fmt.Fprintf(&b, "set params %s\n\n", strings.Join(params, ", "))
	}
	record := slt.Record{Kind: slt.Query, Types: f.Query.Types(), Sort: slt.RowSort}
	if len(f.Query.Sorted) == len(record.Types) && slices.IsSorted(f.Query.Sorted) {
		record.Sort = slt.NoSort
	}
	fmt.Fprintf(&b, "query %s %s\n%s\n----\n", record.Types, record.Sort, f.Query.SQL)
	for _, line := range record.Answer(f.Want, slt.Layout{Rows: true}) {
		b.WriteString(line + "\n")
	}
	return b.String()
}

func comment(b *strings.Builder, text string) {
	for line := range strings.Lines(strings.TrimSpace(text) + "\n") {
		b.WriteString("# " + line)
	}
}

// tablesUsed returns the tables that the query names, and those that they refer to.
func (c Case) tablesUsed() (used []querygen.Table) {
	text := c.Query.SQL
	for _, t := range slices.Backward(c.DB.Tables) {
		if strings.Contains(text, " "+t.Name+" ") || strings.Contains(text, "("+t.Name+" ") {
			used, text = slices.Insert(used, 0, t), text+t.Statements()[0]
		}
	}
	return used
}

func (t Trial) write(b *strings.Builder, tables []querygen.Table) {
	fmt.Fprintf(b, "set workers %d\n\n", t.Workers)
	if t.Exhaustive {
		b.WriteString("set exhaustive on\n\n")
	}
	if t.Enumerator != "" {
		fmt.Fprintf(b, "set enumerator %s\n\n", t.Enumerator)
	}
	if t.Budget > 0 {
		fmt.Fprintf(b, "set budget %d\n\n", t.Budget)
	}
	if len(t.Disable) > 0 {
		fmt.Fprintf(b, "set disable %s\n\n", strings.Join(t.Disable, ", "))
	}
	t.writeCapabilities(b)
	for _, table := range tables {
		known := t.Stats.Get(table.FullName())
		if known == nil {
			fmt.Fprintf(b, "stats %s rows=1000\n\n", table.Name)
			continue
		}
		fmt.Fprintf(b, "stats %s rows=%.0f\n", table.Name, known.Rows)
		for _, column := range table.Columns {
			if c := known.Columns[column.Name]; c != nil {
				fmt.Fprintf(b, "%s distinct=%.0f\n", column.Name, c.Distinct)
			}
		}
		b.WriteString("\n")
	}
}

func (t Trial) writeCapabilities(b *strings.Builder) {
	set := func(name string, list any) {
		fmt.Fprintf(b, "set %s %s\n\n", name, strings.Join(strings.Fields(strings.Trim(fmt.Sprint(list), "[]")), ", "))
	}
	if t.Operators != nil {
		set("operators", t.Operators)
	}
	for _, operator := range slices.Sorted(maps.Keys(t.Capabilities.Joins)) {
		set("joins "+operator, t.Capabilities.Joins[operator])
	}
	if t.Capabilities.Forms != nil {
		set("forms", t.Capabilities.Forms)
	}
	if t.Capabilities.Functions != nil {
		set("functions", t.Capabilities.Functions)
	}
}
