#!/bin/bash
# Runs before each script in this folder, in an empty directory.

export LC_ALL=C TZ=Asia/Kathmandu
unset NO_COLOR
PATH=$(dirname "$ROWDIFF"):$PATH

# Runs rowdiff, then prints its exit status.
try() {
  rowdiff "$@"
  echo "status $?"
}

# The same without its output.
status() {
  rowdiff "$@" >/dev/null
  echo "status $?"
}

# member FILE PATH...: prints members of a JSON file.
member() {
  local path
  for path in "${@:2}"; do
    sqlite3 :memory: "select cast(readfile('$1') as text) -> '$.$path'"
  done
}

# A pair with one row of each kind.
printf '%s\n' id,fruit,kg 1,apple,3 2,fig,0.5 3,lime,2 >a.csv
printf '%s\n' id,fruit,kg 1,apple,3 2,fig,0.75 4,plum, >b.csv

# rows SQL: prints the rows of a query on $DB, sorted.
rows() {
  rowdiff dump "$DB" --query "$1" -o - -q | rowdiff cat - | tail -n +2
}

# Writes job.toml from standard input. Both sides are $DB if there is one, else a.csv and b.csv.
job() {
  if [[ -n $DB ]]; then
    printf '%s\n' 'sources.db.url-env = "DB"' 'defaults = { a = "db", b = "db" }'
  else
    printf '%s\n' '# Two files' 'defaults = { a = "a.csv", b = "b.csv", key = "id" }'
  fi >job.toml
  cat >>job.toml
}

# in_shards N A B OPTION...: plans, runs every shard and combines, then prints the exit status. The options from
# the first of -f, -o and -q on go to combine.
in_shards() {
  local count=$1 planning=() shard
  shift
  while (($# > 0)) && [[ $1 != -[foq] ]]; do
    planning+=("$1")
    shift
  done
  rm -f ./*.rpart
  rowdiff shard plan "${planning[@]}" --shards "$count" -o plan.json
  for ((shard = 0; shard < count; shard++)); do
    rowdiff shard run plan.json $shard -o $shard.rpart
  done
  try shard combine plan.json ./*.rpart "$@"
}
