#include <errmsg.h>
#include <mysql.h>

#include <algorithm>

#include "db/lanes/lanes.h"
#include "db/row_writer.h"

// Prepared statements, unbuffered: the server sends numbers and times in binary, and nothing is held.
namespace rowdiff::db {
namespace {

using Client = std::unique_ptr<MYSQL, decltype(&mysql_close)>;
using Metadata = std::unique_ptr<MYSQL_RES, decltype(&mysql_free_result)>;

[[noreturn]] void fail(unsigned number, const char* sqlstate, const char* message,
                       std::string_view column = {}) {
  const bool lost = number == CR_CONNECTION_ERROR || number == CR_CONN_HOST_ERROR ||
                    number == CR_UNKNOWN_HOST || number == CR_SERVER_GONE_ERROR || number == CR_SERVER_LOST;
  throw_sql_error(lost ? "08S01" : sqlstate, message, column);
}

[[noreturn]] void fail(MYSQL* client) {
  fail(mysql_errno(client), mysql_sqlstate(client), mysql_error(client));
}

Client connect(const Address& address) {
  Client client(mysql_init(nullptr), &mysql_close);
  if (!client) {
    throw std::bad_alloc();
  }
  const auto set = [&](mysql_option option, auto value) { mysql_options(client.get(), option, &value); };
  const auto or_null = [](const std::string& text) { return text.empty() ? nullptr : text.c_str(); };
  mysql_options(client.get(), MYSQL_READ_DEFAULT_GROUP, "rowdiff");  // and [client], where a password may be
  mysql_options(client.get(), MYSQL_SET_CHARSET_NAME, "utf8mb4");
  set(MYSQL_OPT_CONNECT_TIMEOUT, address.connect_seconds);
  set(MYSQL_OPT_LOCAL_INFILE, 0U);
  if (!address.port.empty()) {
    set(MYSQL_OPT_PROTOCOL, unsigned{MYSQL_PROTOCOL_TCP});  // or localhost would mean the default socket
  }
  if (mariadb_tls(address) != Tls::optional) {
    set(MYSQL_OPT_SSL_ENFORCE, my_bool{1});
    set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, static_cast<my_bool>(mariadb_tls(address) == Tls::verified));
  }
  for (const auto& [key, option] : {std::pair{"sslrootcert", MYSQL_OPT_SSL_CA},
                                    {"sslcert", MYSQL_OPT_SSL_CERT},
                                    {"sslkey", MYSQL_OPT_SSL_KEY}}) {
    if (const auto path = find_setting(address.settings, key)) {
      mysql_options(client.get(), option, path->c_str());
    }
  }
  if (mysql_real_connect(client.get(), or_null(address.host), or_null(address.user),
                         or_null(address.password.value_or("")), or_null(address.database),
                         count_in(address.port).value_or(0),
                         or_null(find_setting(address.settings, "socket").value_or("")), 0) == nullptr) {
    fail(client.get());
  }
  set(MYSQL_OPT_RECONNECT, my_bool{0});  // whatever an option file says: a new session has no snapshot
  return client;
}

class MariadbStatement {
 public:
  MariadbStatement(MYSQL* client, const std::string& sql)
      : client_(client), statement_(mysql_stmt_init(client), &mysql_stmt_close) {
    if (!statement_) {
      fail(client);
    }
    check(mysql_stmt_prepare(get(), sql.data(), sql.size()));
  }

  MYSQL_STMT* get() const { return statement_.get(); }

  void check(int result, std::string_view column = {}) const {
    if (result == 0) {
      return;
    }
    // What goes wrong between two unbuffered rows is told to the connection alone.
    if (mysql_stmt_errno(get()) == 0) {
      fail(client_);
    }
    fail(mysql_stmt_errno(get()), mysql_stmt_sqlstate(get()), mysql_stmt_error(get()), column);
  }

  std::span<const MYSQL_FIELD> fields() const {
    return {mariadb_stmt_fetch_fields(get()), mysql_stmt_field_count(get())};
  }

 private:
  MYSQL* client_;
  std::unique_ptr<MYSQL_STMT, decltype(&mysql_stmt_close)> statement_;
};

// As the ODBC driver names it.
std::string type_name(const MYSQL_FIELD& field) {
  constexpr unsigned kBinaryCharset = 63;
  const bool binary = field.charsetnr == kBinaryCharset;
  switch (field.type) {
    case MYSQL_TYPE_TINY: return "tinyint";
    case MYSQL_TYPE_SHORT: return "smallint";
    case MYSQL_TYPE_INT24: return "mediumint";
    case MYSQL_TYPE_LONG: return "integer";
    case MYSQL_TYPE_LONGLONG: return "bigint";
    case MYSQL_TYPE_YEAR: return "year";
    case MYSQL_TYPE_BIT: return "bit";
    case MYSQL_TYPE_DECIMAL:
    case MYSQL_TYPE_NEWDECIMAL: return "decimal";
    case MYSQL_TYPE_FLOAT: return "float";
    case MYSQL_TYPE_DOUBLE: return "double";
    case MYSQL_TYPE_DATE: return "date";
    case MYSQL_TYPE_TIME: return "time";
    case MYSQL_TYPE_DATETIME: return "datetime";
    case MYSQL_TYPE_TIMESTAMP: return "timestamp";
    case MYSQL_TYPE_NULL: return "null";
    case MYSQL_TYPE_JSON: return "json";
    case MYSQL_TYPE_GEOMETRY: return "geometry";
    case MYSQL_TYPE_STRING: return binary ? "binary" : "char";
    case MYSQL_TYPE_VARCHAR:
    case MYSQL_TYPE_VAR_STRING: return binary ? "varbinary" : "varchar";
    default: return binary ? "blob" : "text";
  }
}

enum_field_types buffer_type(const Field& field) {
  if (!field.fetched()) {
    return MYSQL_TYPE_NULL;
  }
  switch (field.wire == Wire::bit_bytes ? Kind::binary : field.kind) {
    case Kind::integer: return MYSQL_TYPE_LONGLONG;
    case Kind::float32: return MYSQL_TYPE_FLOAT;
    case Kind::float64: return MYSQL_TYPE_DOUBLE;
    case Kind::date: return MYSQL_TYPE_DATE;
    case Kind::time: return MYSQL_TYPE_TIME;
    case Kind::timestamp:
    case Kind::instant: return MYSQL_TYPE_DATETIME;
    default: return MYSQL_TYPE_BLOB;
  }
}

// With as many digits of the fraction as the column declares, as the server would.
char* spell_time(char* to, Kind kind, const MYSQL_TIME& time, unsigned digits) {
  if (kind != Kind::time) {
    to = spell_date(to, time.year, time.month, time.day);
    if (kind == Kind::date) {
      return to;
    }
    *to++ = ' ';
  } else if (time.neg != 0) {
    *to++ = '-';
  }
  to = spell_clock(to, time.hour, time.minute, time.second, time.second_part);
  if (digits > 6) {  // an expression that does not say
    digits = time.second_part == 0 ? 0 : 6;
  }
  return digits == 0 ? to - 7 : to - 6 + digits;
}

class UnbufferedCursor final : public Cursor {
 public:
  UnbufferedCursor(MYSQL* client, const Select& select) : select_(select), statement_(client, select.sql) {
    statement_.check(mysql_stmt_execute(statement_.get()));
    const std::span<const MYSQL_FIELD> results = statement_.fields();
    check_column_count(select, results.size());
    slots_.resize(results.size());
    bindings_.resize(results.size());
    std::size_t column = 0;
    for (const Field& field : select.fields) {
      if (field.wire != Wire::absent) {
        Slot& slot = slots_[column];
        slot.digits = results[column].decimals;
        bindings_[column].buffer_type = buffer_type(field);
        bindings_[column].is_unsigned = static_cast<my_bool>(field.wire == Wire::uint64);
        bindings_[column].length = &slot.size;
        bindings_[column].is_null = &slot.null;
        make_room(column++, 256);
      }
    }
  }

  bool fetch(Batch& batch) override {
    RowWriter writer(batch, select_.batch_bytes);
    while (!ended_ && !writer.full()) {
      if (std::exchange(rebind_, false)) {
        statement_.check(mysql_stmt_bind_result(statement_.get(), bindings_.data()));
      }
      const int result = mysql_stmt_fetch(statement_.get());
      ended_ = result == MYSQL_NO_DATA;
      if (!ended_) {
        statement_.check(result == MYSQL_DATA_TRUNCATED ? 0 : result);
        write_row(writer);
      }
    }
    return writer.finish();
  }

 private:
  struct Slot {
    Buffer value;
    unsigned long size = 0;
    my_bool null = 0;
    unsigned digits = 0;
  };

  void make_room(std::size_t column, std::size_t size) {
    slots_[column].value.resize(size);
    bindings_[column].buffer = slots_[column].value.data();
    bindings_[column].buffer_length = size;
    rebind_ = true;
  }

  void write_row(RowWriter& writer) {
    std::size_t column = 0;
    for (const Field& field : select_.fields) {
      field.fetched() && slots_[column].null == 0 ? write_value(field, column, writer) : writer.add_null();
      column += field.wire == Wire::absent ? 0 : 1;
    }
    writer.end_row();
  }

  void write_value(const Field& field, std::size_t column, RowWriter& writer) {
    const Slot& slot = slots_[column];
    const char* const value = slot.value.data();
    switch (bindings_[column].buffer_type) {
      case MYSQL_TYPE_LONGLONG:
        field.wire == Wire::uint64 ? writer.add_integer(load<std::uint64_t>(value))
                                   : writer.add_integer(load<std::int64_t>(value));
        break;
      case MYSQL_TYPE_FLOAT: writer.add_float(load<float>(value)); break;
      case MYSQL_TYPE_DOUBLE: writer.add_float(load<double>(value)); break;
      case MYSQL_TYPE_BLOB:
        if (slot.size > slot.value.size()) {
          make_room(column, slot.size);
          statement_.check(mysql_stmt_fetch_column(statement_.get(), &bindings_[column], column, 0),
                           field.name);
        }
        writer.add(field, {slot.value.data(), slot.size});
        break;
      default:
        writer.add_short(
            [&](char* to) { return spell_time(to, field.kind, load<MYSQL_TIME>(value), slot.digits); });
    }
  }

  Select select_;
  std::vector<Slot> slots_;  // one per column of the result
  std::vector<MYSQL_BIND> bindings_;
  bool rebind_ = false;
  bool ended_ = false;
  MariadbStatement statement_;  // closing it takes whatever the server still sends
};

class MariadbLane final : public Connection {
 public:
  MariadbLane(const Address& address, const Messenger& messenger)
      : Connection(messenger),
        address_(address),
        client_(connect(address)),
        kill_("KILL QUERY " + std::to_string(mysql_thread_id(client_.get()))) {
    sockets().claim(mysql_get_socket(client_.get()));
  }

 private:
  void do_cancel() noexcept override {
    try {
      mysql_query(connect(address_).get(), kill_.c_str());
    } catch (const std::exception&) {
      mariadb_cancel(client_.get());  // the server takes no second connection, so this one is cut
    }
  }

  std::vector<TextRow> do_execute(const std::string& sql) override {
    if (mysql_real_query(client_.get(), sql.data(), sql.size()) != 0) {
      fail(client_.get());
    }
    const Metadata result(mysql_store_result(client_.get()), &mysql_free_result);
    if (!result && mysql_field_count(client_.get()) != 0) {
      fail(client_.get());
    }
    std::vector<TextRow> rows(result ? mysql_num_rows(result.get()) : 0);
    for (TextRow& row : rows) {
      for (const char* value : std::span(mysql_fetch_row(result.get()), mysql_num_fields(result.get()))) {
        row.emplace_back(value == nullptr ? "" : value);
      }
    }
    // A procedure sends a result for each of its queries, and one more.
    while (mysql_more_results(client_.get()) != 0) {
      if (mysql_next_result(client_.get()) > 0) {
        fail(client_.get());
      }
      mysql_free_result(mysql_store_result(client_.get()));
    }
    return rows;
  }

  std::vector<ResultColumn> do_describe(const std::string& query) override {
    constexpr std::size_t kBytesPerCharacter = 4;
    const MariadbStatement statement(client_.get(), query);
    std::vector<ResultColumn> columns;
    for (const MYSQL_FIELD& field : statement.fields()) {
      columns.push_back({.name = field.name,
                         .type = type_name(field),
                         .size = field.length / kBytesPerCharacter,
                         .is_unsigned = (field.flags & UNSIGNED_FLAG) != 0,
                         .origin_schema = field.db,
                         .origin_table = field.org_table,
                         .origin_column = field.org_name});
    }
    return columns;
  }

  std::unique_ptr<Cursor> do_open(const Select& select) override {
    return std::make_unique<UnbufferedCursor>(client_.get(), select);
  }

  const Address& address_;
  Client client_;
  std::string kill_;
};

}  // namespace

std::unique_ptr<Connection> open_mariadb_lane(const Address& address, const Messenger& messenger) {
  return std::make_unique<MariadbLane>(address, messenger);
}

}  // namespace rowdiff::db
