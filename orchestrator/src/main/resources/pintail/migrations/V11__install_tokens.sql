-- The node whose installer was given the token, if one was.
alter table join_token add column installs varchar;
