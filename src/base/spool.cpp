#include "base/spool.h"

namespace rowdiff {
namespace {

constexpr std::size_t kMemoryBytes = std::size_t{1} << 20;

}  // namespace

void Spool::write(std::string_view bytes) {
  if (recent_.size() + bytes.size() <= kMemoryBytes) {
    recent_.append(bytes);
    return;
  }
  if (!file_) {
    file_ = File::temporary(temp_dir_);
  }
  file_->write(recent_.view());
  file_->write(bytes);
  recent_.clear();
}

void Spool::copy_to(ByteSink& sink) const {
  if (file_) {
    Buffer piece;
    piece.resize(kMemoryBytes);
    std::uint64_t offset = 0;
    while (const std::size_t got = file_->read_at(offset, piece.data(), piece.size())) {
      sink.write({piece.data(), got});
      offset += got;
    }
  }
  sink.write(recent_.view());
}

}  // namespace rowdiff
