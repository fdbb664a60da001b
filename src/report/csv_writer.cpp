// The formats `csv`, with a line per difference, and `cells`, with a line per differing cell.
#include <algorithm>
#include <array>

#include "report/csv_field.h"
#include "report/line_writer.h"
#include "row/schema.h"

namespace rowdiff {
namespace {

// Of names that collide, the later ones get a number.
std::vector<Column> distinct(std::span<const std::string> names) {
  std::vector<Column> header;
  header.reserve(names.size());
  for (const std::string& name : names) {
    header.push_back({.name = name});
  }
  make_names_unique(header);
  return header;
}

// What both formats share.
class DelimitedWriter : public LineWriter {
 protected:
  explicit DelimitedWriter(const WriterSetup& setup)
      : LineWriter(setup.sink), columns_(setup.columns), fields_(setup.verbatim) {
    for (const DiffKind kind : {DiffKind::only_a, DiffKind::only_b, DiffKind::changed}) {
      kinds_.push_back(name_of(kind));
    }
    for (const std::string& name : columns_.names()) {
      names_.push_back(fields_.field(name));
    }
  }

  const Columns& columns() const { return columns_; }
  const CsvFields& fields() const { return fields_; }
  // As fields.
  const Labels& names() const { return names_; }

  void write_header(ByteSink& sink, std::span<const Column> header) const {
    std::string line;
    for (const Column& column : header) {
      line += fields_.field(column.name) + ',';
    }
    line.back() = '\n';
    sink.write(line);
  }

  // The most that the kind and each of a difference's cells and names take, written once.
  std::size_t most_bytes(const Difference& difference) const {
    return kinds_.bytes() + (2 * columns_.bytes(difference)) + names_.bytes() +
           (3 * columns_.size() * CsvFields::kOverhead);
  }

  char* put_kind(char* to, DiffKind kind) const { return kinds_.put(to, static_cast<std::size_t>(kind)); }

  char* put_next(char* to, const Cell& cell) const {
    *to = ',';
    return fields_.put(to + 1, cell);
  }

  char* put_key(char* to, const Difference& difference) const {
    for (std::size_t i = 0; i < columns_.key_size(); ++i) {
      to = put_next(to, columns_.either(difference, i));
    }
    return to;
  }

 private:
  const Columns& columns_;
  CsvFields fields_;
  Labels kinds_;
  Labels names_;
};

class CsvWriter final : public DelimitedWriter {
 public:
  explicit CsvWriter(const WriterSetup& setup) : DelimitedWriter(setup) {
    std::vector<std::string> header = {"diff", "diff_columns"};
    for (std::size_t i = 0; i < columns().size(); ++i) {
      const std::string& name = columns().names()[i];
      if (i < columns().key_size()) {
        header.push_back(name);
      } else {
        header.insert(header.end(), {name + "_a", name + "_b"});
        // A name such as -1 is a number only while nothing is joined to it.
        const std::string joined = name + '|';
        names_are_plain_ = names_are_plain_ && !name.empty() && fields().field(joined) == joined;
      }
    }
    write_header(setup.sink, distinct(header));
  }

  void append(const Difference& difference, Buffer& lines) const override {
    char* to = put_kind(lines.room(most_bytes(difference)), difference.kind);
    to = put_key(put_changed_names(to, difference.changed), difference);
    const Columns& all = columns();
    for (std::size_t i = all.key_size(), end = all.size(); i < end; ++i) {
      to = put_next(to, all.a(difference, i));
      to = put_next(to, all.b(difference, i));
    }
    *to++ = '\n';
    lines.set_end(to);
  }

 private:
  char* put_changed_names(char* to, std::span<const std::uint32_t> changed) const {
    *to++ = ',';
    if (changed.empty()) {
      return to;
    }
    if (names_are_plain_) {
      for (const std::uint32_t column : changed) {
        to = names().put(to, column);
        *to++ = '|';
      }
      return to - 1;
    }
    thread_local Buffer joined;
    joined.clear();
    for (const std::uint32_t column : changed) {
      joined.append(columns().names()[column]);
      joined.push_back('|');
    }
    return fields().put(to, Cell::of({joined.data(), joined.size() - 1}));
  }

  bool names_are_plain_ = true;
};

class CellsWriter final : public DelimitedWriter {
 public:
  explicit CellsWriter(const WriterSetup& setup) : DelimitedWriter(setup) {
    // The fixed names go first, so that they are kept, and then take their places around the key.
    std::vector<std::string> fixed_first = {"diff", "column", "a", "b"};
    const auto key = columns().names().first(columns().key_size());
    fixed_first.insert(fixed_first.end(), key.begin(), key.end());
    std::vector<Column> header = distinct(fixed_first);
    std::rotate(header.begin() + 1, header.end() - std::ssize(key), header.end());
    write_header(setup.sink, header);
  }

  void append(const Difference& difference, Buffer& lines) const override {
    const std::size_t line_bytes = most_bytes(difference);
    const auto start_line = [&] {
      return put_key(put_kind(lines.room(line_bytes), difference.kind), difference);
    };
    if (difference.kind != DiffKind::changed) {
      lines.set_end(put(start_line(), ",,,\n"));
    }
    for (const std::uint32_t column : difference.changed) {
      char* to = names().put(put(start_line(), ","), column);
      to = put_next(to, columns().a(difference, column));
      to = put_next(to, columns().b(difference, column));
      lines.set_end(put(to, "\n"));
    }
  }
};

}  // namespace

std::unique_ptr<Writer> csv_writer(const WriterSetup& setup) { return std::make_unique<CsvWriter>(setup); }

std::unique_ptr<Writer> cells_writer(const WriterSetup& setup) {
  return std::make_unique<CellsWriter>(setup);
}

}  // namespace rowdiff
