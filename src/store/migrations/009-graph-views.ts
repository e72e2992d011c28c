/** Postgres refuses to read JSON that has a NUL or half of a surrogate pair. */
const readable = (column: string): string =>
  String.raw`regexp_replace(${column}::text, '\\u(0000|d[89a-f][0-9a-f]{2})', '\\ufffd', 'g')::json`;

const idOf = (path: string, key: string): string =>
  `left(encode(sha256(convert_to(p.id || ' ' || ${path} || ' ' || (${key}), 'utf8')), 'hex'), 16)`;

/** A key is a kind, a qualified name and, for an overload, a hash. */
const nameIn = (key: string): string => String.raw`regexp_replace(${key}, '^\S+ | #\S{8}( \d+)?$', '', 'g')`;

// A view reads with its owner's rights, and a superuser's pass over row security, so each view has the policy's condition.
export default `
create view definitions with (security_barrier) as
select ${idOf('f.path', 'd.key')} as id, p.root as project, f.path, f.language, f.role, d.name,
  d."qualifiedName" as qualified_name, d.kind, d."startLine" as start_line, d."endLine" as end_line, d.signature, d.doc,
  p.id as project_id
from projects p join files f on f.project_id = p.id,
  json_to_recordset(${readable('f.definitions')}) as d (key text, name text, "qualifiedName" text, kind text,
    "startLine" int, "endLine" int, signature text, doc text)
where p.owner = current_user;

create view edges with (security_barrier) as
select ${idOf('f.path', 'from_key')} as from_id, ${idOf('to_path', 'to_key')} as to_id, p.root as project, f.path,
  (site ->> 2)::int as line, target ->> 0 as kind, target ->> 1 as confidence, target ->> 5 as access,
  ${nameIn('from_key')} as from_name,
  ${nameIn('to_key')} as to_name, to_path, p.id as project_id
from projects p join files f on f.project_id = p.id join file_edges e on (e.project_id, e.path) = (f.project_id, f.path),
  -- "offset 0" keeps each of these from being worked out again for every edge.
  lateral (select ${readable('e.bound')}::jsonb as bound offset 0) packed,
  lateral (select array(select d ->> 'key' from json_array_elements(${readable('f.definitions')}) d) as keys offset 0) own,
  lateral (select array(select jsonb_array_elements(packed.bound -> 'targets')) as targets offset 0) listed,
  jsonb_array_elements(packed.bound -> 'sites') site,
  lateral (select targets[(site ->> 0)::int + 1] as target, keys[(site ->> 1)::int + 1] as from_key offset 0) ends,
  lateral (select target ->> 2 as to_path, target ->> 3 as to_key) named
where p.owner = current_user;

grant select on definitions, edges to public;
`;
