package frontend

import (
	"slices"

	"github.com/sqlc-dev/oliphant/ast"

	"github.com/weir/weir/catalog"
)

func (d *definer) alterTable(stmt *ast.AlterTableStmt) {
	if !slices.Contains([]ast.ObjectType{ast.ObjectType_OBJECT_TABLE, ast.ObjectType_OBJECT_MATVIEW}, stmt.Objtype) {
		d.skip("this form of ALTER")
		return
	}
	// Older dumps alter sequences and views as tables.
	if _, isTable := d.existing(d.nameOf(stmt.Relation)).(*catalog.Table); !isTable &&
		(stmt.MissingOk || d.lenient && !addsConstraint(stmt)) {
		return
	}
	if d.alterPartitions(stmt) {
		return
	}
	if slices.ContainsFunc(stmt.Cmds, takesAway) {
		d.settleForeignKeys()
	}
	t := d.draftOf(d.findTable(stmt.Relation))
	// As in PostgreSQL, what is dropped goes first.
	for _, first := range []bool{true, false} {
		for _, n := range stmt.Cmds {
			if takesAway(n) == first {
				d.alter(t, n.GetAlterTableCmd())
			}
		}
	}
	d.commit(t)
	if slices.ContainsFunc(stmt.Cmds, takesAway) {
		d.forgetBrokenReferences()
	}
	if stmt.Relation.Inh && !t.foreign {
		d.passDown(t.Table, stmt.Cmds)
	}
}

func addsConstraint(stmt *ast.AlterTableStmt) bool {
	return slices.ContainsFunc(stmt.Cmds, func(n *ast.Node) bool {
		return n.GetAlterTableCmd().GetDef().GetConstraint() != nil
	})
}

func (d *definer) alter(t *draft, cmd *ast.AlterTableCmd) {
	switch cmd.Subtype {
	case ast.AlterTableType_AT_AddConstraint:
		d.constrain(t, cmd.Def.GetConstraint(), nil)
	case ast.AlterTableType_AT_SetNotNull, ast.AlterTableType_AT_DropNotNull:
		at := t.ordinal(cmd.Name, d.here())
		t.Columns[at].NotNull = cmd.Subtype == ast.AlterTableType_AT_SetNotNull
		if !t.Columns[at].NotNull && slices.Contains(primaryKey(t.Table), at) {
			fail(d.here(), "column %q is in a primary key", cmd.Name)
		}
	case ast.AlterTableType_AT_ColumnDefault:
		c := &t.Columns[t.ordinal(cmd.Name, d.here())]
		c.Default, c.Counts = nil, false
		if cmd.Def != nil {
			c.Default = d.defaultValue(cmd.Def, c.Type)
		}
	case ast.AlterTableType_AT_AddIdentity:
		c := &t.Columns[t.ordinal(cmd.Name, d.here())]
		c.Default = engineDefault(c.Type)
	case ast.AlterTableType_AT_EnableRowSecurity, ast.AlterTableType_AT_DisableRowSecurity:
		t.RowSecurity = cmd.Subtype == ast.AlterTableType_AT_EnableRowSecurity
	case ast.AlterTableType_AT_SetRelOptions:
		d.setOptions(t, cmd.Def.GetList().GetItems())
	case ast.AlterTableType_AT_AddColumn:
		d.skip("ADD COLUMN outside a schema")
		if _, exists := t.lookup(cmd.Def.GetColumnDef().Colname); exists && cmd.MissingOk {
			return
		}
		d.declareColumn(t, cmd.Def.GetColumnDef(), len(t.Columns))
		d.constrainColumn(t, cmd.Def.GetColumnDef())
	case ast.AlterTableType_AT_AddInherit:
		d.inherit(t, cmd.Def.GetRangeVar())
	case ast.AlterTableType_AT_DropColumn, ast.AlterTableType_AT_DropConstraint, ast.AlterTableType_AT_AlterColumnType,
		ast.AlterTableType_AT_AlterConstraint:
		d.migrate(t, cmd)
	default:
		d.skip("this form of ALTER TABLE")
	}
}
