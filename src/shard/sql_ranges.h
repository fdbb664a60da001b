#pragma once

#include <optional>
#include <vector>

#include "compare/open_side.h"
#include "db/key_ranges.h"
#include "db/sql_source.h"
#include "shard/boundary.h"

namespace rowdiff::shard {

// Says boundaries in the SQL of one side.
class SqlRanges {
 public:
  // The side is a database. Its source and the pairing outlive it.
  SqlRanges(const OpenSide& open, const Pairing& pairing, Side side, const std::stop_token& stop);

  // So many of the key's first columns sort on the server as they do here.
  std::size_t depth() const { return columns_.size(); }
  // Whether a unique index is known to serve the ranges.
  bool indexed() const { return indexed_; }

  // As many of the boundary's first cells as the engine has exact literals for.
  db::RangeEnd end_for(const Boundary& boundary) const;
  // Leaves the source only the range, of which null is an open end. With `as_filter` that becomes part of its
  // filter. Throws Error for a boundary that cannot be said whole.
  void narrow(const Boundary* from, const Boundary* to, bool as_filter) const;

 private:
  std::vector<std::string> conditions(const Boundary* from, const Boundary* to) const;
  std::optional<std::string> literal_for(const Boundary& boundary, std::size_t place) const;

  SqlSource& source_;
  const Pairing& pairing_;
  Side side_;
  std::stop_token stop_;
  std::vector<db::RangeColumn> columns_;
  bool indexed_ = false;
};

}  // namespace rowdiff::shard
