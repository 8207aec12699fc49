-- One row: the work whose ducc.log may be unfinished, as runs of ids.
create table work_log_backlog (
  body varchar not null
);
insert into work_log_backlog (body) values ('{"newest": 0, "open": []}');
