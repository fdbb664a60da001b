#pragma once

#include <vector>

#include "compare/resources.h"
#include "db/sql_source.h"
#include "row/side_rows.h"
#include "rowdiff/observer.h"
#include "shard/boundary.h"
#include "sort/dump_source.h"

// Finding out how the keys of one side are spread.
namespace rowdiff::shard {

struct SampledKey {
  Boundary start;              // all of the key, unless that is long
  std::string form;            // of `start`
  std::uint64_t identity = 0;  // a hash of the whole key
  double rows = 1;             // that it stands for
};

struct KeySample {
  std::vector<SampledKey> keys;
  bool ascends = false;  // every row was seen, and they came in key order
};

struct Sampling {
  SideRows side;
  std::size_t wanted = 0;  // keys; memory may allow fewer
  const Resources& resources;
  Observer& observer;
};

// Reads every row.
KeySample sample_by_scan(Source& source, const Sampling& sampling);

// Lets the server choose rows where it can. The source is of no further use for reading.
KeySample sample_by_sql(SqlSource& source, const Sampling& sampling);

// The first key of each block, of a dump that is sorted by the key.
KeySample sample_by_index(const DumpSource& dump, const Sampling& sampling);

}  // namespace rowdiff::shard
