#pragma once

#include <string_view>

#include "base/buffer.h"

// Each engine's way to write what the standard's quotes and digits do not carry safely.
namespace rowdiff::db {

// Between single quotes, with those inside doubled.
void append_quoted(std::string_view text, Buffer& out);

// X'00ff'
void append_hex_literal(std::string_view bytes, Buffer& out);

// `text` has no NUL.
void append_postgresql_text(std::string_view text, Buffer& out);
// B'0101', from decimal digits. False if they need more than `bits`.
bool append_postgresql_bits(std::string_view digits, std::size_t bits, Buffer& out);

// `text` is UTF-8.
void append_mariadb_text(std::string_view text, Buffer& out);

void append_sqlite_text(std::string_view text, Buffer& out);
// Whether every SQLite takes a decimal without an exponent to the nearest double.
bool sqlite_reads_exactly(std::string_view decimal);
// `value` is not NaN.
void append_sqlite_real(double value, Buffer& out);

}  // namespace rowdiff::db
