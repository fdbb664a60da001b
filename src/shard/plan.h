#pragma once

#include <array>
#include <string>
#include <vector>

#include "compare/shape.h"
#include "shard/boundary.h"

namespace rowdiff::shard {

// How a shard comes by its rows of one side.
enum class Access : std::uint8_t {
  scan,    // it reads all, and keeps its own
  sql,     // it asks the server for its range
  blocks,  // it finds its range in a dump's index
};

struct PlannedSide {
  std::string source;  // without secrets, and with an absolute path
  std::string name;    // for people
  SourceForm form = SourceForm::text;
  Access access = Access::scan;
  Shape shape;
};

// What all shards of one comparison agree on.
//
// A key's shard follows from its canonical form alone, which is the same on both sides: the range that holds
// the form, or its hash. So no change to a table can put a key in two shards, or in none.
struct Plan {
  std::string id;  // random, so that no other night's parts fit
  std::size_t shards = 1;
  std::vector<GivenOption> options;
  std::array<PlannedSide, 2> sides;
  // Where shards 1, 2 and so on start, ascending; none if keys go by hash. Equal ones make an empty shard.
  std::vector<Boundary> boundaries;

  bool by_hash() const { return boundaries.empty(); }
  // They rule out rows before any is picked here, so both servers have to pick a shard's own.
  bool allows_checksums() const {
    return shards == 1 || (sides[0].access == Access::sql && sides[1].access == Access::sql);
  }
};

PlannedSide planned_side(const OpenSide& side);

// The options that a plan keeps, with each @FILE read and each path made absolute.
std::vector<GivenOption> options_to_keep(const Options& options);

// The plan's options, under those that were `given` beside it. Throws Error for any that no plan holds.
Options options_for(const Plan& plan, const Options& given);

// Throws Error if a side's columns are not what they were.
std::array<OpenSide, 2> open_as_planned(const Plan& plan, const Options& options, Observer& observer,
                                        const std::stop_token& stop);

// Sides with the planned columns and no rows, for which nothing is opened.
std::array<OpenSide, 2> stand_ins(const Plan& plan, const Options& options);

}  // namespace rowdiff::shard
