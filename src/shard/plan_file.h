#pragma once

#include <stop_token>
#include <string>

#include "shard/plan.h"

// A plan as JSON.
namespace rowdiff::shard {

std::string plan_text(const Plan& plan);

// Throws Error for anything but a plan of this release.
Plan read_plan(const std::string& path, const std::stop_token& stop);

// What a part knows its plan by. It covers all that the plan says, but not its spacing.
std::string fingerprint_of(const Plan& plan);

}  // namespace rowdiff::shard
