#include "db/odbc/odbc_cursor.h"

#include <utf8proc.h>

#include <algorithm>

#include "db/odbc/odbc_connection.h"
#include "db/row_writer.h"

namespace rowdiff::db {
namespace {

constexpr std::size_t kMostBlockRows = 1024;
constexpr std::size_t kBlockBytesPerBatchByte = 4;  // a block is mostly unused room

SQLSMALLINT c_type_of(const Field& field) {
  switch (field.wire) {
    case Wire::wide: return SQL_C_WCHAR;
    case Wire::int64: return SQL_C_SBIGINT;
    case Wire::uint64: return SQL_C_UBIGINT;
    case Wire::bit_bytes: return SQL_C_BINARY;
    default: break;
  }
  switch (field.kind) {
    case Kind::float32:  // MariaDB's driver lays out SQL_C_FLOAT wrongly in a block
    case Kind::float64: return SQL_C_DOUBLE;
    case Kind::binary: return SQL_C_BINARY;
    default: return SQL_C_CHAR;
  }
}

constexpr std::size_t kNumberSize = 8;

bool is_number(SQLSMALLINT c_type) {
  return c_type == SQL_C_SBIGINT || c_type == SQL_C_UBIGINT || c_type == SQL_C_DOUBLE;
}

// A lone surrogate is encoded like any other code point, so that unequal values stay unequal.
std::string_view to_utf8(std::string_view wide, std::size_t unit, Buffer& text) {
  text.clear();
  auto* to = reinterpret_cast<utf8proc_uint8_t*>(text.room(2 * wide.size()));
  for (std::size_t at = 0; at + unit <= wide.size(); at += unit) {
    std::int32_t code = unit == 2 ? load<std::uint16_t>(&wide[at]) : load<std::int32_t>(&wide[at]);
    if (unit == 2 && (code & 0xfc00) == 0xd800 && at + 4 <= wide.size()) {
      if (const auto low = load<std::uint16_t>(&wide[at + 2]); (low & 0xfc00) == 0xdc00) {
        code = 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
        at += 2;
      }
    }
    const utf8proc_ssize_t size = utf8proc_encode_char(code, to);
    if (size == 0) {
      throw Error("the driver's wide characters are not Unicode");
    }
    to += size;
  }
  text.set_end(reinterpret_cast<char*>(to));
  return text.view();
}

class OdbcCursor final : public Cursor {
 public:
  OdbcCursor(OdbcConnection& connection, const Select& select)
      : batch_bytes_(select.batch_bytes), statement_(connection) {
    SQLUSMALLINT number = 0;
    for (const Field& field : select.fields) {
      number += field.wire == Wire::absent ? 0 : 1;
      slots_.push_back({.field = field, .number = number, .c_type = c_type_of(field)});
    }
    in_blocks_ = std::ranges::all_of(slots_, [](const Slot& slot) {
      return !slot.field.fetched() || is_number(slot.c_type) || slot.field.max_bytes != 0;
    });
    statement_.execute(select.sql);
    check_column_count(select, statement_.column_count());
    if (in_blocks_) {
      bind();
    }
  }

  bool fetch(Batch& batch) override {
    RowWriter writer(batch, batch_bytes_);
    while (!ended_ && !writer.full()) {
      ended_ = !statement_.fetch();
      if (!ended_) {
        in_blocks_ ? write_block(writer) : write_row(writer);
      }
    }
    return writer.finish();
  }

 private:
  struct Slot {
    Field field;
    SQLUSMALLINT number = 0;
    SQLSMALLINT c_type = 0;
    std::size_t stride = 0;
    Buffer values;
    std::vector<SQLLEN> sizes;
  };

  void bind() {
    std::size_t row_bytes = 1;
    for (Slot& slot : slots_) {
      if (slot.field.fetched()) {
        slot.stride = is_number(slot.c_type) ? kNumberSize
                                             : slot.field.max_bytes + statement_.terminator_size(slot.c_type);
        row_bytes += slot.stride + sizeof(SQLLEN);
      }
    }
    const std::size_t rows =
        std::clamp<std::size_t>(kBlockBytesPerBatchByte * batch_bytes_ / row_bytes, 1, kMostBlockRows);
    statuses_.resize(rows);
    statement_.check(SQLSetStmtAttr(statement_.get(), SQL_ATTR_ROW_ARRAY_SIZE, as_attribute(rows), 0));
    statement_.check(SQLSetStmtAttr(statement_.get(), SQL_ATTR_ROWS_FETCHED_PTR, &block_rows_, 0));
    statement_.check(SQLSetStmtAttr(statement_.get(), SQL_ATTR_ROW_STATUS_PTR, statuses_.data(), 0));
    for (Slot& slot : slots_) {
      if (slot.field.fetched()) {
        slot.values.resize(rows * slot.stride);
        slot.sizes.resize(rows);
        statement_.check(SQLBindCol(statement_.get(), slot.number, slot.c_type, slot.values.data(),
                                    slot.stride, slot.sizes.data()),
                         slot.field.name);
      }
    }
  }

  void write_block(RowWriter& writer) {
    if (block_rows_ == 0 || block_rows_ > statuses_.size()) {
      throw Error("the driver does not say how many rows it fetched");
    }
    for (std::size_t row = 0; row < block_rows_; ++row) {
      if (statuses_[row] == SQL_ROW_ERROR) {
        statement_.fail();
      }
      for (const Slot& slot : slots_) {
        if (slot.stride == 0 || slot.sizes[row] == SQL_NULL_DATA) {
          writer.add_null();
          continue;
        }
        // The size is the only sign of a cut that all drivers give. SQL_NO_TOTAL is negative.
        const auto size = static_cast<std::size_t>(slot.sizes[row]);
        if (size > slot.field.max_bytes && !is_number(slot.c_type)) {
          throw_sql_error("01004", "a value is longer than its type allows", slot.field.name);
        }
        write_value(writer, slot, slot.values.data() + (row * slot.stride), size);
      }
      writer.end_row();
    }
  }

  void write_row(RowWriter& writer) {
    for (const Slot& slot : slots_) {
      if (slot.field.fetched() && read_value(slot)) {
        write_value(writer, slot, value_.data(), value_.size());
      } else {
        writer.add_null();
      }
    }
    writer.end_row();
  }

  // False for NULL.
  bool read_value(const Slot& slot) {
    if (!is_number(slot.c_type)) {
      return statement_.read(slot.number, slot.c_type, value_, slot.field.name);
    }
    value_.resize(kNumberSize);
    SQLLEN size = 0;
    statement_.check(
        SQLGetData(statement_.get(), slot.number, slot.c_type, value_.data(), value_.size(), &size),
        slot.field.name);
    return size != SQL_NULL_DATA;
  }

  void write_value(RowWriter& writer, const Slot& slot, const char* value, std::size_t size) {
    switch (slot.c_type) {
      case SQL_C_SBIGINT: writer.add_integer(load<std::int64_t>(value)); break;
      case SQL_C_UBIGINT: writer.add_integer(load<std::uint64_t>(value)); break;
      case SQL_C_DOUBLE:
        slot.field.kind == Kind::float32 ? writer.add_float(static_cast<float>(load<double>(value)))
                                         : writer.add_float(load<double>(value));
        break;
      case SQL_C_WCHAR:
        writer.add(slot.field, to_utf8({value, size}, statement_.driver().wide_character_bytes, text_));
        break;
      default: writer.add(slot.field, {value, size});
    }
  }

  std::size_t batch_bytes_;
  std::vector<Slot> slots_;
  std::vector<SQLUSMALLINT> statuses_;
  SQLULEN block_rows_ = 0;
  bool in_blocks_ = false;
  bool ended_ = false;
  Buffer value_;
  Buffer text_;
  Statement statement_;  // last, so that it is freed before what is bound to it
};

}  // namespace

std::unique_ptr<Cursor> open_odbc_cursor(OdbcConnection& connection, const Select& select) {
  return std::make_unique<OdbcCursor>(connection, select);
}

}  // namespace rowdiff::db
