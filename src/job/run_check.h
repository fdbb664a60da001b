#pragma once

#include "job/connections.h"
#include "job/result.h"
#include "job/tables.h"

namespace rowdiff {

// Compares once, and puts the summary or the failure in `result`. `table` is null unless the check is one for
// each table. Throws only Cancelled.
void run_check(const Check& check, Options options, const TablePair* table, CheckConnections& connections,
               CheckResult& result, Observer& observer, const std::stop_token& stop);

// Any exception as an Error. Throws Cancelled again.
Error as_error(const std::exception& failure);

}  // namespace rowdiff
