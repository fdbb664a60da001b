#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <functional>
#include <mutex>
#include <string>
#include <vector>

#include "db/database.h"
#include "rowdiff/error.h"
#include "support/scratch_database.h"

namespace rowdiff::test {

struct OwnedCell {
  std::string bytes;
  Tag tag = Tag::null;

  bool operator==(const OwnedCell&) const = default;
};
using Rows = std::vector<std::vector<OwnedCell>>;

// All that is left of a stream.
Rows drain(const Source& source, RowStream& stream);
Rows read_rows(Source& source, const ReadRequest& request = {});

// Cells joined by |, rows by a new line. NULL is ~, and SQLite's storage classes are i:, r: and b:.
std::string shown(const Rows& rows);
// The kinds of the columns, or the names of the key's, joined by spaces.
std::string kinds(const Source& source);
std::string key_of(const Source& source);

class Listener final : public Observer {
 public:
  void notice(std::string_view text) override { add(notices_, text); }
  void detail(std::string_view text) override { add(details_, text); }

  std::string notices() const { return copy(notices_); }
  std::string details() const { return copy(details_); }

 private:
  void add(std::string& lines, std::string_view text) {
    const std::scoped_lock lock(mutex_);
    lines.append(text).append("\n");
  }
  std::string copy(const std::string& lines) const {
    const std::scoped_lock lock(mutex_);
    return lines;
  }

  mutable std::mutex mutex_;
  std::string notices_;
  std::string details_;
};

struct Client {
  explicit Client(const ConnectSettings& settings)
      : odbc(settings.odbc_only), database(Database::connect(settings, heard)) {}

  std::unique_ptr<Source> table(const std::string& name = "t", const std::string& where = "") const {
    return database->open_table(database->find_table(name, ""), where);
  }
  std::unique_ptr<Source> query(const std::string& sql, const std::string& where = "") const {
    return database->open_query(sql, where);
  }
  // In the order of the first column.
  std::string text(const std::string& name = "t") const {
    return shown(read_rows(*table(name), {.key = {0}, .in_key_order = true}));
  }

  bool odbc;
  Listener heard;
  std::unique_ptr<Database> database;
};

// Runs `test` through the engine's lane, and through ODBC.
void both_ways(const std::string& source, const std::function<void(Client&)>& test);
inline void both_ways(const ScratchDatabase& database, const std::function<void(Client&)>& test) {
  both_ways(database.source(), test);
}

// The message and hint of the Error that `work` has to throw.
std::string failure_of(const std::function<void()>& work);

// For the URL of a scratch database.
std::string with_user(const std::string& url, const std::string& user);
std::string port_of(const std::string& url);
std::string database_of(const std::string& url);

std::size_t occurrences(std::string_view text, std::string_view part);

}  // namespace rowdiff::test

#define CHECK_HOLDS(text, part)                                                                \
  do {                                                                                         \
    const std::string& whole = text;                                                           \
    CHECK_MESSAGE(whole.find(part) != std::string::npos, whole, " lacks ", std::string(part)); \
  } while (false)
