-- The orders of a tea shop: 1,200 of them, made up from their numbers.

create table orders (
  id        integer primary key,
  customer  text not null,
  city      text not null,
  product   text not null,
  total     real not null,
  status    text not null,
  placed_at text not null
);

with recursive
  numbers(n) as (select 1 union all select n + 1 from numbers where n < 1200),
  customers(n, name, city) as (values
    (0, 'Café Lumière', 'Lyon'), (1, 'The Copper Kettle', 'York'), (2, 'Teehaus am Markt', 'Köln'),
    (3, 'Harbour Books', 'Cork'), (4, 'Kaffebaren', 'Århus'), (5, 'Hotel Miradouro', 'Porto'),
    (6, 'Pod Lipą', 'Kraków')),
  products(n, name, price) as (values
    (0, 'Assam 500 g', 14.5), (1, 'Sencha 250 g', 18.25), (2, 'Rooibos 1 kg', 21.75),
    (3, 'Darjeeling first flush 100 g', 16.5), (4, 'Glass teapot', 32.25))
insert into orders
select 10000 + numbers.n, customers.name, city, products.name, price * (1 + numbers.n * numbers.n % 9),
       case when numbers.n % 53 = 0 then 'refunded' when numbers.n > 1150 then 'paid' else 'shipped' end,
       datetime('2026-03-02 08:00', (numbers.n * 6113) || ' seconds')
from numbers
join customers on customers.n = numbers.n * 31 / 3 % 7
join products on products.n = numbers.n * 17 / 4 % 5;
