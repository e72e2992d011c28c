-- Runs once, when the database's volume is empty. docs/teams.md explains the roles.
\getenv password FOVEA_DATABASE_PASSWORD
create extension vector;
create role fovea_team;
create role fovea_worker;
revoke connect on database fovea from public;
grant connect on database fovea to fovea_team;
create role fovea_server login password :'password' in role fovea_team, fovea_worker;
