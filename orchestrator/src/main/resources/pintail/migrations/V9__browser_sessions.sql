-- The id is a digest of the session's cookie, which is not stored.
create table browser_session (
  id varchar primary key,
  body varchar not null
);
