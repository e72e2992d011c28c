export default `
-- A project is one worktree, as seen from one Fovea home.
create table projects (
  id text collate "C" primary key,
  owner text not null default current_user,
  home_id text not null,
  root text not null,
  -- False from the first write of an update to its last, so that a kill in between is noticed.
  edges_current boolean not null default true,
  last_used_at timestamptz not null default now()
);

-- A file is always written and read whole, so what was parsed from it is kept as lists in its row.
create table files (
  project_id text collate "C" not null references projects on delete cascade,
  path text collate "C" not null,
  owner text not null default current_user,
  stamp text not null,
  modified_at float8 not null,
  content_hash text not null,
  format text not null,
  language text not null,
  role text not null,
  skip_reason text,
  remark text,
  config json,
  definitions json not null,
  chunks json not null,
  surface json,
  uses json,
  digests json not null,
  vector_keys text[] collate "C" not null,
  primary key (project_id, path)
);

-- The edges that leave one file. They change when other files do, so they have a row of their own.
create table file_edges (
  project_id text collate "C" not null,
  path text collate "C" not null,
  owner text not null default current_user,
  bound json not null,
  primary key (project_id, path),
  foreign key (project_id, path) references files on delete cascade
);

-- Shared by all projects. The key is a hash of the digest's version and text.
create table code_vectors (
  owner text collate "C" not null default current_user,
  model text collate "C" not null,
  key text collate "C" not null,
  signs bytea not null,
  embedding vector not null,
  created_at timestamptz not null default now(),
  primary key (key, model, owner)
);
`;
