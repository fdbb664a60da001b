#pragma once

#include <functional>
#include <memory>

#include "row/source.h"

namespace rowdiff {

// Each batch as `change` leaves it, which is called from several threads.
std::unique_ptr<RowStream> filtered(std::unique_ptr<RowStream> rows, std::function<void(Batch&)> change);

}  // namespace rowdiff
