-- The head goes over all ended work once more, to take its environment out of the store.
update work_log_backlog set body = '{"newest": 0, "open": []}';
