#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "row/batch.h"
#include "rowdiff/error.h"
#include "text/dialect.h"

namespace rowdiff {

struct ScanResult {
  const char* rest = nullptr;   // the record that is incomplete or faulty, else the end
  std::uint64_t lines = 0;      // before that
  std::optional<Error> fault;   // without its place
  std::uint64_t bare_rows = 0;  // skipped
};

// Cuts text into records. Each becomes a row whose payload is the record as written, without its line end.
class Scanner {
 public:
  // With `skips_bare_rows`, a record of nothing but separators is not a row of NULLs.
  Scanner(TextDialect dialect, bool skips_bare_rows)
      : dialect_(std::move(dialect)), skips_bare_rows_(skips_bare_rows) {}

  const TextDialect& dialect() const { return dialect_; }

  // `text` starts with a record, is padded and does not end between a CR and its LF.
  ScanResult scan(std::string_view text, std::vector<Row>& rows) const { return scan(text, rows, true); }
  // The same without vectors, and the measure for them.
  ScanResult scan_portably(std::string_view text, std::vector<Row>& rows) const {
    return scan(text, rows, false);
  }

 private:
  ScanResult scan(std::string_view text, std::vector<Row>& rows, bool with_vectors) const;

  TextDialect dialect_;
  bool skips_bare_rows_;
};

// The fault of a record that never ends.
Error unended_record(const TextDialect& dialect);
Error oversized_record();

}  // namespace rowdiff
