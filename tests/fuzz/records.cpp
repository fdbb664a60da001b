#include "fuzz/records.h"

#include <zstd.h>

#include <vector>

#include "base/bytes.h"
#include "fuzz/harness.h"
#include "sort/dump_format.h"

namespace rowdiff::test {
namespace {

constexpr std::size_t kFirstRecord = kDump.magic.size() + sizeof kDump.version;
constexpr std::size_t kMostContents = 8192;

struct StoredRecord {
  RecordHead head;
  std::string body;
};

// As far as they are whole.
std::vector<StoredRecord> records_of(std::string_view file) {
  std::vector<StoredRecord> records;
  for (std::size_t at = kFirstRecord; at + sizeof(RecordHead) <= file.size();) {
    const auto head = load<RecordHead>(file.data() + at);
    records.push_back({head, std::string(file.substr(at + sizeof head, head.body_size))});
    at += sizeof head + records.back().body.size();
  }
  return records;
}

// With right checksums, and a closing record that agrees with the others.
std::string file_of(std::string start, std::vector<StoredRecord>& records) {
  std::string file = std::move(start);
  Closing closing;
  for (auto& [head, body] : records) {
    if (head.type == RecordType::block) {
      closing.rows += head.count;
      ++closing.blocks;
    } else if (head.type == RecordType::index) {
      closing.last_index_offset = file.size();
    } else if (head.type == RecordType::closing && body.size() == sizeof closing) {
      store(body.data(), closing);
    }
    head.body_checksum = body_checksum(body);
    head.head_checksum = head.checksum_at(file.size());
    file.append(reinterpret_cast<const char*>(&head), sizeof head) += body;
  }
  return file;
}

void mutate_block(std::string& body) {
  const std::string padded = body + std::string(kMaxVarintSize, '\0');
  const char* frame = padded.data();
  take_varint(frame);
  std::string contents(kMostContents, '\0');
  const std::size_t size =
      ZSTD_decompress(contents.data(), contents.size(), frame,
                      body.size() - std::min<std::size_t>(body.size(), frame - padded.data()));
  contents.resize(ZSTD_isError(size) != 0 ? 0 : size);
  // Most changes of size would leave the columns' lengths wrong.
  const std::string before = contents;
  mutate(contents, std::max<std::size_t>(contents.size(), 16));
  contents += before.substr(std::min(before.size(), contents.size()));

  body.resize(kMaxVarintSize + ZSTD_compressBound(contents.size()));
  char* const to = store_varint(body.data(), contents.size());
  body.resize((to - body.data()) +
              ZSTD_compress(to, ZSTD_compressBound(contents.size()), contents.data(), contents.size(), 1));
}

}  // namespace

std::string with_records_mutated(std::string file, std::size_t room, Dice& dice) {
  std::vector<StoredRecord> records = records_of(file);
  if (records.empty() || dice.one_in(20)) {
    mutate(file, room);
    return file;
  }
  StoredRecord& record =
      records[dice.below(records.size() > 1 && !dice.one_in(10) ? records.size() - 1 : records.size())];
  if (dice.one_in(20)) {
    records.insert(records.begin() + dice.below(records.size()), StoredRecord(record));
  } else if (dice.one_in(20)) {
    LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(&record.head), offsetof(RecordHead, body_checksum),
                     offsetof(RecordHead, body_checksum));
  } else {
    if (record.head.type == RecordType::block && !dice.one_in(10)) {
      mutate_block(record.body);
    } else {
      mutate(record.body, room);
    }
    record.head.body_size = record.body.size();
  }
  return file_of(file.substr(0, kFirstRecord), records);
}

}  // namespace rowdiff::test
