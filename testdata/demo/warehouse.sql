-- The copy of shop.db that a nightly load has built up, with the slips that such loads make.

attach 'shop.db' as shop;

create table orders (
  id        integer primary key,
  customer  text not null,
  city      text not null,
  product   text not null,
  total     real not null,
  status    text not null,
  placed_at text not null
);
insert into main.orders select * from shop.orders;

-- The last two orders came after the load, and a trial order was only removed from the shop.
delete from main.orders where id > 11198;
insert into main.orders values (10000, 'Trial', 'York', 'Assam 500 g', 14.5, 'paid', '2026-03-01 17:45:00');

-- A refund did not arrive.
update main.orders set status = 'shipped' where id = 10530;

-- One batch was loaded in local time.
update main.orders set placed_at = datetime(placed_at, '+2 hours') where id between 10700 and 10703;

-- Another was read as Latin-1.
update main.orders set city = replace(city, 'ö', 'Ã¶') where id between 10300 and 10312;
