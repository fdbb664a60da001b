#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/sql_text.h"
#include "row/source.h"
#include "rowdiff/observer.h"

namespace rowdiff {

// Whether a source, as the user wrote it, is a database rather than a file.
bool names_database(std::string_view source);

// The files that hold a local database, so that no output replaces them.
std::vector<std::string> database_files(std::string_view source);

// The source as the user wrote it, less any password.
std::string without_secrets(const std::string& source);

struct ConnectSettings {
  std::string source;
  std::optional<std::string> password;  // used where the source has none
  bool odbc_only = false;
  bool for_scripts = false;  // `run_script` may write to a SQLite file
  // The most connections that read one table; a pass opens no more than it has threads.
  unsigned max_connections = 4;

  bool operator==(const ConnectSettings&) const = default;
};

struct TableEntry {
  std::string schema;  // empty where the engine has none, and in MariaDB's current database
  std::string name;
  bool view = false;
  std::optional<std::uint64_t> estimated_rows;
};

// A connection. It belongs to one thread at a time, serves one source at a time, and outlives it.
class Database {
 public:
  static std::unique_ptr<Database> connect(const ConnectSettings& settings, Observer& observer);
  virtual ~Database() = default;

  // Without secrets.
  virtual const std::string& name() const = 0;
  virtual db::Lexicon lexicon() const = 0;

  // The user's tables and views in `schema`, or in all that are not the engine's own. Partitions are left
  // out, since their parent has their rows.
  virtual std::vector<TableEntry> tables(const std::string& schema) = 0;

  // `table` is as the user wrote it: `name` or `schema.name`. `where` may be empty.
  virtual TableEntry find_table(const std::string& table, const std::string& schema) = 0;
  virtual std::unique_ptr<Source> open_table(const TableEntry& table, const std::string& where) = 0;
  virtual std::unique_ptr<Source> open_query(const std::string& sql, const std::string& where) = 0;

  // Text as a literal of this engine.
  virtual std::string quoted(std::string_view text) const = 0;

  // While the result lives, every source reads in one snapshot.
  virtual std::shared_ptr<void> hold_snapshot() = 0;
  // From now on, requesting `stop` cancels whatever the connection runs. It replaces the earlier token.
  virtual void follow(const std::stop_token& stop) = 0;
  // Runs the user's statements, which may write, while there is no snapshot. Then it restores the settings
  // that reading rests on.
  virtual void run_script(const std::vector<std::string>& statements) = 0;
};

}  // namespace rowdiff
