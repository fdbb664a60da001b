#pragma once

#include <stop_token>
#include <vector>

#include "row/side_rows.h"
#include "sort/block_file.h"

namespace rowdiff {

// Writes the compared columns of one side. The sink holds a dump only after `close`.
class DumpWriter {
 public:
  // The header's schema is made here.
  DumpWriter(ByteSink& sink, const SideRows& side, DumpHeader header);

  // Takes all the rows, which are keyed. Throws OutOfOrder. A failure requests `stop`.
  void add(RowStream& rows, unsigned threads, const std::stop_source& stop);
  // Returns the number of rows.
  std::uint64_t close();

 private:
  struct EncodedBlock;
  struct Parcel;

  void write_block(const EncodedBlock& block);
  void write_index();

  SideRows side_;
  std::vector<std::size_t> places_;  // of the stored columns, in the source
  BlockFileWriter file_;
  Buffer index_;
  std::size_t index_entries_ = 0;
};

}  // namespace rowdiff
