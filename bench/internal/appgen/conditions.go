package appgen

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// narrow returns a condition that keeps a small part of a table. Mostly it is one that an index was made for.
func (w *writer) narrow(r role) string {
	c := pick(w.random, r.columns...)
	for !c.searched() || !c.indexed && w.chance(0.85) {
		c = pick(w.random, r.columns...)
	}
	name, row := r.alias+"."+c.name, w.IntN(r.Rows)
	value := w.literal(c, row)
	switch c.name {
	case "created_at":
		return w.period(r)
	case "name", "email":
		if slices.Contains(r.indexes, "(lower("+c.name+"))") && w.chance(0.7) {
			return fmt.Sprintf("lower(%s) = %s", name, w.expand("["+strings.ToLower(value)+"|lower("+value+")]"))
		}
		prefix := value[:min(len(value)-2, 8)]
		return pick(w.random, name+" = "+value, name+" LIKE "+prefix+"%'")
	}
	if c.target != nil && w.chance(0.5) { // any parent, and not one in proportion to its children
		value = fmt.Sprint(w.between(1, c.target.Rows))
	}
	if c.target != nil && c.target.Rows <= tiny.most || w.chance(0.6) {
		return name + " = " + value
	}
	list := w.list(r, c)
	return pick(w.random, name+" IN ("+list+")", name+" IN ("+list+")", name+" = ANY (ARRAY["+list+"])")
}

// searched reports whether applications look rows up by the column.
func (c *column) searched() bool {
	return c.target != nil || c.name == "id" || c.name == "name" || c.name == "email" || c.name == "created_at"
}

// broad returns a condition on a row's state, which may keep most of a table or little.
func (w *writer) broad(r role) string {
	forms := []string{
		"@.status = '[done|done|active|active|cancelled|pending|failed]'",
		"@.status [= 'pending'|= 'active'|<> 'done'|<> 'cancelled'|IN ('active', 'pending')|NOT IN ('done', 'failed')]",
		"@.amount [>|>=|<] {@:amount}",
		"@.created_at [>=|>=|<] '[2024-07-01|2025-01-01|2025-10-01|2025-12-01|2025-12-24]'",
	}
	for _, c := range r.columns {
		switch {
		case c.name == "deleted_at":
			forms = append(forms, "@.deleted_at IS NULL", "@.deleted_at IS [|||NOT ]NULL")
		case c.name == "flagged":
			forms = append(forms, "[@.flagged|NOT @.flagged|@.flagged = true]")
		case c.nullable:
			forms = append(forms, "@."+c.name+" IS [|NOT ]NULL")
		}
	}
	return w.about(r, pick(w.random, forms...))
}

// few returns a condition on the outer rows of a correlated subquery, which are fewer where no index serves it.
func (w *writer) few(r role) string {
	switch {
	case !w.holds("probed"):
		return w.about(r, "@.id [= {@:id}|IN ({@:id}, 3, 11)]")
	case r.Rows <= tiny.most && w.chance(0.5):
		return w.broad(r)
	}
	return w.narrow(r)
}

// period returns a condition that keeps the rows of some hours or days.
func (w *writer) period(r role) string {
	from := r.created(w.IntN(r.Rows)).Truncate(day)
	to := from.Add(pick(w.random, 6*time.Hour, day, day, 7*day, 30*day))
	form := pick(w.random,
		"@.created_at >= '$from' AND @.created_at < '$to'",
		"@.created_at >= '$from' AND @.created_at < '$to'",
		"@.created_at BETWEEN '$from' AND '$to'",
		"@.created_at > timestamp '2025-12-31' - interval '[6 hours|1 day|7 days]'",
		"[@.created_at::date = '$day'|date_trunc('day', @.created_at) = '$from']",
	)
	return w.about(r, strings.NewReplacer(
		"$from", from.Format(time.DateTime), "$to", to.Format(time.DateTime), "$day", from.Format(time.DateOnly),
	).Replace(form))
}

// order returns sort keys under which no two rows of the table tie.
func (w *writer) order(r role) string {
	forms := []string{
		"@.id[| DESC]", "@.created_at[| DESC| DESC]", "@.created_at DESC, @.id DESC", "@.created_at[| DESC], @.id",
		"[@.amount DESC, @.id|@.amount, @.id|@.name, @.id]",
	}
	if r.column("updated_at") != nil {
		forms = append(forms, "@.updated_at DESC[| NULLS LAST], @.id DESC")
	}
	return w.about(r, pick(w.random, forms...))
}
