#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "db/sql_text.h"

// `{{NAME}}` in SQL. Whatever else stands in double braces, such as `{{match x}}`, is left alone.
namespace rowdiff {

// Throws Error for one that stands in quotes.
std::vector<std::string> variables_in(std::string_view sql);

// The values of --set.
class Variables {
 public:
  using Quoter = std::function<std::string(std::string_view)>;

  // Throws Error for an entry that is not NAME=VALUE.
  explicit Variables(const std::vector<std::string>& entries);

  // Throws Error, which starts with `place`, unless the variable is set.
  void require(const std::string& name, const std::string& place) const;
  std::string filled(std::string_view sql, const Quoter& quoted) const;
  // For an engine: it passes over comments and throws Error for a variable in quotes, where a value could
  // become code.
  std::string filled(std::string_view sql, const Quoter& quoted, const db::Lexicon& lexicon) const;

 private:
  std::map<std::string, std::string> values_;
};

}  // namespace rowdiff
