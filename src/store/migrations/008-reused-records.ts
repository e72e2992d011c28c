export default `
-- Changes with every write to a project's files or edges. A cache of the index names the revision that it equals.
alter table projects add column revision text not null default '';

-- A hash of "bound", by which another worktree copies exactly the edges that it has.
alter table file_edges add column digest text not null default '';

-- The records that a change of branch replaced, so that going back parses nothing.
create table spare_files (
  like files including defaults,
  spared_at timestamptz not null default now(),
  primary key (path, content_hash, project_id),
  foreign key (project_id) references projects on delete cascade
);
create index on spare_files (project_id, spared_at);
alter table spare_files enable row level security, force row level security;
grant select, insert, update, delete on spare_files to public;
create policy own on spare_files using (owner = current_user);

create index on files (path, content_hash);
`;
