#pragma once

#include <memory>

#include "base/input.h"
#include "row/packed_layout.h"
#include "row/source.h"
#include "sort/dump_format.h"

namespace rowdiff {

// Whether the input is a dump, even one whose first bytes are damaged or missing.
bool is_dump(Input& input, const std::stop_token& stop);

// A dump as a source. Its streams end only after a closing record that agrees with all that was read.
class DumpSource final : public Source {
 public:
  DumpSource(std::unique_ptr<Input> input, const std::stop_token& stop);

  const DumpHeader& header() const { return header_; }

  const SourceTraits& traits() const override { return traits_; }
  const Schema& schema() const override { return header_.schema; }
  const Layout& layout() const override { return layout_; }
  std::unique_ptr<RowStream> read(const ReadRequest& request) override;
  void verify_unchanged() const override { input_->verify_unchanged(); }

 private:
  std::unique_ptr<Input> input_;
  DumpHeader header_;
  std::uint64_t first_block_ = 0;
  SourceTraits traits_;
  PackedLayout layout_;
};

}  // namespace rowdiff
