-- What a search needs of completed work, written as it completes. Live work is searched in the publication.
-- The head fills in the rows of earlier work as it starts, since they come from JSON.
-- Text that is sorted is UTF-8 in bytes, which every engine and locale puts in the same order as the head does.
create table work_summary (
  id bigint primary key,
  kind integer not null,
  stage integer not null,
  owner bytea not null,
  scheduling_class bytea not null,
  pool bytea not null,
  label bytea not null,
  items bigint not null,
  duration_millis bigint not null,
  completed_millis bigint not null,
  words varchar not null
);

-- A job's item counts over time, as JSON. Its start and its end are in its status.
create table work_curve (
  work_id bigint primary key,
  body varchar not null
);
