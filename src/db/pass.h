#pragma once

#include <memory>

#include "db/session.h"
#include "row/source.h"

namespace rowdiff::db {

// Reads a scan in the snapshot that `session` has open, each connection on a thread of its own. It opens up
// to `connections - 1` more where the dialect can split the scan.
std::unique_ptr<RowStream> start_pass(const Connector& connector, Session& session, const Scan& scan,
                                      unsigned connections);

}  // namespace rowdiff::db
