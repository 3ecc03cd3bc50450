package appgen

import (
	"fmt"
	"strings"
	"time"
)

// Create returns the DDL of the bare table.
func (t *Table) Create() string {
	var columns []string
	for _, c := range t.columns {
		text := c.name + " " + c.typ
		if !c.nullable {
			text += " NOT NULL"
		}
		columns = append(columns, text)
	}
	ddl := fmt.Sprintf("CREATE TABLE %s (%s)", t.Name, strings.Join(columns, ", "))
	if !t.partitioned {
		return ddl + ";\n"
	}
	ddl += " PARTITION BY RANGE (created_at);\n"
	const partitions, months = 4, 6
	for i := range partitions {
		bound := func(i int) time.Time { return epoch.AddDate(0, i*months, 0) }
		ddl += fmt.Sprintf("CREATE TABLE %s_%d PARTITION OF %[1]s FOR VALUES FROM ('%[3]s') TO ('%s');\n",
			t.Name, i+1, timestamp(bound(i)), timestamp(bound(i+1)))
	}
	return ddl
}

// Constrain returns the DDL of the table's keys and indexes, which are quicker to make once it has its rows.
func (t *Table) Constrain() string {
	key := "id"
	switch {
	case t.link:
		key = t.columns[0].name + ", " + t.columns[1].name
	case t.partitioned:
		key = "id, created_at"
	}
	ddl := fmt.Sprintf("ALTER TABLE %s ADD PRIMARY KEY (%s);\n", t.Name, key)
	if t.column("email") != nil {
		ddl += fmt.Sprintf("ALTER TABLE %s ADD UNIQUE (email);\n", t.Name)
	}
	for _, c := range t.references() {
		if c.declared {
			ddl += fmt.Sprintf("ALTER TABLE %s ADD FOREIGN KEY (%s) REFERENCES %s;\n", t.Name, c.name, c.target.Name)
		}
	}
	for _, index := range t.indexes {
		ddl += fmt.Sprintf("CREATE INDEX ON %s %s;\n", t.Name, index)
	}
	return ddl
}
