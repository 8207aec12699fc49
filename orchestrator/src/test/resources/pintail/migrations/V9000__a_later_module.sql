-- Tables that the backup's code has never heard of. The first in the alphabet refers to the second.
create table zoo (name varchar primary key);
create table animal (
  zoo varchar not null references zoo (name),
  born timestamp with time zone,
  photo bytea,
  weight numeric(30, 2)
);
insert into zoo (name) values ('seeded');
