export default `
-- None of these has a foreign key: a compacted journal holds them in any order.

-- Teammates who know the same entity each have a row under its id, and a reader combines them.
-- "keys" is what finds it: its name and aliases in lower case, its id, and the ids merged into it.
create table entities (
  id text collate "C" not null,
  owner text not null default current_user,
  domain text not null,
  scope text collate "C" not null,
  type text not null,
  keys text[] collate "C" not null,
  updated_at float8 not null,
  record json not null,
  primary key (id, owner)
);
create index on entities using gin (keys) with (fastupdate = off);

create table relationships (
  id text collate "C" not null,
  owner text not null default current_user,
  domain text not null,
  scope text collate "C" not null,
  from_id text collate "C" not null,
  to_id text collate "C" not null,
  type text not null,
  confidence float8 not null,
  is_standalone boolean not null,
  created_at float8 not null,
  primary key (id, owner)
);
create index on relationships (from_id);
create index on relationships (to_id);

-- Which memory an entity or a relationship was extracted from. Only its owner ever reads a row.
create table mentions (
  memory_id text collate "C" not null,
  subject_id text collate "C" not null,
  owner text not null default current_user,
  primary key (memory_id, subject_id, owner)
);
create index on mentions (subject_id);

create table prompts (
  id text collate "C" not null,
  owner text not null default current_user,
  domain text not null,
  scope text collate "C" not null,
  name text collate "C" not null,
  record json not null,
  primary key (id, owner)
);
create index on prompts (name);

-- One row for each version.
create table templates (like prompts including all);
`;
