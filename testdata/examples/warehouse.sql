-- Its copy, in PostgreSQL.
create table orders (id integer primary key, amount numeric, loaded_at date);
insert into orders values (1, 48199.5, null), (2, 11, null), (3, 1, null);
create table customers (id integer primary key, name text, loaded_at date);
insert into customers select n, 'c' || n from generate_series(1, 48210) n;
create table fact_payment (id integer primary key, amount numeric, paid_on date);
insert into fact_payment select n, case when n <= 5 then 6 else 5.004 end, '2020-01-01' from generate_series(1, 9) n;
create table articles (art_code integer primary key, cost numeric);
insert into articles values (10001, 3), (20001, 5);

create role audit in role pg_read_all_data;
create role report login password 'for the examples' in role audit;
