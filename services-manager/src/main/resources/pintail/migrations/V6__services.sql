-- body is JSON: the registration, its instances and its recent failures.
create table service (
  id bigint primary key,
  body varchar not null
);

-- One row from the first registration on, so that no id is given twice.
create table service_ids (
  last_id bigint not null
);
