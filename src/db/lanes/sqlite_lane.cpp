#include <sqlite3.h>

#include "db/lanes/lanes.h"
#include "db/row_writer.h"

namespace rowdiff::db {
namespace {

[[noreturn]] void fail(sqlite3* database) { throw_sql_error("HY000", sqlite3_errmsg(database)); }

class SqliteStatement {
 public:
  SqliteStatement(sqlite3* database, const std::string& sql) : database_(database) {
    sqlite3_stmt* prepared = nullptr;
    if (sqlite3_prepare_v2(database, sql.c_str(), -1, &prepared, nullptr) != SQLITE_OK) {
      fail(database);
    }
    statement_.reset(prepared);
  }

  sqlite3_stmt* get() const { return statement_.get(); }
  int column_count() const { return sqlite3_column_count(get()); }

  // False at the end.
  bool step() const {
    const int result = sqlite3_step(get());
    if (result != SQLITE_ROW && result != SQLITE_DONE) {
      fail(database_);
    }
    return result == SQLITE_ROW;
  }

 private:
  sqlite3* database_;
  std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_finalize)> statement_{nullptr, &sqlite3_finalize};
};

// `data` has to be fetched before the size is asked for, since fetching may convert.
std::string_view bytes_of(sqlite3_value* value, const void* data) {
  const auto size = static_cast<std::size_t>(sqlite3_value_bytes(value));
  if (data == nullptr && size != 0) {
    throw std::bad_alloc();
  }
  return {static_cast<const char*>(data), size};
}

void write_value(sqlite3_value* value, RowWriter& writer) {
  switch (sqlite3_value_type(value)) {
    case SQLITE_INTEGER: writer.add_integer(sqlite3_value_int64(value), Tag::integer); break;
    // The sum turns -0 into 0, as SQLite's own printing does.
    case SQLITE_FLOAT: writer.add_float(sqlite3_value_double(value) + 0.0, Tag::real); break;
    case SQLITE_TEXT: writer.add_bytes(bytes_of(value, sqlite3_value_text(value))); break;
    case SQLITE_BLOB: writer.add_bytes(bytes_of(value, sqlite3_value_blob(value)), Tag::blob); break;
    default: writer.add_null();
  }
}

class SqliteCursor final : public Cursor {
 public:
  SqliteCursor(sqlite3* database, const Select& select) : statement_(database, select.sql), select_(select) {
    check_column_count(select, statement_.column_count());
  }

  bool fetch(Batch& batch) override {
    RowWriter writer(batch, select_.batch_bytes);
    while (!ended_ && !writer.full()) {
      ended_ = !statement_.step();
      if (!ended_) {
        write_row(writer);
      }
    }
    return writer.finish();
  }

 private:
  void write_row(RowWriter& writer) const {
    int column = 0;
    for (const Field& field : select_.fields) {
      field.fetched() ? write_value(sqlite3_column_value(statement_.get(), column), writer)
                      : writer.add_null();
      column += field.wire == Wire::absent ? 0 : 1;
    }
    writer.end_row();
  }

  SqliteStatement statement_;
  Select select_;
  bool ended_ = false;
};

class SqliteLane final : public Connection {
 public:
  SqliteLane(const Address& address, const Messenger& messenger) : Connection(messenger) {
    const int access = address.for_scripts ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    sqlite3* opened = nullptr;
    const int result =
        sqlite3_open_v2(address.database.c_str(), &opened, access | SQLITE_OPEN_NOMUTEX, nullptr);
    database_.reset(opened);
    if (result != SQLITE_OK) {
      fail(opened);
    }
    sqlite3_busy_timeout(opened, address.connect_seconds * 1000);
  }

 private:
  void do_cancel() noexcept override { sqlite3_interrupt(database_.get()); }

  std::vector<TextRow> do_execute(const std::string& sql) override {
    std::vector<TextRow> rows;
    const auto add_row = [](void* to, int count, char** values, char** /*names*/) {
      TextRow& row = static_cast<std::vector<TextRow>*>(to)->emplace_back();
      for (const char* value : std::span(values, count)) {
        row.emplace_back(value == nullptr ? "" : value);
      }
      return 0;
    };
    if (sqlite3_exec(database_.get(), sql.c_str(), add_row, &rows, nullptr) != SQLITE_OK) {
      fail(database_.get());
    }
    return rows;
  }

  std::vector<ResultColumn> do_describe(const std::string& query) override {
    const SqliteStatement statement(database_.get(), query);
    std::vector<ResultColumn> columns(statement.column_count());
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].name = sqlite3_column_name(statement.get(), i);
    }
    return columns;
  }

  std::unique_ptr<Cursor> do_open(const Select& select) override {
    return std::make_unique<SqliteCursor>(database_.get(), select);
  }

  std::unique_ptr<sqlite3, decltype(&sqlite3_close)> database_{nullptr, &sqlite3_close};
};

}  // namespace

std::unique_ptr<Connection> open_sqlite_lane(const Address& address, const Messenger& messenger) {
  return std::make_unique<SqliteLane>(address, messenger);
}

void stop_sqlite_counting_memory() { sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0); }

}  // namespace rowdiff::db
