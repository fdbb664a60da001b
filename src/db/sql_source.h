#pragma once

#include <string>
#include <vector>

#include "db/session.h"
#include "row/source.h"

namespace rowdiff {

// A table or query, for those who have to speak SQL about it. Every source that a Database opens is one.
class SqlSource : public Source {
 public:
  // Its columns are those of `schema`, in the same order.
  virtual const db::Relation& relation() const = 0;
  // Has the source's snapshot open. Not to be used while a stream lives.
  virtual db::Session& session() = 0;

  // Later passes read only the rows for which a condition holds, with one statement each, so no row may meet
  // two. A query is then run again.
  virtual void narrow(std::vector<std::string> conditions) = 0;
  // The same for ascending ranges of the key, so that their rows can come in key order.
  virtual void narrow_to_ranges(std::vector<std::string> conditions) = 0;
  // From now on it is this relation, which has the same columns. A query is then run again.
  virtual void become(db::Relation relation) = 0;
};

}  // namespace rowdiff
