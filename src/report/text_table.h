#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "base/buffer.h"
#include "base/bytes.h"
#include "base/spool.h"
#include "report/writer.h"

namespace rowdiff {

// Aligns any number of lines in fixed memory. What is written to it is whole lines of fields, each a
// FieldHeader and its bytes. They wait in a spool until the widths are known.
class TextTable final : public ByteSink {
 public:
  struct FieldHeader {
    // The width of the field that ends a line, which holds the line feed and is not aligned.
    static constexpr std::uint16_t kLast = std::numeric_limits<std::uint16_t>::max();

    std::uint16_t size;
    std::uint16_t width;
  };

  // Printable. The last stands over the fields that end the longest lines.
  struct Titles {
    std::vector<std::string> aligned;
    std::string last;
    std::string last_of_short_lines;  // takes its place where no line has all the aligned fields
  };

  TextTable(const WriterSetup& setup, Titles titles);

  // Completes the field whose bytes were written from `field + sizeof(FieldHeader)` to `end`.
  static char* end_field(char* field, char* end, std::size_t width) {
    const auto size = static_cast<std::size_t>(end - field) - sizeof(FieldHeader);
    store(field,
          FieldHeader{.size = static_cast<std::uint16_t>(size), .width = static_cast<std::uint16_t>(width)});
    return end;
  }

  void write(std::string_view lines) override;
  void finish();

 private:
  class Aligner;

  // Returns whether a column grew.
  bool measure(std::string_view lines);
  void write_titles();

  ByteSink& sink_;
  Titles titles_;
  bool colour_;
  bool at_once_;  // lines cannot wait, so the titles are repeated whenever a column grows
  std::vector<std::size_t> widths_;
  std::size_t most_fields_ = 0;  // aligned ones, in a line
  Spool spool_;
};

}  // namespace rowdiff
