#include "shard/boundary.h"

#include "row/side_rows.h"

namespace rowdiff::shard {

std::string Boundary::form_at(std::size_t place, const Pairing& pairing) const {
  return form_of(pairing.columns[place].rule, side, cells[place].cell());
}

std::string Boundary::form(const Pairing& pairing) const {
  std::string all;
  for (std::size_t place = 0; place < cells.size(); ++place) {
    all += form_at(place, pairing);
  }
  return all;
}

}  // namespace rowdiff::shard
