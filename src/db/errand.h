#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "db/sql_source.h"

namespace rowdiff::db {

// Statements with small results, in a source's snapshot while it has no stream. If one fails or is cancelled,
// the snapshot is fit for more once the errand has ended.
class Errand {
 public:
  explicit Errand(SqlSource& source);
  Errand(const Errand&) = delete;
  Errand& operator=(const Errand&) = delete;
  ~Errand();

  // Requesting `stop` cancels the statement on the server.
  std::vector<TextRow> ask(const std::string& sql, const std::stop_token& stop);

 private:
  Session& session_;
  const std::string& name_;
};

}  // namespace rowdiff::db
