#include <sql.h>
#include <sqlext.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "db/script.h"

namespace {

using rowdiff::test::Answer;

rowdiff::test::Script* script = nullptr;

struct Binding {
  SQLSMALLINT c_type;
  char* values;
  SQLLEN stride;
  SQLLEN* sizes;
};

// An environment, a connection or a statement.
struct Handle {
  std::string sqlstate;
  std::string message;
  const Answer* answer = nullptr;
  std::size_t next_row = 0;
  std::map<SQLUSMALLINT, Binding> bindings;
  std::size_t block_rows = 1;
  SQLULEN* rows_fetched = nullptr;
  SQLUSMALLINT* statuses = nullptr;
  SQLUSMALLINT column = 0;  // of the last SQLGetData
  std::size_t offset = 0;
  bool column_ended = false;

  SQLRETURN fail(std::string state, std::string text) {
    sqlstate = std::move(state);
    message = std::move(text);
    return SQL_ERROR;
  }
};

Handle& use(SQLHANDLE handle) {
  static_cast<Handle*>(handle)->sqlstate.clear();
  return *static_cast<Handle*>(handle);
}

std::string text_of(const SQLCHAR* text, SQLINTEGER size) {
  const auto* const chars = reinterpret_cast<const char*>(text);
  return size == SQL_NTS ? std::string(chars) : std::string(chars, size);
}

SQLRETURN put_text(const std::string& text, void* to, SQLLEN room, SQLSMALLINT* size) {
  if (to != nullptr && room > 0) {
    static_cast<char*>(to)[text.copy(static_cast<char*>(to), room - 1)] = '\0';
  }
  if (size != nullptr) {
    *size = static_cast<SQLSMALLINT>(text.size());
  }
  return SQL_SUCCESS;
}

SQLRETURN start(SQLHSTMT handle, const std::string& statement) {
  const auto found = std::ranges::find_if(
      script->answers, [&](const Answer& one) { return statement.starts_with(one.start); });
  use(handle).answer = found == script->answers.end() ? nullptr : &*found;
  return SQL_SUCCESS;
}

// Narrow text is in a code page that has nothing beyond ASCII.
std::string converted(const std::u16string& value, SQLSMALLINT c_type) {
  if (c_type == SQL_C_WCHAR) {
    return {reinterpret_cast<const char*>(value.data()), 2 * value.size()};
  }
  std::string bytes;
  for (const char16_t unit : value) {
    bytes += c_type == SQL_C_BINARY || unit < 0x80 ? static_cast<char>(unit) : '?';
  }
  return bytes;
}

// Copies what fits from `offset` on, but never half of a surrogate pair. Returns whether that was all.
bool deliver(const std::optional<std::u16string>& value, const Binding& to, std::size_t& offset) {
  if (!value) {
    *to.sizes = SQL_NULL_DATA;
    return true;
  }
  const std::string rest = converted(*value, to.c_type).substr(offset);
  if (to.c_type == SQL_C_DOUBLE) {
    const double number = std::stod(rest);
    std::memcpy(to.values, &number, sizeof number);
    *to.sizes = sizeof number;
    return true;
  }
  const std::size_t unit = to.c_type == SQL_C_WCHAR ? 2 : 1;
  const std::size_t terminator = to.c_type == SQL_C_BINARY ? 0 : unit;
  std::size_t size = std::min(rest.size(), (to.stride - terminator) / unit * unit);
  if (unit == 2 && size < rest.size() && (rest[size - 1] & 0xfc) == 0xd8) {
    size -= 2;
  }
  std::memset(to.values + rest.copy(to.values, size), 0, terminator);
  offset += size;
  *to.sizes = size == rest.size() || script->tells_total ? static_cast<SQLLEN>(rest.size()) : SQL_NO_TOTAL;
  return size == rest.size();
}

bool is_supported(SQLSMALLINT c_type) {
  return c_type == SQL_C_CHAR || c_type == SQL_C_WCHAR || c_type == SQL_C_BINARY || c_type == SQL_C_DOUBLE;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter): ODBC's
// signatures
extern "C" {

void use_script(rowdiff::test::Script* next) { script = next; }

SQLRETURN SQLAllocHandle(SQLSMALLINT /*type*/, SQLHANDLE /*parent*/, SQLHANDLE* handle) {
  *handle = new Handle;
  return SQL_SUCCESS;
}

SQLRETURN SQLFreeHandle(SQLSMALLINT /*type*/, SQLHANDLE handle) {
  delete static_cast<Handle*>(handle);
  return SQL_SUCCESS;
}

SQLRETURN SQLSetEnvAttr(SQLHENV /*handle*/, SQLINTEGER /*what*/, SQLPOINTER /*value*/, SQLINTEGER /*size*/) {
  return SQL_SUCCESS;
}

SQLRETURN SQLDriverConnect(SQLHDBC handle, SQLHWND /*window*/, SQLCHAR* text, SQLSMALLINT size,
                           SQLCHAR* /*out*/, SQLSMALLINT /*room*/, SQLSMALLINT* /*out_size*/,
                           SQLUSMALLINT /*prompt*/) {
  script->log += text_of(text, size) + "\n";
  return script->refuses_login
             ? use(handle).fail("28000", "[Vendor][Driver]no login with " + text_of(text, size))
             : SQL_SUCCESS;
}

SQLRETURN SQLDisconnect(SQLHDBC /*handle*/) { return SQL_SUCCESS; }

SQLRETURN SQLGetInfo(SQLHDBC handle, SQLUSMALLINT what, SQLPOINTER to, SQLSMALLINT room, SQLSMALLINT* size) {
  switch (what) {
    case SQL_DRIVER_ODBC_VER: return put_text("03.52", to, room, size);
    case SQL_DBMS_NAME: return put_text(script->engine, to, room, size);
    case SQL_IDENTIFIER_QUOTE_CHAR: return put_text("\"", to, room, size);
    case SQL_CURSOR_COMMIT_BEHAVIOR:
    case SQL_CURSOR_ROLLBACK_BEHAVIOR: *static_cast<SQLUSMALLINT*>(to) = SQL_CB_CLOSE; return SQL_SUCCESS;
    default: return use(handle).fail("HY096", "unknown information");
  }
}

SQLRETURN SQLSetConnectAttr(SQLHDBC /*handle*/, SQLINTEGER what, SQLPOINTER value, SQLINTEGER /*size*/) {
  script->log += what == SQL_ATTR_AUTOCOMMIT && value == nullptr ? "autocommit off\n" : "";
  return SQL_SUCCESS;
}

SQLRETURN SQLEndTran(SQLSMALLINT /*type*/, SQLHANDLE /*handle*/, SQLSMALLINT how) {
  script->log += how == SQL_ROLLBACK ? "rollback\n" : "commit\n";
  return SQL_SUCCESS;
}

SQLRETURN SQLPrepare(SQLHSTMT handle, SQLCHAR* text, SQLINTEGER size) {
  return start(handle, text_of(text, size));
}

SQLRETURN SQLExecDirect(SQLHSTMT handle, SQLCHAR* text, SQLINTEGER size) {
  script->log += text_of(text, size) + "\n";
  return start(handle, text_of(text, size));
}

SQLRETURN SQLTables(SQLHSTMT handle, SQLCHAR* /*catalog*/, SQLSMALLINT /*size*/, SQLCHAR* /*schema*/,
                    SQLSMALLINT /*size*/, SQLCHAR* /*table*/, SQLSMALLINT /*size*/, SQLCHAR* /*type*/,
                    SQLSMALLINT /*size*/) {
  return start(handle, "SQLTables");
}

SQLRETURN SQLPrimaryKeys(SQLHSTMT handle, SQLCHAR* /*catalog*/, SQLSMALLINT /*size*/, SQLCHAR* /*schema*/,
                         SQLSMALLINT /*size*/, SQLCHAR* /*table*/, SQLSMALLINT /*size*/) {
  return start(handle, "SQLPrimaryKeys");
}

SQLRETURN SQLNumResultCols(SQLHSTMT handle, SQLSMALLINT* count) {
  const Answer* const answer = use(handle).answer;
  *count = static_cast<SQLSMALLINT>(answer == nullptr ? 0 : answer->columns.size());
  return SQL_SUCCESS;
}

SQLRETURN SQLDescribeCol(SQLHSTMT handle, SQLUSMALLINT number, SQLCHAR* name, SQLSMALLINT room,
                         SQLSMALLINT* name_size, SQLSMALLINT* type, SQLULEN* size, SQLSMALLINT* scale,
                         SQLSMALLINT* nullable) {
  const auto& column = use(handle).answer->columns.at(number - 1);
  *type = static_cast<SQLSMALLINT>(column.odbc_type);
  *size = column.size;
  *scale = 0;
  *nullable = column.nullable ? SQL_NULLABLE : SQL_NO_NULLS;
  return put_text(column.name, name, room, name_size);
}

SQLRETURN SQLColAttribute(SQLHSTMT handle, SQLUSMALLINT number, SQLUSMALLINT what, SQLPOINTER to,
                          SQLSMALLINT room, SQLSMALLINT* size, SQLLEN* /*integer*/) {
  return what == SQL_DESC_TYPE_NAME
             ? put_text(use(handle).answer->columns.at(number - 1).type_name, to, room, size)
             : use(handle).fail("HY091", "unknown attribute");
}

SQLRETURN SQLSetStmtAttr(SQLHSTMT handle, SQLINTEGER what, SQLPOINTER value, SQLINTEGER /*size*/) {
  Handle& statement = use(handle);
  if (what == SQL_ATTR_ROW_ARRAY_SIZE) {
    statement.block_rows = reinterpret_cast<std::size_t>(value);
    script->log += "blocks\n";
  } else if (what == SQL_ATTR_ROWS_FETCHED_PTR) {
    statement.rows_fetched = static_cast<SQLULEN*>(value);
  } else if (what == SQL_ATTR_ROW_STATUS_PTR) {
    statement.statuses = static_cast<SQLUSMALLINT*>(value);
  }
  return SQL_SUCCESS;
}

SQLRETURN SQLBindCol(SQLHSTMT handle, SQLUSMALLINT number, SQLSMALLINT c_type, SQLPOINTER values,
                     SQLLEN stride, SQLLEN* sizes) {
  use(handle).bindings[number] = {
      .c_type = c_type, .values = static_cast<char*>(values), .stride = stride, .sizes = sizes};
  return is_supported(c_type) ? SQL_SUCCESS : use(handle).fail("HYC00", "unsupported C type");
}

// A value that is cut shows in its size alone.
SQLRETURN SQLFetch(SQLHSTMT handle) {
  Handle& statement = use(handle);
  const std::size_t left = statement.answer->rows.size() - statement.next_row;
  const std::size_t rows = std::min(statement.block_rows, left);
  for (std::size_t row = 0; row < rows; ++row, ++statement.next_row) {
    for (const auto& [number, to] : statement.bindings) {
      std::size_t offset = 0;
      deliver(statement.answer->rows[statement.next_row][number - 1],
              {.c_type = to.c_type,
               .values = to.values + (row * to.stride),
               .stride = to.stride,
               .sizes = to.sizes + row},
              offset);
    }
  }
  statement.column = 0;
  if (statement.rows_fetched != nullptr) {
    *statement.rows_fetched = rows;
    std::fill_n(statement.statuses, rows, SQL_ROW_SUCCESS);
    if (script->fails_last_row && rows == left && rows != 0) {
      statement.statuses[rows - 1] = SQL_ROW_ERROR;
      statement.fail("22012", "division by zero");
      return SQL_SUCCESS_WITH_INFO;
    }
  }
  return rows == 0 ? SQL_NO_DATA : SQL_SUCCESS;
}

SQLRETURN SQLGetData(SQLHSTMT handle, SQLUSMALLINT number, SQLSMALLINT c_type, SQLPOINTER value, SQLLEN room,
                     SQLLEN* size) {
  Handle& statement = use(handle);
  if (number < statement.column || !statement.bindings.empty() || !is_supported(c_type)) {
    return statement.fail("07009", "columns are read in order, unbound, and as a supported type");
  }
  if (number != statement.column) {
    statement.column = number;
    statement.offset = 0;
  } else if (statement.column_ended || !script->gives_rest) {
    return SQL_NO_DATA;
  }
  statement.column_ended =
      deliver(statement.answer->rows[statement.next_row - 1][number - 1],
              {.c_type = c_type, .values = static_cast<char*>(value), .stride = room, .sizes = size},
              statement.offset);
  return statement.column_ended ? SQL_SUCCESS : SQL_SUCCESS_WITH_INFO;
}

SQLRETURN SQLGetDiagRec(SQLSMALLINT /*type*/, SQLHANDLE handle, SQLSMALLINT record, SQLCHAR* sqlstate,
                        SQLINTEGER* native, SQLCHAR* message, SQLSMALLINT room, SQLSMALLINT* size) {
  const Handle& failed = *static_cast<Handle*>(handle);
  if (record != 1 || failed.sqlstate.empty()) {
    return SQL_NO_DATA;
  }
  *native = 0;
  put_text(failed.sqlstate, sqlstate, SQL_SQLSTATE_SIZE + 1, nullptr);
  return put_text(failed.message, message, room, size);
}

// unixODBC asks for diagnostics only if this exists too.
SQLRETURN SQLGetDiagField(SQLSMALLINT /*type*/, SQLHANDLE /*handle*/, SQLSMALLINT /*record*/,
                          SQLSMALLINT /*what*/, SQLPOINTER /*to*/, SQLSMALLINT /*room*/,
                          SQLSMALLINT* /*size*/) {
  return SQL_NO_DATA;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-non-const-parameter)
