package frontend_test

import (
	"strings"
	"testing"

	"github.com/weir/weir/catalog"
	"github.com/weir/weir/frontend"
)

func TestPromisesAcrossParentsAndChildren(t *testing.T) {
	const (
		plain   = "CREATE TABLE p (a int NOT NULL CHECK (a > 0));"
		divided = "CREATE TABLE p (a int NOT NULL CHECK (a > 0)) PARTITION BY LIST (a);"
		heir    = "CREATE TABLE c () INHERITS (p);"
		part    = "CREATE TABLE c PARTITION OF p DEFAULT;"
	)
	for _, test := range []struct{ ddl, table, want string }{
		{plain + heir + "ALTER TABLE p ALTER a DROP NOT NULL", "c", "a"},
		{plain + heir + "ALTER TABLE ONLY p ALTER a DROP NOT NULL", "c", "a!"},
		{plain + heir + "ALTER TABLE c ADD PRIMARY KEY (a); ALTER TABLE p ALTER a DROP NOT NULL", "c", "a!"},
		{plain + heir + "CREATE TABLE g () INHERITS (c); ALTER TABLE p ADD b int NOT NULL", "g", "a! b!"},
		{plain + heir + "DROP TABLE c; CREATE TABLE c (a int); ALTER TABLE p ALTER a SET NOT NULL", "c", "a"},
		{plain + "CREATE FOREIGN TABLE f () INHERITS (p) SERVER s", "p", "a"},
		{plain + heir + "ALTER TABLE c RENAME TO d; ALTER TABLE p ALTER a DROP NOT NULL", "d", "a"},
		{divided + part, "p", "a! check"},
		{divided + part + "ALTER TABLE p ADD b int", "c", "a! b"},
		{divided + "CREATE FOREIGN TABLE f PARTITION OF p DEFAULT SERVER s", "f", "a"},
		{divided + "CREATE FOREIGN TABLE f PARTITION OF p DEFAULT SERVER s", "p", "a"},
		{divided + `CREATE FOREIGN TABLE f (a int NOT NULL) SERVER s; ALTER TABLE ONLY p ATTACH PARTITION f DEFAULT;
			ALTER TABLE p ADD CHECK (a < 9)`, "p", "a"},
	} {
		loader := frontend.Loader{Catalog: catalog.NewMemory()}
		if err := loader.Load(test.ddl); err != nil {
			t.Fatalf("%s: %v", test.ddl, err)
		}
		relation, err := loader.Catalog.Relation(catalog.Name{Name: test.table})
		if err != nil {
			t.Fatal(err)
		}
		if got := promisesOf(relation.(*catalog.Table)); got != test.want {
			t.Errorf("%s: table %s has %q, want %q", test.ddl, test.table, got, test.want)
		}
	}
}

// promisesOf lists the columns, with a ! after those that are NOT NULL, and then the checks.
func promisesOf(t *catalog.Table) string {
	var words []string
	for _, c := range t.Columns {
		if c.NotNull {
			c.Name += "!"
		}
		words = append(words, c.Name)
	}
	return strings.Join(words, " ") + strings.Repeat(" check", len(t.Checks))
}

func TestSchemaThatWouldLeaveAFalsePromise(t *testing.T) {
	const domain = "CREATE DOMAIN d AS int NOT NULL CONSTRAINT c CHECK (value > 0); CREATE TABLE t (a d);"
	for ddl, want := range map[string]string{
		domain + "ALTER DOMAIN d DROP CONSTRAINT c":                                       "dropping a constraint",
		domain + "ALTER DOMAIN d DROP NOT NULL":                                           "dropping a constraint",
		"CREATE TABLE p (a int); CREATE TABLE c () INHERITS (p); ALTER TABLE p INHERIT c": "cannot inherit from itself",
	} {
		loader := frontend.Loader{Catalog: catalog.NewMemory()}
		if err := loader.Load(ddl); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", ddl, err, want)
		}
	}
}
