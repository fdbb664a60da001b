#pragma once

#include <mutex>
#include <optional>

#include "db/connection.h"
#include "db/odbc/drivers.h"
#include "db/odbc/handle.h"

namespace rowdiff::db {

class OdbcConnection final : public Connection {
 public:
  OdbcConnection(const Address& address, const Messenger& messenger);
  ~OdbcConnection() override;

  OdbcConnection* odbc() override { return this; }

  const Driver& driver() const { return driver_; }
  // SQLGetInfo's text; empty if the driver has none.
  std::string info(SQLUSMALLINT what) const;
  std::string current_catalog() const;

  // The results of SQLTables, SQLPrimaryKeys and SQLStatistics; empty if the driver lacks the function.
  std::vector<TextRow> tables();
  std::vector<TextRow> primary_key(const std::string& schema, const std::string& table);
  std::vector<TextRow> unique_indexes(const std::string& schema, const std::string& table);

  // While it is off nothing is committed, if the driver has transactions.
  void set_autocommit(bool on);
  void roll_back();

 private:
  friend class Statement;

  std::vector<TextRow> do_execute(const std::string& sql) override;
  std::vector<ResultColumn> do_describe(const std::string& query) override;
  std::unique_ptr<Cursor> do_open(const Select& select) override;
  void do_cancel() noexcept override;

  Driver driver_;
  Handle environment_{SQL_HANDLE_ENV, nullptr};
  Handle connection_{SQL_HANDLE_DBC, &environment_};
  std::optional<Handle> spare_;  // an idle statement, to cancel through
  std::mutex mutex_;
  SQLHSTMT running_ = SQL_NULL_HSTMT;
};

// The statement that a connection is running.
class Statement : public Handle {
 public:
  explicit Statement(OdbcConnection& connection);
  ~Statement();

  const Driver& driver() const { return connection_.driver(); }

  void execute(const std::string& sql) const;
  std::size_t column_count() const;
  // False at the end.
  bool fetch() const;
  // Reads a value of the current row whole, as SQL_C_CHAR, SQL_C_WCHAR or SQL_C_BINARY. False for NULL.
  bool read(SQLUSMALLINT column, SQLSMALLINT c_type, Buffer& value, std::string_view name) const;
  // The bytes that the driver adds after a value.
  std::size_t terminator_size(SQLSMALLINT c_type) const;

 private:
  OdbcConnection& connection_;
};

}  // namespace rowdiff::db
