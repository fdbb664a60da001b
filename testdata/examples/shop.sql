-- The original, in PostgreSQL.
create table orders (id integer primary key, amount numeric, loaded_at date);
insert into orders values (1, 48199.5, null), (2, 10, null), (3, 1, null);
create table customers (id integer primary key, name text);
insert into customers select n, 'c' || n from generate_series(1, 48210) n;
create table payments (id integer primary key, amount numeric, paid_on date);
insert into payments select n, 5, '2020-01-01' from generate_series(1, 9) n;
create table items (item_code integer primary key, price numeric);
insert into items values (10001, 3), (20001, 4);
