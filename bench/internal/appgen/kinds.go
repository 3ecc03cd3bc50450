package appgen

// kind is a need of applications, and the ways in which they write it. See writer for the notation, and role for the
// aliases. Each kind is as likely as any other, and so is each of its forms.
type kind struct {
	name  string
	forms []string
}

var kinds = []kind{
	{"lookup", []string{
		`SELECT {c.columns} FROM {c} WHERE c.id = {c:id} {c.and} [|LIMIT 1]`,
		`SELECT {p.columns} FROM {p} WHERE {p.narrow} {p.and}`,
		`SELECT {c.columns}, p.name, o.name FROM {c} {join} {p} ON p.id = {c.ref} {join} {o} ON o.id = {c.other}
			WHERE c.id [= {c:id}|IN ({c:id*})]`,
		`SELECT {c.columns}, p.name, g.name FROM {c} {join} {p} ON p.id = {c.ref} {join} {g} ON g.id = {p.ref}
			WHERE {c.narrow} {c.and}`,
		`SELECT {c.columns} FROM {c}
			WHERE ({c.ref}, c.status) IN (({c:ref}, {c:status}), (7, 'active'), (11, 'done'))`,
	}},
	{"children", []string{
		`{if sparse} SELECT {c.columns} FROM {c} WHERE {c.ref} [= {c:ref}|IN ({p:id*})] {c.and} [|ORDER BY {c.order}]`,
		`{if sparse} SELECT p.name, {c.columns} FROM {p} {join} {c} ON {c.ref} = p.id {c.and} WHERE {p.narrow}`,
		`{if sparse} SELECT c.id, {k.columns} FROM {p} JOIN {c} ON {c.ref} = p.id {join} {k} ON {k.ref} = c.id
			WHERE p.id = {p:id} {c.and}`,
		`SELECT p.id, p.name, count(c.id), max(c.created_at) FROM {p} LEFT JOIN {c} ON {c.ref} = p.id {c.and}
			WHERE {p.narrow} GROUP BY p.id`,
		`{if sparse} SELECT p.id, p.name, {c.columns} FROM (SELECT * FROM {p} {p.where} ORDER BY {p.order} {page}) p
			LEFT JOIN {c} ON {c.ref} = p.id`,
	}},
	{"page", []string{
		`SELECT {c.columns} FROM {c} {c.where} ORDER BY {c.order} {page}`,
		`SELECT {c.columns} FROM {c} WHERE {c.ref} = {c:ref} {c.and} ORDER BY {c.order} {page}`,
		`SELECT {p.columns} FROM {p} WHERE {p.any} {related} ORDER BY {p.order} {page}`,
		`SELECT {c.columns} FROM {c} WHERE c.status = '[pending|failed]' {c.and}
			ORDER BY [c.created_at|c.amount, c.id|c.id] {limit}`,
	}},
	{"joined page", []string{
		`SELECT {c.columns}, p.name FROM {c} {join} {p} ON p.id = {c.ref} {c.where} ORDER BY {c.order} {page}`,
		`SELECT {c.columns}, p.name, o.name FROM {c} {join} {p} ON p.id = {c.ref} {join} {o} ON o.id = {c.other}
			WHERE [{c.any}|{p.any}|{o.any}] {c.and} ORDER BY {c.order} {page}`,
		`SELECT {c.columns}, g.name FROM {c} JOIN {p} ON p.id = {c.ref} JOIN {g} ON g.id = {p.ref}
			WHERE {g.any} {p.and} ORDER BY {c.order} {page}`,
		`SELECT p.name, {c.columns} FROM {p} {join} {c} ON {c.ref} = p.id {p.where} ORDER BY {p.order}, c.id {page}`,
	}},
	{"deep page", []string{
		`SELECT {c.columns} FROM {c} [|WHERE {c.broad}] ORDER BY {c.order} LIMIT 20 OFFSET [500|2000|10000]`,
		`SELECT {c.columns}, p.name, o.name FROM {c} {join} {p} ON p.id = {c.ref} LEFT JOIN {o} ON o.id = {c.other}
			[|WHERE {c.broad}] ORDER BY {c.order} LIMIT 20 OFFSET [500|2000|10000]`,
	}},
	{"keyset", []string{
		`SELECT {c.columns} FROM {c} WHERE [|{c.broad} AND|{c.ref} = {c:ref} AND] {c.after} {limit}`,
		`SELECT {c.columns}, p.name FROM {c} {join} {p} ON p.id = {c.ref}
			WHERE [|{c.broad} AND|{p.broad} AND] {c.after} {limit}`,
		`SELECT {c.columns} FROM {c} WHERE ({c.ref}, c.created_at) > ({c:ref}, {c:created_at})
			ORDER BY {c.ref}, c.created_at {limit}`,
	}},
	{"distinct page", []string{
		`SELECT DISTINCT {p.all} FROM {p} {join} {c} ON {c.ref} = p.id WHERE {c.any} {p.and} ORDER BY {p.order} {page}`,
		`{if sparse} SELECT DISTINCT p.id, p.name FROM {p} LEFT JOIN {c} ON {c.ref} = p.id
			LEFT JOIN {s} ON {s.ref} = p.id WHERE [{c.any}|{p.any}] ORDER BY p.id [|DESC] {page}`,
		`SELECT p.id FROM {p} JOIN {c} ON {c.ref} = p.id {c.where} GROUP BY p.id ORDER BY {p.order} {page}`,
	}},
	{"feed", []string{
		`SELECT {c.columns} FROM {l} JOIN {c} ON {c.ref} = {l.ref} WHERE {l.other} = {l:other} {c.and}
			ORDER BY {c.order} {limit}`,
		`SELECT {c.columns} FROM {c} WHERE {c.ref} IN ({c:ref*}) {c.and} ORDER BY {c.order} {limit}`,
		`SELECT {c.columns} FROM {c} WHERE {c.ref} IN (SELECT p.id FROM {p} WHERE {p.narrow})
			ORDER BY {c.newest} {limit}`,
	}},
	{"top-N per group", []string{
		`SELECT p.id, x.* FROM {p},
			LATERAL (SELECT {c.columns} FROM {c} WHERE {c.ref} = p.id {c.and} ORDER BY {c.order} LIMIT {top}) x
			WHERE {p.few}`,
		`{if probed} SELECT p.name, x.* FROM (SELECT * FROM {p} {p.where} ORDER BY {p.order} {page}) p
			LEFT JOIN LATERAL (SELECT {c.columns} FROM {c} WHERE {c.ref} = p.id ORDER BY {c.newest} LIMIT {top}) x
			ON true`,
		`SELECT * FROM (SELECT {c.columns}, [row_number|rank]() OVER (PARTITION BY {c.ref} ORDER BY {c.order}) AS place
			FROM {c} WHERE {c.ref} IN ({p:id*}) {c.and}) x WHERE place <= {top}`,
		`SELECT p.name, x.id FROM {p} {join} (SELECT c.id, {c.ref} AS owner,
			row_number() OVER (PARTITION BY {c.ref} ORDER BY {c.order}) AS place FROM {c}) x
			ON x.owner = p.id AND x.place <= {top} WHERE {p.narrow}`,
	}},
	{"latest row", []string{
		`SELECT DISTINCT ON ({c.ref}) {c.columns} FROM {c} [WHERE {c.ref} IN ({p:id*})|WHERE {c.narrow}|{if small}]
			ORDER BY {c.ref}, {c.newest}`,
		`SELECT p.name, {c.columns} FROM {p}
			JOIN (SELECT {d.ref} AS owner, max(d.created_at) AS latest FROM {d} GROUP BY {d.ref}) x ON x.owner = p.id
			JOIN {c} ON {c.ref} = x.owner AND c.created_at = x.latest WHERE {p.few}`,
		`{if sparse} SELECT {c.columns} FROM {c} LEFT JOIN {d} ON {d.ref} = {c.ref} AND d.created_at > c.created_at
			WHERE d.id IS NULL AND {c.ref} IN ({p:id*})`,
		`{if sparse} {if probed} SELECT {c.columns} FROM {c} WHERE {c.ref} IN ({p:id*}) AND
			[NOT EXISTS (SELECT 1 FROM {d} WHERE {d.ref} = {c.ref} AND d.id > c.id)
			|c.created_at = (SELECT max(d.created_at) FROM {d} WHERE {d.ref} = {c.ref})]`,
		`SELECT p.name, {c.columns} FROM {p} {join} {c}
			ON c.id = (SELECT d.id FROM {d} WHERE {d.ref} = p.id ORDER BY {d.newest} LIMIT 1) WHERE {p.few}`,
		`SELECT {c.columns} FROM {c}
			WHERE c.id IN (SELECT max(d.id) FROM {d} WHERE {d.ref} IN ({p:id*}) GROUP BY {d.ref})`,
	}},
	{"as of", []string{
		`SELECT p.id, (SELECT c.amount FROM {c} WHERE c.created_at <= p.created_at ORDER BY {c.newest} LIMIT 1)
			FROM {p} WHERE p.id IN ({p:id*})`,
		`SELECT p.id, (SELECT c.status FROM {c} WHERE {c.ref} = p.id AND c.created_at <= {c:created_at}
			ORDER BY {c.newest} LIMIT 1) FROM {p} WHERE {p.few}`,
		`{if probed} SELECT c.id, x.id FROM {c} LEFT JOIN LATERAL (SELECT d.id FROM {d}
			WHERE {d.ref} = {c.ref} AND d.created_at < c.created_at ORDER BY {d.newest} LIMIT 1) x ON true
			WHERE c.id IN ({c:id*})`,
		`SELECT p.id, {measure} FROM {p} JOIN {c} ON c.created_at >= p.created_at
			AND c.created_at < p.created_at + interval '[1 hour|1 day]' WHERE p.id IN ({p:id*}) GROUP BY p.id`,
	}},
	{"scalar subquery", []string{
		`SELECT {p.columns}, {scalar} [|, {scalar}|, {scalar}, {scalar}] FROM {p} WHERE {p.few}`,
		`{if probed} SELECT {p.columns}, {scalar} [|, {scalar}] FROM {p} {p.where} ORDER BY {p.order} {page}`,
		`SELECT p.id, (SELECT {measure} FROM {c} WHERE {c.ref} = p.id {c.and}) AS figure FROM {p} WHERE {p.few}
			ORDER BY figure DESC, p.id {limit}`,
		`SELECT {c.columns}, (SELECT p.name FROM {p} WHERE p.id = {c.ref}) FROM {c} {c.where}
			ORDER BY {c.order} {page}`,
		`SELECT {c.columns} FROM {c} WHERE {c.ref} = (SELECT p.id FROM {p} {p.where} ORDER BY {p.order} LIMIT 1)
			ORDER BY {c.order} {limit}`,
	}},
	{"fallback", []string{
		`SELECT coalesce((SELECT p.amount FROM {p} WHERE p.id = {p:id}), (SELECT max(c.amount) FROM {c} {c.where}))`,
		`SELECT p.id, CASE WHEN {p.broad} THEN (SELECT count(*) FROM {c} WHERE {c.ref} = p.id) ELSE 0 END
			FROM {p} WHERE {p.few}`,
	}},
	{"count threshold", []string{
		`SELECT {p.columns} FROM {p} WHERE {p.few}
			AND (SELECT count(*) FROM {c} WHERE {c.ref} = p.id {c.and}) [> 0|= 0|>= 3|< 5|> 10]`,
		`SELECT p.id FROM {p} JOIN {c} ON {c.ref} = p.id WHERE {p.narrow} GROUP BY p.id HAVING count(*) >= {top}`,
		`SELECT count(*) > [0|100] FROM {c} WHERE {c.any}`,
	}},
	{"exists", []string{
		`SELECT {p.columns} FROM {p} WHERE {p.few} AND EXISTS (SELECT 1 FROM {c} WHERE {c.ref} = p.id {c.and})`,
		`SELECT {p.columns} FROM {p} WHERE EXISTS (SELECT 1 FROM {c} WHERE {c.ref} = p.id AND {c.any}) {related}
			ORDER BY {p.order} {page}`,
		`SELECT {p.columns} FROM {p} WHERE {p.few} AND EXISTS (SELECT 1 FROM {c} WHERE {c.ref} = p.id
			AND EXISTS (SELECT 1 FROM {k} WHERE {k.ref} = c.id {k.and}))`,
		`SELECT EXISTS (SELECT 1 FROM {c} [|JOIN {p} ON p.id = {c.ref} {p.and}] WHERE {c.any} {c.and})`,
		`SELECT 1 AS one FROM {c} WHERE {c.any} {c.and} LIMIT 1`,
	}},
	{"not exists", []string{
		`SELECT {p.columns} FROM {p} WHERE {p.few} AND NOT EXISTS (SELECT 1 FROM {c} WHERE {c.ref} = p.id {c.and})`,
		`SELECT {p.columns} FROM {p} WHERE NOT EXISTS (SELECT 1 FROM {c} WHERE {c.ref} = p.id {c.and}) {p.and}
			ORDER BY {p.order} {page}`,
		`SELECT {p.columns} FROM {p} LEFT JOIN {c} ON {c.ref} = p.id {c.and} WHERE c.id IS NULL AND {p.any}
			ORDER BY {p.order} {limit}`,
	}},
	{"in", []string{
		`SELECT {p.columns} FROM {p} WHERE p.id IN (SELECT {c.ref} FROM {c} WHERE {c.narrow} {c.and}) {p.and}`,
		`SELECT {measure} FROM {c} WHERE {c.ref} IN (SELECT p.id FROM {p} WHERE {p.narrow}
			[|AND {p.ref} IN (SELECT g.id FROM {g} WHERE {g.broad})]) {c.and}`,
		`SELECT {p.columns} FROM {p} WHERE p.id IN (SELECT {c.ref} FROM {c} {c.where} ORDER BY {c.order} {limit})`,
	}},
	{"not in", []string{
		`SELECT {p.columns} FROM {p} WHERE {p.few} AND p.id NOT IN (SELECT {c.ref} FROM {c} WHERE {c.any})`,
		`SELECT {c.columns} FROM {c} WHERE {c.ref} NOT IN (SELECT p.id FROM {p} WHERE {p.any}) {c.and}
			ORDER BY {c.order} {page}`,
		`SELECT count(*) FROM {p} WHERE p.id NOT IN (SELECT {c.ref} FROM {c} WHERE {c.narrow} AND {c.ref} IS NOT NULL)`,
	}},
	{"or of columns", []string{
		`SELECT [{c.columns}|count(*)] FROM {c} WHERE ({c.narrow} OR {c.narrow} [|OR {c.narrow}]) {c.and}`,
		`SELECT {c.columns}, p.name FROM {c} {join} {p} ON p.id = {c.ref}
			WHERE {c.ref} = {c:ref} OR {c.other} = {c:other} ORDER BY {c.order} {page}`,
		`SELECT {c.columns} FROM {c} WHERE ({c.narrow} AND {c.broad}) OR ({c.narrow} AND {c.broad})
			ORDER BY {c.order} {limit}`,
	}},
	{"or of tables", []string{
		`SELECT {c.columns} FROM {c} {join} {p} ON p.id = {c.ref} WHERE {p.narrow} OR {c.narrow}
			ORDER BY {c.order} {limit}`,
		`SELECT {measure} FROM {c} WHERE {c.narrow} OR {c.ref} IN (SELECT p.id FROM {p} WHERE {p.narrow})`,
		`{if probed} SELECT {p.columns} FROM {p} WHERE {p.narrow}
			OR EXISTS (SELECT 1 FROM {c} WHERE {c.ref} = p.id AND {c.narrow}) [|ORDER BY {p.order} {limit}]`,
		`{if twice} SELECT p.id, {measure} FROM {p} JOIN {c} ON {c.ref} = p.id OR {c.other} = p.id
			WHERE p.id IN ({p:id*}) GROUP BY p.id`,
	}},
	{"count", []string{
		`SELECT count(*) FROM {c} {c.where}`,
		`SELECT count([*|DISTINCT p.id]) FROM {c} {join} {p} ON p.id = {c.ref} WHERE [{c.narrow}|{p.narrow}] {c.and}`,
		`SELECT count(*) FROM (SELECT {c.columns} FROM {c} LEFT JOIN {p} ON p.id = {c.ref} {c.where}
			[|ORDER BY {c.order}|LIMIT 1000]) x`,
		`SELECT count(*) FROM {p} WHERE {p.narrow} {related}`,
		`SELECT (SELECT count(*) FROM {c} WHERE {c.any}), (SELECT {measure} FROM {c} WHERE {c.any})
			[|, (SELECT count(*) FROM {p} {p.where})]`,
	}},
	{"ends and values", []string{
		`SELECT [max(c.id)|max(c.created_at)|min(c.created_at), max(c.created_at)|min(c.amount)] FROM {c}
			[{c.where}|WHERE {c.ref} = {c:ref}]`,
		`SELECT DISTINCT [c.status|{c.ref} {if small}] FROM {c} {c.where}`,
		`SELECT {c.ref}, max(c.[created_at|id|amount]) FROM {c} [WHERE {c.ref} IN ({p:id*})|{if small}]
			GROUP BY {c.ref}`,
	}},
	{"many to many", []string{
		`SELECT {t.columns} FROM {t} JOIN {l} ON {l.other} = t.id WHERE {l.ref} [= {l:ref}|IN ({p:id*})]
			ORDER BY {t.order} {limit}`,
		`SELECT {p.columns} FROM {p} JOIN {l} ON {l.ref} = p.id JOIN {t} ON t.id = {l.other}
			WHERE t.name = {t:name} {p.and} ORDER BY {p.order}, t.id {page}`,
		`SELECT p.id, count(t.id), min(t.name) FROM (SELECT * FROM {p} {p.where} ORDER BY {p.order} {page}) p
			LEFT JOIN {l} ON {l.ref} = p.id LEFT JOIN {t} ON t.id = {l.other} GROUP BY p.id`,
		`SELECT {l.ref} FROM {l} WHERE {l.other} IN ({l:other*}) GROUP BY {l.ref} HAVING count(*) >= 2
			ORDER BY 1 {limit}`,
	}},
	{"set operation", []string{
		`SELECT c.id, c.name FROM {c} WHERE {c.narrow} UNION [|ALL] SELECT c.id, c.name FROM {c} WHERE {c.narrow}
			[|ORDER BY 1 {limit}]`,
		`SELECT 'a' AS source, c.id, c.created_at FROM {c} [|WHERE {c.ref} = {p:id}] UNION ALL
			SELECT 'b', s.id, s.created_at FROM {s} [|WHERE {s.ref} = {p:id}] ORDER BY created_at DESC, source {page}`,
		`SELECT p.id, count(*), sum(x.amount) FROM {p} JOIN (SELECT {c.ref} AS owner, c.amount FROM {c}
			UNION ALL SELECT {s.ref}, s.amount FROM {s}) x ON x.owner = p.id WHERE {p.narrow} GROUP BY p.id`,
		`SELECT * FROM (SELECT {c.ref} AS owner FROM {c} {c.where} [INTERSECT|EXCEPT|UNION]
			SELECT {s.ref} FROM {s} {s.where}) x WHERE owner IN ({p:id*})`,
	}},
	{"window", []string{
		`SELECT {c.columns}, count(*) OVER () FROM {c} WHERE {c.narrow} {c.and} ORDER BY {c.order} {page}`,
		`SELECT c.id, [sum(c.amount)|lag(c.status)|row_number()] OVER (ORDER BY c.created_at) FROM {c}
			[|WHERE {c.ref} = {c:ref}] ORDER BY c.created_at {limit}`,
		`SELECT * FROM (SELECT c.id, {c.ref} AS owner,
			[sum(c.amount)|lead(c.created_at)] OVER (PARTITION BY {c.ref} ORDER BY c.created_at) FROM {c}) x
			WHERE owner [= {p:id}|IN ({p:id*})] ORDER BY id {limit}`,
	}},
	{"cte", []string{
		`WITH chosen AS [|MATERIALIZED] (SELECT * FROM {p} {p.where} ORDER BY {p.order} {page})
			SELECT p.id, p.name, count(c.id) FROM chosen p LEFT JOIN {c} ON {c.ref} = p.id {c.and}
			GROUP BY p.id, p.name`,
		`WITH totals AS (SELECT {c.ref} AS owner, {measure} AS figure FROM {c} [|WHERE {c.broad}] GROUP BY {c.ref})
			SELECT {p.columns}, x.figure FROM {p} {join} totals x ON x.owner = p.id
			[WHERE {p.narrow}|{p.where} ORDER BY {p.order} {page}]`,
		`WITH found AS (SELECT * FROM {c} WHERE {c.narrow} {c.and})
			SELECT c.id, c.name, (SELECT count(*) FROM found) FROM found c ORDER BY {c.order} {page}`,
		`WITH live AS (SELECT * FROM {c} WHERE {c.broad})
			SELECT id FROM live c WHERE {c.narrow} UNION SELECT id FROM live c WHERE {c.narrow}`,
	}},
	{"tree", []string{
		`WITH RECURSIVE up AS (SELECT n.id, {n.ref} AS above, 0 AS depth FROM {n} WHERE n.id = {n:id}
			UNION ALL SELECT m.id, {m.ref}, depth + 1 FROM up JOIN {m} ON m.id = up.above)
			SELECT id, depth FROM up ORDER BY depth`,
		`WITH RECURSIVE down AS (SELECT n.id, 0 AS depth FROM {n} WHERE n.id = {n:ref}
			UNION [|ALL] SELECT m.id, depth + 1 FROM down JOIN {m} ON {m.ref} = down.id [|WHERE depth < 3])
			SELECT [count(*)|id] FROM down`,
		`WITH RECURSIVE up AS (SELECT n.id AS start, {n.ref} AS above FROM {n}
			UNION ALL SELECT start, {m.ref} FROM up JOIN {m} ON m.id = up.above)
			SELECT above FROM up WHERE start = {n:id}`,
		`SELECT {n.columns}, m.name FROM {n} {join} {m} ON m.id = {n.ref} WHERE [{n.narrow}|{m.narrow}]
			ORDER BY {n.order} {page}`,
	}},
	{"self join", []string{
		`SELECT {c.columns}, d.status FROM {c} {join} {d} ON d.id = c.id {d.and} WHERE {c.narrow}`,
		`SELECT {p.columns} FROM {p} WHERE p.id IN (SELECT q.id FROM {q} WHERE {q.any}) ORDER BY {p.order} {page}`,
		`SELECT {d.columns} FROM {c} JOIN {d} ON {d.ref} = {c.ref} AND d.id <> c.id WHERE c.id = {c:id} {d.and}
			ORDER BY {d.order} {limit}`,
	}},
	{"report", []string{
		`SELECT c.status, count(*), sum(c.amount) FROM {c} WHERE {c.narrow} GROUP BY c.status`,
		`SELECT date_trunc('[hour|day|month]', c.created_at), {measure} FROM {c}
			WHERE [{c.period}|{c.ref} = {c:ref}] {c.and} GROUP BY 1 ORDER BY 1`,
		`SELECT p.id, p.name, {measure} AS figure FROM {c} JOIN {p} ON p.id = {c.ref} WHERE {c.period} {p.and}
			GROUP BY p.id ORDER BY figure DESC, p.id {limit}`,
		`SELECT g.name, count(*), count(*) FILTER (WHERE {c.broad}) FROM {c} JOIN {p} ON p.id = {c.ref}
			JOIN {g} ON g.id = {p.ref} WHERE [{c.period}|{g.narrow}|{p.narrow}] GROUP BY g.name`,
		`SELECT p.id, p.name, count(c.id) FROM {p} LEFT JOIN {c} ON {c.ref} = p.id {p.where} GROUP BY p.id
			ORDER BY {p.order} {page}`,
	}},
}
