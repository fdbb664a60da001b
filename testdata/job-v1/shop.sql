create table orders (id integer primary key, day text, amount real);
insert into orders values
  (1, '2027-01-29', 10), (2, '2027-01-30', 20), (3, '2027-01-30', 30), (4, '2027-01-31', 40), (5, '2027-02-01', 50);
