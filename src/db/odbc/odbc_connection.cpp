#include "db/odbc/odbc_connection.h"

#include <array>
#include <cstring>
#include <set>

#include "base/words.h"
#include "db/interrupt.h"
#include "db/odbc/odbc_cursor.h"

namespace rowdiff::db {
namespace {

using Name = std::array<char, 2048>;

// Only narrow calls are used: after a wide connect, drivers encode narrow SQL twice.
SQLRETURN connect(const Handle& connection, const std::string& string) {
  return SQLDriverConnect(connection.get(), nullptr, as_argument(string), SQL_NTS, nullptr, 0, nullptr,
                          SQL_DRIVER_NOPROMPT);
}

std::vector<TextRow> text_rows(const Statement& statement) {
  const std::size_t columns = statement.column_count();
  std::vector<TextRow> rows;
  Buffer value;
  while (columns != 0 && statement.fetch()) {
    TextRow& row = rows.emplace_back();
    for (std::size_t column = 1; column <= columns; ++column) {
      row.emplace_back(statement.read(column, SQL_C_CHAR, value, {}) ? value.view() : "");
    }
  }
  return rows;
}

bool unsupported(const Handle& handle, SQLRETURN result) {
  const std::string state = SQL_SUCCEEDED(result) ? "" : handle.sqlstate();
  return state == "IM001" || state == "HYC00" || state == "HY091" || state == "HY096";
}

// A driver need not offer the call, but any other failure must not pass for an empty answer.
void check_if_supported(const Handle& handle, SQLRETURN result) {
  if (!unsupported(handle, result)) {
    handle.check(result);
  }
}

std::vector<TextRow> catalog_rows(const Statement& statement, SQLRETURN result) {
  if (unsupported(statement, result)) {
    return {};
  }
  statement.check(result);
  return text_rows(statement);
}

std::string text_attribute(const Statement& statement, SQLUSMALLINT column, SQLUSMALLINT attribute) {
  Name text{};
  SQLSMALLINT size = 0;
  SQLLEN unused = 0;
  check_if_supported(statement, SQLColAttribute(statement.get(), column, attribute, text.data(),
                                                text.size() - 1, &size, &unused));
  return text.data();
}

ResultColumn describe_column(const Statement& statement, SQLUSMALLINT number) {
  Name name{};
  SQLSMALLINT name_size = 0;
  SQLSMALLINT type = 0;
  SQLULEN size = 0;
  SQLSMALLINT scale = 0;
  SQLSMALLINT nullable = SQL_NULLABLE_UNKNOWN;
  statement.check(SQLDescribeCol(statement.get(), number, reinterpret_cast<SQLCHAR*>(name.data()),
                                 name.size() - 1, &name_size, &type, &size, &scale, &nullable));
  const Driver& driver = statement.driver();
  ResultColumn column{
      .name = driver.name_is_in_label ? text_attribute(statement, number, SQL_DESC_LABEL) : name.data(),
      .type = ascii_lower(text_attribute(statement, number, SQL_DESC_TYPE_NAME)),
      .odbc_type = type,
      .size = size,
      .nullable = nullable != SQL_NO_NULLS};
  SQLLEN is_unsigned = SQL_FALSE;
  check_if_supported(statement, SQLColAttribute(statement.get(), number, SQL_DESC_UNSIGNED, nullptr, 0,
                                                nullptr, &is_unsigned));
  column.is_unsigned = is_unsigned == SQL_TRUE;
  if (driver.tells_origins) {
    column.origin_schema = text_attribute(statement, number, SQL_DESC_CATALOG_NAME);
    column.origin_table = text_attribute(statement, number, SQL_DESC_BASE_TABLE_NAME);
    column.origin_column = text_attribute(statement, number, SQL_DESC_BASE_COLUMN_NAME);
  }
  return column;
}

// A driver may end a part early rather than split a character. The last `kTail` bytes of the room held no
// zero before the call, so the terminator shows where.
constexpr std::size_t kTail = 16;

std::size_t size_of_part(const char* part, std::size_t room, std::size_t terminator) {
  for (std::size_t back = 0; terminator != 0 && back <= std::min(room, kTail); back += terminator) {
    if (std::all_of(part + room - back, part + room - back + terminator, [](char c) { return c == 0; })) {
      return room - back;
    }
  }
  return room;
}

}  // namespace

OdbcConnection::OdbcConnection(const Address& address, const Messenger& messenger) : Connection(messenger) {
  // unixODBC finds no drivers at times when two threads first read its files.
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  const OdbcTarget target = odbc_target(address);
  driver_ = target.driver;
  if (static std::set<std::string> tried;
      !target.failing_string.empty() && tried.insert(target.failing_string).second) {
    connect(Handle(SQL_HANDLE_DBC, &environment_), target.failing_string);
  }
  SQLSetConnectAttr(connection_.get(), SQL_ATTR_LOGIN_TIMEOUT, as_attribute(address.connect_seconds), 0);
  sockets().claim_opened_by([&] { connection_.check(connect(connection_, target.connection_string)); });
  if (driver_.cancelling == Cancelling::connection) {
    spare_.emplace(SQL_HANDLE_STMT, &connection_);
  }
}

OdbcConnection::~OdbcConnection() {
  const std::jthread cutter = cut_after(kTimeToPart, *this);
  spare_.reset();
  SQLEndTran(SQL_HANDLE_DBC, connection_.get(), SQL_ROLLBACK);  // some drivers commit as they disconnect
  SQLDisconnect(connection_.get());
}

void OdbcConnection::do_cancel() noexcept {
  const std::scoped_lock lock(mutex_);
  if (running_ != SQL_NULL_HSTMT && driver_.cancelling != Cancelling::crashes) {
    SQLCancel(spare_ ? spare_->get() : running_);
  }
}

std::string OdbcConnection::info(SQLUSMALLINT what) const {
  Name text{};
  SQLSMALLINT size = 0;
  check_if_supported(connection_, SQLGetInfo(connection_.get(), what, text.data(), text.size() - 1, &size));
  return text.data();
}

std::string OdbcConnection::current_catalog() const {
  Name text{};
  SQLINTEGER size = 0;
  if (!SQL_SUCCEEDED(SQLGetConnectAttr(connection_.get(), SQL_ATTR_CURRENT_CATALOG, text.data(),
                                       text.size() - 1, &size))) {
    // Drivers for engines without catalogs refuse in many ways.
    if (const std::string state = connection_.sqlstate(); state.empty() || state.starts_with("08")) {
      connection_.fail();
    }
  }
  return text.data();
}

std::vector<TextRow> OdbcConnection::tables() {
  const Statement statement(*this);
  return catalog_rows(statement, SQLTables(statement.get(), nullptr, 0, nullptr, 0, nullptr, 0, nullptr, 0));
}

std::vector<TextRow> OdbcConnection::primary_key(const std::string& schema, const std::string& table) {
  const Statement statement(*this);
  return catalog_rows(statement, SQLPrimaryKeys(statement.get(), nullptr, 0, as_argument(schema),
                                                schema.size(), as_argument(table), table.size()));
}

std::vector<TextRow> OdbcConnection::unique_indexes(const std::string& schema, const std::string& table) {
  const Statement statement(*this);
  return catalog_rows(statement,
                      SQLStatistics(statement.get(), nullptr, 0, as_argument(schema), schema.size(),
                                    as_argument(table), table.size(), SQL_INDEX_UNIQUE, SQL_QUICK));
}

void OdbcConnection::set_autocommit(bool on) {
  check_if_supported(connection_,
                     SQLSetConnectAttr(connection_.get(), SQL_ATTR_AUTOCOMMIT,
                                       as_attribute(on ? SQL_AUTOCOMMIT_ON : SQL_AUTOCOMMIT_OFF), 0));
}

void OdbcConnection::roll_back() {
  check_if_supported(connection_, SQLEndTran(SQL_HANDLE_DBC, connection_.get(), SQL_ROLLBACK));
}

std::vector<TextRow> OdbcConnection::do_execute(const std::string& sql) {
  const Statement statement(*this);
  statement.execute(sql);
  return text_rows(statement);
}

std::vector<ResultColumn> OdbcConnection::do_describe(const std::string& query) {
  const Statement statement(*this);
  statement.check(SQLPrepare(statement.get(), as_argument(query), SQL_NTS));
  std::vector<ResultColumn> columns(statement.column_count());
  for (std::size_t i = 0; i < columns.size(); ++i) {
    columns[i] = describe_column(statement, i + 1);
  }
  return columns;
}

std::unique_ptr<Cursor> OdbcConnection::do_open(const Select& select) {
  return open_odbc_cursor(*this, select);
}

Statement::Statement(OdbcConnection& connection)
    : Handle(SQL_HANDLE_STMT, &connection.connection_, &connection.mutex_), connection_(connection) {
  const std::scoped_lock lock(connection_.mutex_);
  connection_.running_ = get();
}

Statement::~Statement() {
  const std::scoped_lock lock(connection_.mutex_);
  connection_.running_ = SQL_NULL_HSTMT;
}

void Statement::execute(const std::string& sql) const {
  if (const SQLRETURN result = SQLExecDirect(get(), as_argument(sql), SQL_NTS); result != SQL_NO_DATA) {
    check(result);
  }
}

std::size_t Statement::column_count() const {
  SQLSMALLINT count = 0;
  check(SQLNumResultCols(get(), &count));
  return count;
}

bool Statement::fetch() const {
  const SQLRETURN result = SQLFetch(get());
  if (result != SQL_NO_DATA) {
    check(result);
  }
  return result != SQL_NO_DATA;
}

std::size_t Statement::terminator_size(SQLSMALLINT c_type) const {
  if (c_type == SQL_C_WCHAR) {
    return driver().wide_character_bytes;
  }
  return c_type == SQL_C_CHAR ? 1 : 0;
}

bool Statement::read(SQLUSMALLINT column, SQLSMALLINT c_type, Buffer& value, std::string_view name) const {
  const std::size_t terminator = terminator_size(c_type);
  value.clear();
  SQLLEN left = SQL_NO_TOTAL;
  for (std::size_t room = driver().first_part_bytes; value.size() + room <= 2 * kMaxRowBytes;) {
    char* const part = value.room(room + terminator);
    std::memset(part + room - kTail, 1, kTail + terminator);
    const bool more_was_promised = left != SQL_NO_TOTAL;
    const SQLRETURN result = SQLGetData(get(), column, c_type, part, room + terminator, &left);
    if (result == SQL_NO_DATA) {
      if (more_was_promised) {
        throw_sql_error("01004", "the driver delivers only the start of a long value", name);
      }
      return true;
    }
    check(result, name);
    if (left == SQL_NULL_DATA) {
      return false;
    }
    if (left != SQL_NO_TOTAL && static_cast<std::size_t>(left) <= room) {
      value.set_end(part + left);
      return true;
    }
    value.set_end(part + size_of_part(part, room, terminator));
    room = ((left == SQL_NO_TOTAL ? value.size() : left - room) + (2 * kTail)) / kTail * kTail;
  }
  throw_sql_error("22001", "a value is larger than the limit of 1 GiB", name);
}

}  // namespace rowdiff::db
