-- A row outlives its revocation, so that the generation of a name never starts again.
create table node_credential (
  name varchar primary key,
  body varchar not null
);

-- expires is in seconds since 1970.
create table join_token (
  id uuid primary key,
  expires bigint not null,
  uses integer not null,
  body varchar not null
);
