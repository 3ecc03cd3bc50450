package appgen

// phrases are the parts that forms share. In one about a role, @ stands for its alias.
var phrases = map[string]string{
	"limit":   "LIMIT [1|5|10|10|20|20|25|50|100]",
	"page":    "LIMIT [10|20|25|50] [|||OFFSET 20|OFFSET 100]",
	"join":    "[JOIN|JOIN|LEFT JOIN]",
	"top":     "[1|2|3|3|5|10]",
	"measure": "[count(*)|count(*)|sum(c.amount)|max(c.created_at)|min(c.created_at)|max(c.amount)|avg(c.amount)]",

	// Conditions on p, by its relatives.
	"related": `[|||AND EXISTS (SELECT 1 FROM {c} WHERE {c.ref} = p.id {c.and})
		|AND NOT EXISTS (SELECT 1 FROM {s} WHERE {s.ref} = p.id {s.and})
		|AND p.id IN (SELECT {l.ref} FROM {l} WHERE {l.other} = {l:other})
		|AND {p.ref} IN (SELECT g.id FROM {g} WHERE {g.any})]`,
	// A value of p, from its relatives.
	"scalar": `[(SELECT {measure} FROM {c} WHERE {c.ref} = p.id {c.and})
		|(SELECT count(*) FROM {s} WHERE {s.ref} = p.id {s.and})
		|(SELECT c.[name|status|id] FROM {c} WHERE {c.ref} = p.id {c.and} ORDER BY {c.order} LIMIT 1)
		|EXISTS (SELECT 1 FROM {c} WHERE {c.ref} = p.id {c.and})
		|(SELECT g.name FROM {g} WHERE g.id = {p.ref})]`,

	"@.columns": "[{@.all}|{@.all}|@.id|@.id, @.name|@.id, @.name, @.status, @.created_at|@.id, @.amount]",
	"@.any":     "[{@.narrow}|{@.broad}]",
	"@.and":     "[|||AND {@.broad}|AND {@.broad}|AND {@.broad} AND {@.broad}]",
	"@.where":   "[|WHERE {@.broad} {@.and}|WHERE {@.narrow} {@.and}]",
	"@.newest":  "@.created_at DESC[|, @.id DESC]",
	// The rows after a cursor, in its order.
	"@.after": `[@.id > {@:id} ORDER BY @.id
		|@.created_at < {@:created_at} ORDER BY @.created_at DESC
		|(@.created_at, @.id) < ({@:created_at}, {@:id}) ORDER BY @.created_at DESC, @.id DESC
		|(@.created_at, @.id) > ({@:created_at}, {@:id}) ORDER BY @.created_at, @.id
		|(@.amount, @.id) > ({@:amount}, {@:id}) ORDER BY @.amount, @.id
		|(@.created_at < {@:created_at} OR @.created_at = {@:created_at} AND @.id < {@:id})
			ORDER BY @.created_at DESC, @.id DESC]`,
}
