#include <doctest/doctest.h>

#include <array>

#include "base/file.h"
#include "pipeline/helpers.h"
#include "sort/dump_block.h"
#include "sort/dump_source.h"
#include "support/scratch_folder.h"

// Damage that checksums do not stop, because whoever made it wrote them too.
namespace rowdiff::test {
namespace {

std::uint64_t peak_address_space() {
  const std::string status = read_file("/proc/self/status");
  return std::stoull(status.substr(status.find("VmPeak:") + 7)) * 1024;
}

TEST_CASE("a record that claims gigabytes is refused before memory is asked for") {
  std::string dump = std::string(kDump.magic) + std::string("\1\0\0\0", sizeof kDump.version);
  RecordHead head{.body_size = std::uint64_t{3} << 30};
  head.head_checksum = head.checksum_at(dump.size());
  dump.append(reinterpret_cast<const char*>(&head), sizeof head);

  const ScratchFolder folder;
  const std::string path = folder.write("t.rdump", dump);
  const std::uint64_t before = peak_address_space();
  CHECK(contains(failure_of([&] { DumpSource(std::make_unique<Input>(path), {}); }), "cut short"));
  CHECK(peak_address_space() - before < std::uint64_t{1} << 30);
}

TEST_CASE("a block that claims more than its frame can hold is refused before memory is asked for") {
  Buffer body;
  append_varint(body, std::uint64_t{1} << 30);
  FrameCompressor(false).compress(std::array{std::string_view("short")}, 1, body);
  Batch batch;
  CHECK_THROWS_AS(decode_block(body.view(), 1, 1, batch), MalformedDump);
  CHECK(batch.keys.capacity() < 1024);
}

TEST_CASE("the most compressible contents are not taken for a forgery") {
  const std::string same(std::size_t{1} << 25, 'x');
  Buffer frame;
  FrameCompressor(false).compress(std::array{std::string_view(same)}, 1, frame);
  Buffer contents;
  REQUIRE(decompress(frame.view(), same.size(), contents));
  CHECK((contents.view() == same));
}

}  // namespace
}  // namespace rowdiff::test
