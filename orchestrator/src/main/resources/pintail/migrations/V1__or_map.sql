-- One row. The epoch rises with each start of a head, and fences the one before.
create table cluster (
  uuid uuid primary key,
  epoch bigint not null,
  commits bigint not null,
  last_work_id bigint not null
);

-- The work ids that each restore passed over, since they may have been given out after its backup.
create table skipped_ids (
  first_id bigint primary key,
  last_id bigint not null
);

-- status, spec and body are JSON. The other columns are those that queries need.
create table work (
  id bigint primary key,
  uuid uuid not null,
  owner varchar not null,
  request_key varchar,
  completed boolean not null,
  completed_at timestamp with time zone,
  status varchar not null
);
create index work_by_owner on work (owner, id desc);
create index work_newest_first on work (id desc);
create index work_by_completion on work (completed, completed_at);
create unique index work_by_request_key on work (owner, request_key);

-- Apart from the status, which is rewritten far more often.
create table work_spec (
  work_id bigint primary key,
  spec varchar not null
);

create table process (
  work_id bigint not null,
  number integer not null,
  body varchar not null,
  primary key (work_id, number)
);

create table node (
  name varchar primary key,
  body varchar not null
);

-- One row: the classes and the quota pools that are in force.
create table policy (
  body varchar not null
);
