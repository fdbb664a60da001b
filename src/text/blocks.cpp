#include "text/blocks.h"

#include <algorithm>
#include <atomic>

#include "base/read_ahead.h"

namespace rowdiff {
namespace {

class FileBlocks final : public BlockReader {
 public:
  FileBlocks(const Input& input, std::string_view mapped, std::uint64_t offset, std::size_t block_size)
      : input_(input),
        mapped_(mapped),
        offset_(offset),
        block_size_(block_size),
        count_(((input.size() - offset) / block_size) + 1) {}

  std::optional<TextBlock> next(Buffer& storage, const std::stop_token& stop) override {
    throw_if_cancelled(stop);
    const std::uint64_t number = next_++;
    if (number >= count_) {
      return std::nullopt;
    }
    const std::uint64_t start = offset_ + (number * block_size_);
    const std::size_t size = std::min<std::uint64_t>(block_size_, input_.size() - start);
    if (mapped_.empty()) {
      storage.resize(size);
      input_.read_at(start, storage.data(), size);
    }
    return TextBlock{.number = number,
                     .bytes = mapped_.empty() ? storage.view() : mapped_.substr(start, size),
                     .last = number + 1 == count_};
  }

  std::optional<double> fraction_read() const override {
    return std::min(1.0, static_cast<double>(next_) / static_cast<double>(count_));
  }

 private:
  const Input& input_;
  std::string_view mapped_;
  std::uint64_t offset_;
  std::size_t block_size_;
  std::uint64_t count_;
  std::atomic<std::uint64_t> next_ = 0;
};

class SerialBlocks final : public BlockReader {
 public:
  SerialBlocks(ByteSource& source, const Input& input, std::size_t block_size)
      : input_(input),
        block_size_(block_size),
        ahead_(kDepth,
               [&source, block_size, ended = false](Buffer& block, const std::stop_token& stop) mutable {
                 if (ended) {
                   return false;
                 }
                 block.resize(block_size);
                 block.resize(source.read(block.data(), block_size, stop));
                 ended = block.size() < block_size;
                 return true;
               }) {}

  std::optional<TextBlock> next(Buffer& storage, const std::stop_token& stop) override {
    const std::optional<std::uint64_t> number = ahead_.next(storage, stop);
    if (!number) {
      return std::nullopt;
    }
    return TextBlock{.number = *number, .bytes = storage.view(), .last = storage.size() < block_size_};
  }

  std::optional<double> fraction_read() const override { return input_.fraction_read(); }

 private:
  static constexpr std::size_t kDepth = 4;

  const Input& input_;
  std::size_t block_size_;
  ReadAhead<Buffer> ahead_;
};

}  // namespace

std::unique_ptr<BlockReader> read_blocks_at_once(const Input& input, std::string_view mapped,
                                                 std::uint64_t offset, std::size_t block_size) {
  return std::make_unique<FileBlocks>(input, mapped, offset, block_size);
}

std::unique_ptr<BlockReader> read_blocks_in_turn(ByteSource& source, const Input& input,
                                                 std::size_t block_size) {
  return std::make_unique<SerialBlocks>(source, input, block_size);
}

}  // namespace rowdiff
