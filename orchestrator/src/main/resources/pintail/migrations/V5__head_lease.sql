-- One row: the head that is active on a database that several can reach. It is in no backup.
-- Standbys read it before they may migrate, so later versions must leave these columns as they are.
create table head_lease (
  id integer primary key,
  holder uuid,
  expires timestamp with time zone,
  -- JSON: where the holder serves commands, once it does.
  address varchar,
  -- Whether the holder's broker is external, and so of use to a successor.
  shares_broker boolean not null,
  -- Of the cluster's signing key.
  fingerprint varchar
);
insert into head_lease (id, shares_broker) values (1, false);
