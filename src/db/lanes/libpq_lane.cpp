#include <libpq-fe.h>

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <limits>

#include "db/lanes/lanes.h"
#include "db/row_writer.h"
#include "row/hex.h"

// COPY in binary costs the server least. Values are then spelled here as the server would spell them.
namespace rowdiff::db {
namespace {

using Result = std::unique_ptr<PGresult, decltype(&PQclear)>;

Result checked(PGconn* connection, PGresult* raw) {
  Result result(raw, &PQclear);
  const ExecStatusType status = PQresultStatus(raw);
  if (status != PGRES_COMMAND_OK && status != PGRES_TUPLES_OK && status != PGRES_COPY_OUT) {
    const char* const sqlstate = PQresultErrorField(raw, PG_DIAG_SQLSTATE);
    const char* const message = PQresultErrorField(raw, PG_DIAG_MESSAGE_PRIMARY);
    throw_sql_error(sqlstate == nullptr ? "08006" : sqlstate,
                    message == nullptr ? PQerrorMessage(connection) : message);
  }
  return result;
}

std::string_view take(std::string_view& rest, std::size_t size) {
  if (size > rest.size()) [[unlikely]] {
    throw Error("the server sent a row that is cut short");
  }
  const std::string_view bytes = rest.substr(0, size);
  rest.remove_prefix(size);
  return bytes;
}

template <class Integer>
Integer take(std::string_view& rest) {
  const char* const bytes = take(rest, sizeof(Integer)).data();
  if constexpr (sizeof(Integer) == 2) {
    return static_cast<Integer>(__builtin_bswap16(load<std::uint16_t>(bytes)));
  } else if constexpr (sizeof(Integer) == 4) {
    return static_cast<Integer>(__builtin_bswap32(load<std::uint32_t>(bytes)));
  } else {
    return static_cast<Integer>(__builtin_bswap64(load<std::uint64_t>(bytes)));
  }
}

std::int64_t integer_in(std::string_view bytes) {
  if (bytes.size() == 2) {
    return take<std::int16_t>(bytes);
  }
  return bytes.size() == 4 ? take<std::int32_t>(bytes) : take<std::int64_t>(bytes);
}

// Groups of four digits, of which the first counts 10000 to the power of `weight`.
std::string_view spell_numeric(std::string_view bytes, Buffer& text) {
  const int groups = take<std::uint16_t>(bytes);
  const int weight = take<std::int16_t>(bytes);
  const unsigned sign = take<std::uint16_t>(bytes);
  const int scale = take<std::uint16_t>(bytes);
  if (sign >= 0xc000) {
    const std::string_view infinity = sign == 0xd000 ? "Infinity" : "-Infinity";
    return sign == 0xc000 ? "NaN" : infinity;
  }
  const auto group = [&](int place) {
    return place >= 0 && place < groups ? take<std::uint16_t>(bytes) : 0U;
  };
  char* const start = text.room((4 * std::max(weight, 0)) + scale + 16);
  char* to = start;
  if (sign != 0) {
    *to++ = '-';
  }
  to = std::to_chars(to, to + 5, weight < 0 ? 0 : group(0)).ptr;
  for (int place = 1; place <= weight; ++place) {
    to = spell_digits<4>(to, group(place));
  }
  *to = '.';
  for (int done = 0; done < scale; done += 4) {
    spell_digits<4>(to + 1 + done, group(weight + 1 + (done / 4)));
  }
  return {start, scale == 0 ? to : to + 1 + scale};
}

char* append(char* to, std::string_view text) { return std::ranges::copy(text, to).out; }

// `days` count from 2000-01-01.
char* spell_time(char* to, Kind kind, std::int64_t days, std::int64_t microseconds) {
  // The calendar repeats every 400 years, which brings any year within reach of <chrono>.
  constexpr std::int64_t kCycleDays = 146'097;
  constexpr std::chrono::sys_days kEpoch = std::chrono::year(2000) / 1 / 1;
  const std::chrono::year_month_day date(kEpoch + std::chrono::days(days % kCycleDays));
  const std::int64_t year = static_cast<int>(date.year()) + (days / kCycleDays * 400);
  to = spell_date(to, year > 0 ? year : 1 - year, static_cast<unsigned>(date.month()),
                  static_cast<unsigned>(date.day()));
  if (kind != Kind::date) {
    const auto seconds = static_cast<unsigned>(microseconds / 1'000'000);
    *to++ = ' ';
    to = spell_clock(to, seconds / 3600, seconds / 60 % 60, seconds % 60, microseconds % 1'000'000);
    while (to[-1] == '0') {
      --to;
    }
    to = append(to[-1] == '.' ? to - 1 : to, kind == Kind::instant ? "+00" : "");
  }
  return year > 0 ? to : append(to, " BC");
}

void write_time(Kind kind, std::int64_t value, RowWriter& writer) {
  constexpr std::int64_t kDay = 86'400'000'000;
  const std::int64_t infinity = kind == Kind::date ? std::numeric_limits<std::int32_t>::max()
                                                   : std::numeric_limits<std::int64_t>::max();
  if (value == infinity || value < -infinity) {
    writer.add_bytes(value > 0 ? "infinity" : "-infinity");
    return;
  }
  const std::int64_t days = kind == Kind::date ? value : (value / kDay) - (value % kDay < 0 ? 1 : 0);
  writer.add_short(
      [&](char* to) { return spell_time(to, kind, days, kind == Kind::date ? 0 : value - (days * kDay)); });
}

class CopyCursor final : public Cursor {
 public:
  CopyCursor(PGconn* connection, const Select& select) : connection_(connection), select_(select) {
    const std::string copy = "COPY (" + select.sql + ") TO STDOUT (FORMAT binary)";
    check_column_count(select, PQnfields(checked(connection, PQexec(connection, copy.c_str())).get()));
  }
  CopyCursor(const CopyCursor&) = delete;
  CopyCursor& operator=(const CopyCursor&) = delete;

  // The connection is of no use until all that the server sends has been taken.
  ~CopyCursor() override {
    while (!ended_ && next_message()) {
    }
    while (Result(PQgetResult(connection_), &PQclear) && PQstatus(connection_) == CONNECTION_OK) {
    }
  }

  bool fetch(Batch& batch) override {
    RowWriter writer(batch, select_.batch_bytes);
    while (!ended_ && !writer.full()) {
      if (next_message()) {
        write_row(writer);
      } else {
        checked(connection_, PQgetResult(connection_));
      }
    }
    return writer.finish();
  }

 private:
  bool next_message() {
    char* data = nullptr;
    const int size = PQgetCopyData(connection_, &data, 0);
    message_.reset(data);
    ended_ = size < 0;
    rest_ = {data, ended_ ? 0 : static_cast<std::size_t>(size)};
    return !ended_;
  }

  // A message is one row. The first starts with a header, and the last has a field count of -1.
  void write_row(RowWriter& writer) {
    constexpr std::size_t kSignatureAndFlags = 15;
    if (!std::exchange(past_header_, true)) {
      take(rest_, kSignatureAndFlags);
      take(rest_, take<std::uint32_t>(rest_));
    }
    if (rest_.empty() || take<std::int16_t>(rest_) < 0) {
      return;
    }
    for (const Field& field : select_.fields) {
      const std::int32_t size = field.wire == Wire::absent ? -1 : take<std::int32_t>(rest_);
      const std::string_view bytes = take(rest_, std::max(size, 0));
      size < 0 || !field.fetched() ? writer.add_null() : write_value(field, bytes, writer);
    }
    writer.end_row();
  }

  void write_value(const Field& field, std::string_view bytes, RowWriter& writer) {
    switch (field.wire == Wire::plain ? field.kind : Kind::other) {
      case Kind::integer: writer.add_integer(integer_in(bytes)); break;
      case Kind::decimal: writer.add_bytes(spell_numeric(bytes, text_)); break;
      case Kind::float32: writer.add_float(std::bit_cast<float>(take<std::uint32_t>(bytes))); break;
      case Kind::float64: writer.add_float(std::bit_cast<double>(take<std::uint64_t>(bytes))); break;
      case Kind::boolean: writer.add_boolean(bytes.at(0) != 0); break;
      case Kind::date:
      case Kind::timestamp:
      case Kind::instant: write_time(field.kind, integer_in(bytes), writer); break;
      case Kind::uuid: writer.add_short([&](char* to) { return put_uuid(to, bytes); }); break;
      case Kind::text: writer.add_bytes(bytes); break;
      default: writer.add(field, bytes);
    }
  }

  PGconn* connection_;
  Select select_;
  std::unique_ptr<char, decltype(&PQfreemem)> message_{nullptr, &PQfreemem};
  std::string_view rest_;  // of the message
  bool past_header_ = false;
  bool ended_ = false;
  Buffer text_;
};

class LibpqLane final : public Connection {
 public:
  LibpqLane(const Address& address, const Messenger& messenger) : Connection(messenger) {
    std::vector<Setting> settings = libpq_settings(address);
    settings.push_back({.key = "password", .value = address.password.value_or("")});
    settings.push_back({.key = "connect_timeout", .value = std::to_string(address.connect_seconds)});
    std::vector<const char*> keys(settings.size() + 1);
    std::vector<const char*> values(settings.size() + 1);
    for (std::size_t i = 0; i < settings.size(); ++i) {
      keys[i] = settings[i].key.c_str();
      values[i] = settings[i].value.c_str();
    }
    connection_.reset(PQconnectdbParams(keys.data(), values.data(), 0));
    if (PQstatus(get()) != CONNECTION_OK) {
      throw_sql_error("08001", PQerrorMessage(get()));
    }
    PQsetNoticeProcessor(get(), [](void* /*context*/, const char* /*notice*/) {}, nullptr);
    canceller_.reset(PQgetCancel(get()));
    sockets().claim(PQsocket(get()));
  }

 private:
  void do_cancel() noexcept override {
    std::array<char, 256> ignored{};
    PQcancel(canceller_.get(), ignored.data(), ignored.size());
  }

  PGconn* get() const { return connection_.get(); }

  std::vector<TextRow> do_execute(const std::string& sql) override {
    const Result result = checked(get(), PQexec(get(), sql.c_str()));
    std::vector<TextRow> rows(PQntuples(result.get()));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (int column = 0; column < PQnfields(result.get()); ++column) {
        rows[row].emplace_back(PQgetvalue(result.get(), row, column));
      }
    }
    return rows;
  }

  std::vector<ResultColumn> do_describe(const std::string& query) override {
    constexpr int kModifierOfSizeZero = 4;
    checked(get(), PQprepare(get(), "", query.c_str(), 0, nullptr));
    const Result result = checked(get(), PQdescribePrepared(get(), ""));
    std::vector<ResultColumn> columns(PQnfields(result.get()));
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].name = PQfname(result.get(), i);
      columns[i].size = std::max(PQfmod(result.get(), i) - kModifierOfSizeZero, 0);
    }
    return columns;
  }

  std::unique_ptr<Cursor> do_open(const Select& select) override {
    return std::make_unique<CopyCursor>(get(), select);
  }

  std::unique_ptr<PGconn, decltype(&PQfinish)> connection_{nullptr, &PQfinish};
  std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> canceller_{nullptr, &PQfreeCancel};
};

}  // namespace

std::unique_ptr<Connection> open_libpq_lane(const Address& address, const Messenger& messenger) {
  return std::make_unique<LibpqLane>(address, messenger);
}

}  // namespace rowdiff::db
