-- Its copy, in MariaDB.
create table orders (id integer primary key, amount decimal(10, 2), loaded_at date);
insert into orders values (1, 48199.5, null), (2, 11, null), (3, 1, null);
