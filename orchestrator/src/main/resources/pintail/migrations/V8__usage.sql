-- Every time here is in milliseconds since 1970.

-- One row. The buckets hold all use from began until settled, and none after.
create table usage_period (
  began bigint not null,
  settled bigint not null
);

-- body is JSON: by resource, the amount times the milliseconds for which it was held.
-- A row with an empty owner is everyone's use of the pool and of the pools beneath it.
create table usage_bucket (
  width bigint not null,
  owner varchar not null,
  pool varchar not null,
  started bigint not null,
  body varchar not null,
  primary key (width, owner, pool, started)
);
create index usage_bucket_by_time on usage_bucket (width, started);

-- Each change of a pool's quota or guarantee. A pool with no row has neither.
create table usage_bounds (
  pool varchar not null,
  since bigint not null,
  body varchar not null,
  primary key (pool, since)
);
