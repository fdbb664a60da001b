#include "text/text_source.h"

#include <fmt/core.h>

#include "base/words.h"
#include "text/decoding.h"
#include "text/preamble.h"
#include "text/record_stream.h"
#include "text/text_layout.h"

namespace rowdiff {
namespace {

class TextSource final : public Source {
 public:
  TextSource(std::unique_ptr<Input> input, const TextOptions& options, std::span<const std::string> key,
             Observer& observer, const std::stop_token& stop)
      : input_(std::move(input)),
        encoding_(options.encoding),
        observer_(observer),
        decoded_(std::make_unique<DecodedInput>(*input_, encoding_, stop)),
        preamble_(read_preamble(decoded_->bytes(), input_->name(), options, key, stop)),
        layout_(preamble_.dialect),
        traits_{.name = input_->name(),
                .repeatable = input_->regular(),
                .serial = !input_->regular() || !decoded_->verbatim(),
                .quotes_everything = preamble_.dialect.quotes_everything,
                .header_looks_like_data = preamble_.header_looks_like_data} {
    for (const std::string& name : preamble_.names) {
      schema_.columns.push_back({.name = name});
    }
    make_names_unique(schema_.columns);
    if (preamble_.titles > 0) {
      observer_.notice(fmt::format("{}: skipped {} above the header", input_->name(),
                                   counted(preamble_.titles, "title line")));
    }
    if (preamble_.header_has_quoted_words) {
      observer_.notice(
          fmt::format("{}: is read as one column; if spaces separate its fields, as R's write.table "
                      "has them, add --delimiter space",
                      input_->name()));
    }
  }

  const std::vector<std::string>& written_names() const { return preamble_.written_names; }

  const SourceTraits& traits() const override { return traits_; }
  const Schema& schema() const override { return schema_; }
  const Layout& layout() const override { return layout_; }

  std::unique_ptr<RowStream> read(const ReadRequest& request) override {
    const bool skips_bare_rows = !request.whole_row_key && !preamble_.dialect.escaped;
    return std::make_unique<RecordStream>(
        blocks(block_size_for(request.batch_bytes)), Scanner(preamble_.dialect, skips_bare_rows),
        RecordStream::Origin{.name = input_->name(),
                             .first_line = preamble_.lines + 1,
                             .on_end = [this](std::uint64_t bare_rows) { mention(bare_rows); }});
  }

  std::string_view hold_in_memory(std::size_t bytes) override {
    if (!traits_.serial && input_->size() <= bytes) {
      mapped_ = input_->map();
    }
    return mapped_;
  }

  void verify_unchanged() const override { input_->verify_unchanged(); }

 private:
  // With short rows, most of a batch is not text.
  std::size_t block_size_for(std::size_t batch_bytes) const {
    constexpr std::size_t kShort = 2 * sizeof(Row);
    return std::max<std::size_t>(
        1, batch_bytes * std::min(kShort, (2 * preamble_.usual_row_bytes) + 2) / kShort);
  }

  std::unique_ptr<BlockReader> blocks(std::size_t block_size) {
    if (!traits_.serial) {
      return read_blocks_at_once(*input_, mapped_, preamble_.bytes, block_size);
    }
    if (std::exchange(started_, true)) {
      input_->rewind();
      decoded_ = std::make_unique<DecodedInput>(*input_, encoding_, std::stop_token());
    }
    Buffer preamble;
    preamble.resize(preamble_.bytes);
    decoded_->bytes().read(preamble.data(), preamble.size(), {});
    return read_blocks_in_turn(decoded_->bytes(), *input_, block_size);
  }

  void mention(std::uint64_t bare_rows) {
    if (bare_rows > 0 && !std::exchange(mentioned_, true)) {
      observer_.notice(
          fmt::format("{}: skipped {} of bare separators", input_->name(), counted(bare_rows, "row")));
    }
  }

  std::unique_ptr<Input> input_;
  std::string encoding_;
  Observer& observer_;
  std::unique_ptr<DecodedInput> decoded_;
  Preamble preamble_;
  TextLayout layout_;
  SourceTraits traits_;
  Schema schema_;
  std::string_view mapped_;
  bool started_ = false;
  bool mentioned_ = false;
};

}  // namespace

std::unique_ptr<Source> open_text(std::unique_ptr<Input> input, const TextOptions& options,
                                  std::span<const std::string> key, Observer& observer,
                                  const std::stop_token& stop) {
  return std::make_unique<TextSource>(std::move(input), options, key, observer, stop);
}

std::vector<std::string> names_as_written(const Source& source) {
  const auto* const text = dynamic_cast<const TextSource*>(&source);
  return text != nullptr ? text->written_names() : source.schema().names();
}

}  // namespace rowdiff
