-- The node database. The bodies are JSON.
create table provision_host (
  name varchar primary key,
  body varchar not null
);

create table provision_attribute (
  scope varchar not null,
  name varchar not null,
  body varchar not null,
  primary key (scope, name)
);
