const SHARED_PLACE = `(domain = 'org' or domain = 'project' and (owner, scope) in (select owner, repository_id from shares))`;

/** Memory vectors of these sizes get an HNSW index on a server. An index over no rows costs nothing. */
export const INDEXED_DIMENSIONS: readonly number[] = [384, 512, 768, 1024, 1536];

/** Binds the table's owner too, and leaves it to the policies what a role that can connect may touch. */
const secured = (table: string, policies: string, privileges = 'select, insert, update, delete'): string => `
alter table ${table} enable row level security, force row level security;
grant ${privileges} on ${table} to public;
${policies}`;

const own = (table: string): string => `create policy own on ${table} using (owner = current_user);`;

const ownOnly = (table: string): string => secured(table, own(table));

const readable = (table: string, condition: string): string =>
  secured(table, `${own(table)}\ncreate policy shared on ${table} for select using (${condition});`);

/** The policies of "memories" decide. As a scalar subquery it is one look-up a row, never a hash of the whole table. */
const memoryIsVisible = (table: string): string =>
  `(select true from memories m where m.id = ${table}.memory_id and m.owner = ${table}.owner)`;

export default `
-- The repositories whose project memories an owner lets the team see, and the remotes that teammates know them by.
create table shares (
  owner text not null default current_user,
  repository_id text collate "C" not null,
  remote text not null,
  primary key (owner, repository_id, remote)
);

-- Turns and unconfirmed suggestions are private wherever they are filed.
alter table memories add is_private boolean not null default true;
update memories set is_private = false where not is_turn and status not in ('pending', 'deleted');
-- So is what was extracted from them.
alter table entities add is_private boolean not null default false;
alter table relationships add is_private boolean not null default false;
alter table erased_memories add was_shared boolean not null default false;
alter table code_vectors add is_shared boolean not null default false;
-- An event belongs to its memory's owner, whoever caused it.
alter table memory_events add author text not null default current_user;

-- Daemons ask what has been committed since their last snapshot, so writers need no counter in common.
alter table memories add changed_in xid8 not null default pg_current_xact_id();
alter table erased_memories add changed_in xid8 not null default pg_current_xact_id();
create index on memories (changed_in);
create index on erased_memories (changed_in);

-- A vector that is wanted: of a code digest under a model, or of a memory in a space. The audience is one role, or
-- empty for the whole team.
create table embedding_jobs (
  key text collate "C" not null,
  model text collate "C" not null,
  audience text collate "C" not null,
  kind text not null,
  queued_at timestamptz not null default now(),
  claimed_until timestamptz not null default '-infinity',
  primary key (key, model, audience)
);
create index on embedding_jobs (queued_at);

-- Apart from its job, because teammates may know that a digest is being embedded, but not read it.
create table embedding_texts (
  key text collate "C" not null,
  model text collate "C" not null,
  audience text collate "C" not null,
  owner text not null default current_user,
  text text not null,
  primary key (key, model, audience, owner),
  foreign key (key, model, audience) references embedding_jobs on delete cascade
);

alter table fovea_migrations enable row level security;
grant select on fovea_migrations to public;
create policy shared on fovea_migrations for select using (true);

${['projects', 'files', 'file_edges', 'ledger', 'receipts', 'repositories', 'mentions', 'readings'].map(ownOnly).join('\n')}
${readable('shares', 'true')}
${readable('code_vectors', 'is_shared')}
${readable('erased_memories', 'was_shared')}
${readable('prompts', SHARED_PLACE)}
${readable('templates', SHARED_PLACE)}
${readable('entities', `not is_private and ${SHARED_PLACE}`)}
${readable(
  'relationships',
  `not is_private and ${SHARED_PLACE} and (select true from entities where id = from_id limit 1)
   and (select true from entities where id = to_id limit 1)`,
)}

-- Teammates may edit a shared memory. They cannot take it over, make it private or erase it.
${secured(
  'memories',
  `${own('memories')}
   create policy shared on memories for select using (not is_private and ${SHARED_PLACE});
   create policy edit on memories for update using (not is_private and ${SHARED_PLACE});`,
  `select, insert, delete,
   update (revision, changed_in, domain, scope, namespace, status, is_turn, is_private, content_hash, content, fields)`,
)}
${secured(
  'memory_events',
  `create policy seen on memory_events for select using (owner = current_user or ${memoryIsVisible('memory_events')});
   create policy added on memory_events for insert
     with check (author = current_user and (owner = current_user or ${memoryIsVisible('memory_events')}));
   create policy erased on memory_events for delete using (owner = current_user);`,
  'select, insert, delete',
)}
${secured(
  'memory_vectors',
  `create policy seen on memory_vectors using (owner = current_user or ${memoryIsVisible('memory_vectors')});`,
  'select, insert, delete',
)}

${secured('embedding_jobs', `create policy seen on embedding_jobs using (audience in ('', current_user));`)}
${readable(
  'embedding_texts',
  `audience = '' and exists (select from pg_roles where rolname = 'fovea_worker' and pg_has_role(oid, 'member'))`,
)}

do $$ begin
  if current_setting('fovea.store') = 'server' then
    ${INDEXED_DIMENSIONS.map(
      (size) => `create index memory_vectors_hnsw_${size} on memory_vectors
        using hnsw ((embedding::halfvec(${size})) halfvec_ip_ops) where vector_dims(embedding) = ${size};`,
    ).join('\n')}
  end if;
end $$;
`;
