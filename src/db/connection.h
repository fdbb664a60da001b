#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "db/messenger.h"
#include "db/sockets.h"
#include "row/batch.h"
#include "row/schema.h"

namespace rowdiff::db {

// How a value travels, where its Kind leaves that open.
enum class Wire : std::uint8_t {
  absent,   // it is not in the result, and its cell is NULL
  dropped,  // it is in the result, but its cell is NULL
  plain,
  wide,  // text that only ODBC's wide characters carry whole
  int64,
  uint64,
  bit_digits,  // an integer as text in base two
  bit_bytes,   // an integer as big-endian bytes
  tagged,      // a SQLite value as text that starts with its storage class
};

struct Field {
  std::string name;
  Kind kind = Kind::text;
  Wire wire = Wire::plain;
  std::size_t max_bytes = 0;  // that the engine guarantees for a value as it travels; zero for no bound

  bool fetched() const { return wire != Wire::absent && wire != Wire::dropped; }
};

struct Select {
  std::string sql;
  std::vector<Field> fields;  // one per cell of a row; those that are not absent are the result's columns
  std::size_t batch_bytes = 0;
};

// The rows of one statement. It belongs to the thread that uses its connection.
class Cursor {
 public:
  virtual ~Cursor() = default;

  // Refills `batch` with at least one packed row, or returns false once every row has been handed out.
  // After an Error it must not be called again.
  virtual bool fetch(Batch& batch) = 0;
};

struct ResultColumn {
  std::string name;
  std::string type;  // the engine's name for it, in lower case
  int odbc_type = 0;
  std::size_t size = 0;  // in characters or digits, and no promise
  bool nullable = true;
  bool is_unsigned = false;
  // The column of a table that it shows unchanged, where the client library tells.
  std::string origin_schema;
  std::string origin_table;
  std::string origin_column;
};

using TextRow = std::vector<std::string>;  // NULL is the empty string

class OdbcConnection;

// Runs one statement at a time, and knows nothing of what it says.
class Connection {
 public:
  explicit Connection(const Messenger& messenger) : messenger_(messenger) {}
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  const Messenger& messenger() const { return messenger_; }

  // For commands and small results.
  std::vector<TextRow> execute(const std::string& sql) {
    messenger_.detail(sql);
    return do_execute(sql);
  }
  // Does not run the query.
  std::vector<ResultColumn> describe(const std::string& query) {
    messenger_.detail("describe: " + query);
    return do_describe(query);
  }
  std::unique_ptr<Cursor> open(const Select& select) {
    messenger_.detail(select.sql);
    return do_open(select);
  }

  // Asks the statement that is running, if any, to fail.
  void cancel() noexcept {
    sockets_.send_cancel([this] { do_cancel(); });
  }
  // This and `cancel` are the only calls that another thread may make.
  Sockets& sockets() { return sockets_; }
  // Null for a lane.
  virtual OdbcConnection* odbc() { return nullptr; }

 private:
  virtual std::vector<TextRow> do_execute(const std::string& sql) = 0;
  virtual std::vector<ResultColumn> do_describe(const std::string& query) = 0;
  virtual std::unique_ptr<Cursor> do_open(const Select& select) = 0;
  virtual void do_cancel() noexcept = 0;

  const Messenger& messenger_;
  Sockets sockets_;
};

// What a server or driver reported, on one line and with the likely remedy.
[[noreturn]] void throw_sql_error(std::string_view sqlstate, std::string_view message,
                                  std::string_view column = {});

// Throws Error unless a result of `columns` columns is what `select` expects.
void check_column_count(const Select& select, std::size_t columns);

}  // namespace rowdiff::db
