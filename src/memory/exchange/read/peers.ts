// The rows of other memory tools, in the fields that Fovea has.

import { ROLES } from '../../../model/memory.js';
import { isObject } from './entry.js';

type Row = Record<string, unknown>;

const MEM0_KEYS = ['hash', 'user_id', 'agent_id', 'run_id', 'categories', 'expiration_date'];

const listOf = (value: unknown): unknown[] => [value ?? []].flat();

function fromMem0(row: Row): Row {
  const { hash: _hash, score: _score, structured_attributes: _parts, ...rest } = row;
  const {
    user_id: user,
    agent_id: agent,
    run_id: run,
    categories,
    expiration_date: lastDay,
    role,
    metadata,
    ...fields
  } = rest;
  const owners = Object.entries({ user, agent, run }).flatMap(([kind, id]) => (id ? `${kind}:${id}` : []));
  const { tags, category, source, ...more } = isObject(metadata) ? metadata : {};
  return {
    ...(source !== undefined && { source }),
    ...Object.fromEntries(Object.entries(more).map(([name, value]) => [`metadata.${name}`, value])),
    ...fields,
    tags: [fields.tags, categories, tags, category, owners].flatMap(listOf),
    role: ROLES.find((known) => known === role) ?? null,
    // It holds through that day, in UTC.
    expiresAt: /^\d{4}-\d\d-\d\d$/.test(String(lastDay)) ? `${lastDay}T23:59:59Z` : (lastDay ?? null),
  };
}

/** An observation leaves its subject unsaid, as in "Speaks Spanish". */
function fromEntity({ name, entityType, observations }: Row): Row[] {
  const said = listOf(observations).length > 0 ? listOf(observations) : [entityType];
  return said.map((text) => ({
    content: typeof text === 'string' && text.trim() ? `${name}: ${text}` : text,
    entities: [name],
    tags: listOf(entityType),
  }));
}

function fromRelation({ from, to, relationType }: Row): Row {
  return { content: `${from} ${String(relationType).replaceAll('_', ' ')} ${to}`, entities: [from, to] };
}

/** The memories in one row of a file. Any other tool's row is itself. */
export function memoriesIn(row: unknown): unknown[] {
  if (!isObject(row) || 'content' in row) return [row];
  if (typeof row.memory === 'string' && MEM0_KEYS.some((key) => key in row)) return [fromMem0(row)];
  // The MCP reference memory server: a line of its file, or what its `read_graph` returns.
  if (typeof row.name === 'string' && row.name !== '' && 'observations' in row) return fromEntity(row);
  if ([row.from, row.to, row.relationType].every((value) => typeof value === 'string')) return [fromRelation(row)];
  if (Array.isArray(row.entities) && Array.isArray(row.relations))
    return [...row.entities, ...row.relations].flatMap(memoriesIn);
  return [row];
}
