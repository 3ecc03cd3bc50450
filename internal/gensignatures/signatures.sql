-- The lines of function/signatures.tsv, whose format function/table.go describes.
WITH type_name (oid, name) AS (
	SELECT oid, regexp_replace(regexp_replace(format_type(oid, -1), '^(time|timestamp) without time zone', '\1'),
		'^(?:(timestamp) with time zone|character varying)', CASE typname ~ 'varchar' WHEN true THEN 'varchar' ELSE '\1tz' END)
	FROM pg_type
), extension (class, oid, name) AS (
	SELECT classid, objid, extname FROM pg_depend JOIN pg_extension e ON e.oid = refobjid WHERE deptype = 'e'
), argument AS (
	SELECT p.oid, a.place, t.name AS type, coalesce(a.name, '') AS name, coalesce(a.mode, 'i') AS mode
	FROM pg_proc p,
		unnest(coalesce(p.proallargtypes, p.proargtypes::oid[]), p.proargnames, p.proargmodes)
			WITH ORDINALITY a (type, name, mode, place)
		JOIN type_name t ON t.oid = a.type
), routine (name, proc, extension, cannot_fail) AS (
	SELECT proname, p.oid, e.name, proleakproof
	FROM pg_proc p LEFT JOIN extension e ON e.class = 'pg_proc'::regclass AND e.oid = p.oid
	WHERE pronamespace <> 'information_schema'::regnamespace AND prokind <> 'p' AND proname !~ '^binary_upgrade_'
		AND p.oid NOT IN (SELECT aggfnoid FROM pg_aggregate WHERE aggkind <> 'n')
	UNION ALL
	-- An index would be of no use for an operator that could fail on some of its entries.
	SELECT oprname, oprcode, e.name, o.oid IN (SELECT amopopr FROM pg_amop) AND oprname !~ '^~\*?$'
	FROM pg_operator o LEFT JOIN extension e ON e.class = 'pg_operator'::regclass AND e.oid = o.oid
)
SELECT concat_ws(E'\t', r.name,
	concat(prokind, provolatile, CASE WHEN proisstrict THEN '!' END,
		CASE WHEN provariadic <> 0 AND r.name = proname THEN '*' END, -- an operator takes the array
		CASE WHEN cannot_fail OR proleakproof THEN '+' END),
	coalesce((SELECT string_agg(concat(nullif(name, '') || ':', type), ',' ORDER BY place)
		FROM argument WHERE oid = p.oid AND mode IN ('i', 'b', 'v')), ''),
	pronargdefaults, result.name,
	coalesce((SELECT string_agg(name || ':' || type, ',' ORDER BY place)
		FROM argument WHERE oid = p.oid AND mode IN ('o', 'b', 't')), ''),
	prorows, coalesce(r.extension, ''))
FROM routine r JOIN pg_proc p ON p.oid = r.proc JOIN type_name result ON result.oid = prorettype
WHERE NOT EXISTS (SELECT FROM argument WHERE oid = p.oid AND type ~ '^(internal|cstring)')
	AND result.name !~ '^(internal|cstring|.*trigger|.*_handler)$'
UNION ALL
SELECT concat_ws(E'\t', ':' || n.name, typcategory, CASE WHEN typispreferred THEN '+' ELSE '' END,
	coalesce((SELECT string_agg(name, ',' ORDER BY name) FROM pg_cast JOIN type_name c ON c.oid = casttarget
		WHERE castsource = t.oid AND casttarget <> t.oid AND castcontext = 'i'), ''),
	coalesce((SELECT string_agg(name, ',' ORDER BY name) FROM pg_cast JOIN type_name c ON c.oid = casttarget
		WHERE castsource = t.oid AND casttarget <> t.oid AND castcontext = 'a'), ''),
	coalesce((SELECT concat_ws(',', s.name, r.name, m.name) FROM pg_range
		JOIN type_name s ON s.oid = rngsubtype JOIN type_name r ON r.oid = rngtypid JOIN type_name m ON m.oid = rngmultitypid
		WHERE t.oid IN (rngtypid, rngmultitypid)), ''))
FROM pg_type t JOIN type_name n USING (oid)
WHERE typtype IN ('b', 'r', 'm') AND n.name !~ '\[\]$'
