#pragma once

#include <stop_token>

#include "ui/exchange.h"
#include "ui/runs.h"

namespace rowdiff::ui {

// Answers a call that has been admitted. A failure becomes a reply. Safe from several threads.
Reply answer(const Call& call, Runs& runs, const std::stop_token& stop);

}  // namespace rowdiff::ui
