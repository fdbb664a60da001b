#include "db/dialect.h"

#include <unordered_set>

#include "base/words.h"

namespace rowdiff::db {

std::vector<std::string> Dialect::aliases(const std::vector<ResultColumn>& columns) const {
  std::vector<std::string> result;
  std::unordered_set<std::string> taken;
  for (const ResultColumn& column : columns) {
    std::string alias = column.name;
    for (unsigned use = 2; !taken.insert(ascii_lower(alias)).second; ++use) {
      alias = column.name + "#" + std::to_string(use);
    }
    result.push_back(quote(alias));
  }
  return result;
}

}  // namespace rowdiff::db
