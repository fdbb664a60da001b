#include "report/compressor.h"

#include <boost/iostreams/concepts.hpp>
#include <boost/iostreams/filter/gzip.hpp>
#include <boost/iostreams/filter/zstd.hpp>

namespace rowdiff {
namespace {

namespace io = boost::iostreams;

// The filter is called directly, since a filtering stream would swallow the sink's errors.
template <class Filter>
class FilterCompressor final : public Compressor {
 public:
  template <class Level>
  FilterCompressor(Level level, ByteSink& sink) : filter_(level, kBufferBytes), device_(sink) {}

  void write(std::string_view bytes) override {
    filter_.write(device_, bytes.data(), static_cast<std::streamsize>(bytes.size()));
  }

  void finish() override {
    write("");  // starts the stream if nothing else has
    filter_.close(device_, std::ios_base::out);
  }

 private:
  static constexpr std::streamsize kBufferBytes = 1 << 16;

  class Device : public io::sink {
   public:
    explicit Device(ByteSink& target) : target_(&target) {}

    std::streamsize write(const char* data, std::streamsize size) {
      target_->write({data, static_cast<std::size_t>(size)});
      return size;
    }

   private:
    ByteSink* target_;
  };

  Filter filter_;
  Device device_;
};

}  // namespace

// The fastest levels, because the merge waits for this one thread.
std::unique_ptr<Compressor> make_compressor(Compression compression, ByteSink& sink) {
  if (compression == Compression::gzip) {
    return std::make_unique<FilterCompressor<io::gzip_compressor>>(io::gzip::best_speed, sink);
  }
  if (compression == Compression::zstd) {
    return std::make_unique<FilterCompressor<io::zstd_compressor>>(io::zstd::best_speed, sink);
  }
  return nullptr;
}

}  // namespace rowdiff
