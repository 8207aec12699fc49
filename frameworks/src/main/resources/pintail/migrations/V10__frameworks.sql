-- What each kind of framework remembers beside the OR map. The body is JSON.
create table framework_record (
  shelf varchar not null,
  name varchar not null,
  body varchar not null,
  primary key (shelf, name)
);
