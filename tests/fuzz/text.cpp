// Delimited text. The last bytes of an input choose how the rest is read.
#include <fuzzer/FuzzedDataProvider.h>
#include <hwy/targets.h>

#include "fuzz/harness.h"
#include "pipeline/helpers.h"
#include "text/scanner.h"
#include "text/text_source.h"

namespace rowdiff::test {
namespace {

TextDialect choose_dialect(FuzzedDataProvider& choices) {
  TextDialect dialect{.delimiter = choices.PickValueInArray({',', ';', '\t', ' ', TextDialect::kNoDelimiter}),
                      .escaped = choices.ConsumeBool()};
  const bool one_column = dialect.delimiter == TextDialect::kNoDelimiter;
  dialect.space_after_delimiter =
      choices.ConsumeBool() && !dialect.escaped && !one_column && dialect.delimiter != ' ';
  dialect.cr_ends_lines = choices.ConsumeBool() || !dialect.escaped;
  dialect.columns = choices.ConsumeIntegralInRange<std::size_t>(1, one_column ? 1 : 4);
  dialect.blank_columns =
      choices.ConsumeIntegralInRange<std::size_t>(0, one_column || dialect.escaped ? 0 : 2);
  dialect.blank_columns_optional = choices.ConsumeBool();
  return dialect;
}

TextOptions choose_options(FuzzedDataProvider& choices) {
  using Skip = std::optional<std::size_t>;
  using Null = std::optional<std::string>;
  return {.delimiter = choices.PickValueInArray<std::optional<char>>({{}, {}, ',', '\t', ' '}),
          .skip = choices.PickValueInArray<Skip>({{}, {}, 0, 2}),
          .no_header = choices.ConsumeBool(),
          .escaped = choices.ConsumeBool(),
          .null = choices.PickValueInArray<Null>({{}, {}, "", "NULL"}),
          .encoding = choices.PickValueInArray({"", "", "", "", "", "", "latin1", "utf-16le"})};
}

void check_against_twin(const Scanner& scanner, std::string_view bytes) {
  // Padding that would change the result if it were taken for text.
  const std::string padded =
      std::string(bytes) + std::string(Buffer::kPadding, bytes.size() % 2 == 0 ? '"' : ',');
  const std::string_view text(padded.data(), bytes.size());
  std::vector<Row> rows;
  std::vector<Row> expected_rows;
  const ScanResult result = scanner.scan(text, rows);
  const ScanResult expected = scanner.scan_portably(text, expected_rows);
  require(result.rest == expected.rest && result.fault.has_value() == expected.fault.has_value(),
          "the scanners stop at different records");
  require(result.lines == expected.lines && result.bare_rows == expected.bare_rows,
          "the scanners count differently");
  require(std::ranges::equal(rows, expected_rows, {}, &Row::payload, &Row::payload),
          "the scanners find different rows");
}

struct Content {
  Table rows;
  std::string failure;
};

Content read_in_blocks(const MemoryFile& file, const TextOptions& options, std::size_t batch_bytes,
                       bool mapped) {
  Content content;
  content.failure = failure_of([&] {
    Observer observer;
    const auto source = open_text(std::make_unique<Input>(file.path()), options, {}, observer, {});
    if (mapped) {
      source->hold_in_memory(1 << 20);
    }
    content.rows = read_table(*source, batch_bytes);
  });
  return content;
}

void check_text(FuzzedDataProvider choices) {
  static const std::vector<std::int64_t> instruction_sets = hwy::SupportedAndGeneratedTargets();
  hwy::SetSupportedTargetsForTest(
      instruction_sets[choices.ConsumeIntegral<std::uint8_t>() % instruction_sets.size()]);
  const TextDialect dialect = choose_dialect(choices);
  const Scanner scanner(dialect, choices.ConsumeBool());
  const TextOptions options = choose_options(choices);
  const std::size_t batch_bytes = 1 + choices.ConsumeIntegral<std::uint8_t>();
  const bool mapped = choices.ConsumeBool();
  const std::string text = choices.ConsumeRemainingBytesAsString();

  check_against_twin(scanner, text);

  const MemoryFile file(text);
  const Content whole = read_in_blocks(file, options, 1 << 16, false);
  const Content cut = read_in_blocks(file, options, batch_bytes, mapped);
  require(whole.failure == cut.failure,
          "the size of blocks changes the error: " + whole.failure + " | " + cut.failure);
  require(whole.rows == cut.rows, "the size of blocks changes the rows");
}

}  // namespace
}  // namespace rowdiff::test

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  rowdiff::test::check_text({data, size});
  return 0;
}
