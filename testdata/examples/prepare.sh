#!/bin/bash
# usage: prepare.sh PAGE
#
# Makes the files that the examples of a page name, in the current folder.
set -euo pipefail

printf 'id,amount\n1,48199.5\n2,10\n3,1\n' >orders.csv
sqlite3 shop.db 'create table orders (id integer primary key, amount real)' '.import --csv --skip 1 orders.csv orders'
cp shop.db old.db
cp shop.db new.db
mkdir dumps
rowdiff dump orders.csv -k id -q -o dumps/orders.rdump
printf 'id,city\n1,Cork\n2,Lyon\n' >old.csv
printf 'id,city\n1,Cork\n2,Porto\n' >new.csv
gzip --keep new.csv
printf '[checks.cities]\na = "old.csv"\nb = "new.csv"\nkey = "id"\n' >nightly.toml

case $1 in
  output.md)
    printf 'sku,price,label\n7,9.90,"x,y"\n9,,""\n10,-3,tea \n' >old.csv
    printf 'sku,price,label\n7,9.95,"x,y"\n10,-4,@tea\n' >new.csv
    ;;
  repair.md)
    printf 'id,fruit,kg\n1,apple,3\n2,fig,0.5\n3,lime,2\n' >stock.csv
    sqlite3 shop.db "create table stock (id integer primary key, fruit text, kg real);
      insert into stock values (2, 'fig', 0.75), (4, 'plum', null)"
    ;;
  jobs.md)
    # The night before, of which one difference is gone and three are left.
    printf '[checks.payments]\na = "old.csv"\nb = "new.csv"\nkey = "id"\n' >before.toml
    printf 'id,v\n' >new.csv
    printf 'id,v\n1,\n2,\n3,\n9,\n' >old.csv
    rowdiff run before.toml -q -o reports || (($? == 1))
    mkdir -p etc/rowdiff srv
    touch etc/rowdiff/secrets
    ln -s ../../nightly.toml etc/rowdiff/
    ln -s nightly.toml checks.toml
    ;;
  scale.md)
    rowdiff dump old.csv -k id -q -o monday.rdump
    rowdiff dump new.csv -k id -q -o tuesday.rdump
    ;;
  git.md)
    git init --quiet
    printf 'id,price\n1,2.00\n2,4.50\n' >prices.csv
    printf 'Sizes in stock\n\nid;size\n1;small\n' >sizes.csv
    git add prices.csv sizes.csv
    git -c user.name=test -c user.email=test@localhost commit --quiet --message 'Add tables'
    printf 'id,price\n2,4.75\n1,"2.00"\n' >prices.csv
    printf 'id,city\n1,Cork\n' | gzip >cities.csv.gz
    git add cities.csv.gz
    rm sizes.csv
    ;;
esac
