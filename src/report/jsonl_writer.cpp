#include "report/json_text.h"
#include "report/line_writer.h"
#include "report/put.h"

namespace rowdiff {
namespace {

class JsonlWriter final : public LineWriter {
 public:
  explicit JsonlWriter(const WriterSetup& setup) : LineWriter(setup.sink), columns_(setup.columns) {
    for (const DiffKind kind : {DiffKind::only_a, DiffKind::only_b, DiffKind::changed}) {
      starts_.push_back(R"({"diff":)" + json_string(name_of(kind)) + R"(,"key":{)");
    }
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const std::string name = json_string(columns_.names()[i]);
      names_.push_back(name + ',');
      members_.push_back((i == 0 || i == columns_.key_size() ? "" : ",") + name + ':');
    }
    constexpr std::size_t kMostPerValue = 5;  // beside its bytes
    fixed_bytes_ =
        (2 * starts_.bytes()) + names_.bytes() + (2 * (members_.bytes() + (columns_.size() * kMostPerValue)));
  }

  void append(const Difference& difference, Buffer& lines) const override {
    char* to = lines.room(fixed_bytes_ + (kMostJsonBytesPerByte * columns_.bytes(difference)));
    to = starts_.put(to, static_cast<std::size_t>(difference.kind));
    for (std::size_t i = 0; i < columns_.key_size(); ++i) {
      to = put_json_cell(members_.put(to, i), columns_.either(difference, i));
    }
    to = put(to, R"(},"columns":[)");
    for (const std::uint32_t column : difference.changed) {
      to = names_.put(to, column);
    }
    to = put(difference.changed.empty() ? to : to - 1, R"(],"a":)");
    to = put_side(to, difference.a, [&](std::size_t i) { return columns_.a(difference, i); });
    to = put(to, R"(,"b":)");
    to = put_side(to, difference.b, [&](std::size_t i) { return columns_.b(difference, i); });
    lines.set_end(put(to, "}\n"));
  }

 private:
  template <class CellAt>
  char* put_side(char* to, const Cell* row, CellAt cell_at) const {
    if (row == nullptr) {
      return put(to, "null");
    }
    *to++ = '{';
    for (std::size_t i = columns_.key_size(), end = columns_.size(); i < end; ++i) {
      to = put_json_cell(members_.put(to, i), cell_at(i));
    }
    return put(to, "}");
  }

  const Columns& columns_;
  Labels starts_;   // by kind
  Labels names_;    // "name",
  Labels members_;  // ,"name":
  std::size_t fixed_bytes_ = 0;
};

}  // namespace

std::unique_ptr<Writer> jsonl_writer(const WriterSetup& setup) {
  return std::make_unique<JsonlWriter>(setup);
}

}  // namespace rowdiff
