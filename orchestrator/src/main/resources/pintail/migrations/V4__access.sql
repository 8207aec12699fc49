-- noted is in milliseconds since 1970. times counts an entry's repeats too.
create table audit (
  id bigint primary key,
  noted bigint not null,
  actor varchar not null,
  allowed boolean not null,
  times bigint not null,
  body varchar not null
);
create index audit_by_actor on audit (actor, allowed, id);
create index audit_by_time on audit (noted);

-- The token itself is not here: it is signed, and names its row.
create table named_token (
  id uuid primary key,
  body varchar not null
);

-- One row while submissions are blocked, else none.
create table submission_block (
  body varchar not null
);
