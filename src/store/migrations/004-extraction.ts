export default `
-- The pieces of conversations that an LLM has read, so that none is paid for twice. Hashes and ids, never text.
create table readings (
  id text collate "C" not null,
  owner text not null default current_user,
  record json not null,
  primary key (id, owner)
);
`;
