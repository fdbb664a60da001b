#pragma once

#include <functional>
#include <memory>

#include "row/packed_layout.h"
#include "row/source.h"
#include "sort/block_file.h"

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
  void verify_unchanged() const override { file_.input().verify_unchanged(); }

  // The columns by which its rows ascend.
  std::vector<std::size_t> sorted_by() const;

  // The rest is for a regular file.
  struct IndexEntry {
    std::uint64_t number = 0;
    std::uint64_t offset = 0;
    std::uint64_t rows = 0;
    std::span<const Cell> first_key;  // padded, one for each of `sorted_by`
  };

  std::uint64_t block_count() const { return file_.closing().blocks; }
  // Shows every block once, in no order. Returns a digest that tells this dump from others.
  std::uint64_t walk_index(const std::function<void(const IndexEntry&)>& visit) const;
  // Later passes read only these blocks, one batch each.
  void narrow(const BlockSpan& span) { span_ = span; }

 private:
  BlockFile file_;
  DumpHeader header_;
  std::optional<BlockSpan> span_;
  SourceTraits traits_;
  PackedLayout layout_;
};

}  // namespace rowdiff
