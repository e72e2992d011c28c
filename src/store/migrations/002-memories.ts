export default `
-- Counts one owner's writes. Its row lock orders them, readers poll it, and in the embedded store it is the number
-- of the last journal entry applied.
create table ledger (
  owner text primary key default current_user,
  revision bigint not null default 0,
  journal_id text
);

-- What a call already did, so that its retry does nothing more. Results hold ids, never text.
create table receipts (
  key text collate "C" not null,
  owner text not null default current_user,
  expires_at timestamptz not null,
  result json not null,
  primary key (key, owner)
);

create table repositories (
  id text collate "C" not null,
  owner text not null default current_user,
  record json not null,
  primary key (id, owner)
);

-- The record is "content" and "fields". The other columns repeat what SQL has to see.
create table memories (
  id text collate "C" not null,
  owner text not null default current_user,
  revision bigint not null,
  domain text not null,
  scope text collate "C" not null,
  namespace text not null,
  status text not null,
  is_turn boolean not null,
  content_hash text collate "C" not null,
  content text not null,
  fields json not null,
  primary key (id, owner)
);
create index on memories (revision);
create index on memories (content_hash);

-- No foreign key: in a compacted journal a memory's history comes before its last version.
create table memory_events (
  memory_id text collate "C" not null,
  id text collate "C" not null,
  owner text not null default current_user,
  revision bigint not null,
  event json not null,
  primary key (memory_id, id, owner)
);

-- Tells other daemons to drop a memory from their caches, and keeps a forgotten turn from being ingested again.
create table erased_memories (
  id text collate "C" not null,
  owner text not null default current_user,
  revision bigint not null,
  primary key (id, owner)
);
create index on erased_memories (revision);

-- One row for each passage of a memory. "space" is the model and the version of the way passages are cut.
create table memory_vectors (
  memory_id text collate "C" not null,
  space text collate "C" not null,
  passage int not null,
  owner text not null default current_user,
  content_hash text collate "C" not null,
  signs bytea not null,
  embedding vector not null,
  primary key (memory_id, space, passage, owner),
  foreign key (memory_id, owner) references memories on delete cascade
);
`;
