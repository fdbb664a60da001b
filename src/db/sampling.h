#pragma once

#include <optional>

#include "db/engine.h"
#include "db/relation.h"

namespace rowdiff::db {

// About `share` of the rows, at random. Nothing for an engine that is not known to have a way.
std::optional<Relation> sample_of(const Relation& relation, Engine engine, double share);

}  // namespace rowdiff::db
