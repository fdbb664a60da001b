#pragma once

#include <functional>
#include <memory>

#include "row/source.h"

namespace rowdiff {

// The rows of streams `0` to `count - 1`, each opened when the one before has ended and is gone. Threads read
// in turn, so this is for streams that work ahead on their own.
std::unique_ptr<RowStream> chain_streams(std::size_t count,
                                         std::function<std::unique_ptr<RowStream>(std::size_t)> open);

}  // namespace rowdiff
