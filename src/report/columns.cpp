#include "report/columns.h"

#include "row/pairing.h"

namespace rowdiff {

Columns::Columns(const Pairing& pairing)
    : key_size_(pairing.key_size), whole_row_key_(pairing.whole_row_key) {
  for (const ColumnPair& pair : pairing.columns) {
    names_.push_back(pair.a.name);
    a_.push_back({.index = static_cast<std::uint32_t>(pair.index_a), .binary = pair.a.kind == Kind::binary});
    b_.push_back({.index = static_cast<std::uint32_t>(pair.index_b), .binary = pair.b.kind == Kind::binary});
  }
}

}  // namespace rowdiff
