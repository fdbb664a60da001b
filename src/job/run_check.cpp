#include "job/run_check.h"

#include "base/parallel.h"
#include "compare/conduct.h"
#include "compare/summary_file.h"

namespace rowdiff {
namespace {

SideOptions& side_of(Options& options, Side side) { return side == Side::a ? options.a : options.b; }

void fill_variables(Options& options, std::vector<Level>& levels, const CheckConnections& connections) {
  for (const Side side : {Side::a, Side::b}) {
    if (SideOptions& own = side_of(options, side); names_database(own.source)) {
      const SideOptions whole = options_of(options, side);
      own.query = connections.filled(side, whole.query);
      own.where = connections.filled(side, whole.where);
      for (Level& level : levels) {
        std::string& sql = side == Side::a ? level.query_a : level.query_b;
        sql = connections.filled(side, sql);
      }
    }
  }
}

void open_tables(const TablePair& table, std::array<OpenSide, 2>& sides) {
  for (std::size_t side = 0; side < 2; ++side) {
    try {
      if (const std::optional<Member>& member = table.sides.at(side); member && member->path.empty()) {
        sides.at(side) = open_table_of(sides.at(side), member->table);
      }
    } catch (const Error& error) {
      throw on_side(static_cast<Side>(side), error);
    }
  }
}

}  // namespace

void run_check(const Check& check, Options options, const TablePair* table, CheckConnections& connections,
               CheckResult& result, Observer& observer, const std::stop_token& stop) {
  for (std::size_t side = 0; table != nullptr && side < 2; ++side) {
    const std::optional<Member>& member = table->sides.at(side);
    if (!member) {
      result.only_in = side == 0 ? Side::b : Side::a;
      return;
    }
    if (!member->path.empty()) {
      side_of(options, static_cast<Side>(side)).source = member->path;
    }
  }
  try {
    result.summary = conduct(options, stop, [&](const Resources& resources) {
      const Databases& databases = connections.open(resources.stop);
      std::vector<Level> levels = check.levels;
      fill_variables(options, levels, connections);
      std::array<OpenSide, 2> sides = open_sides(options, observer, resources.stop, databases);
      if (!levels.empty()) {
        return compare_levels(options, levels, std::move(sides), resources, observer);
      }
      if (table != nullptr) {
        open_tables(*table, sides);
        result.schema_differences = schema_differences(*sides[0].source, *sides[1].source);
      }
      return compare_sides(options, std::move(sides), resources, observer);
    });
  } catch (const std::exception& failure) {
    result.error = as_error(failure);
  }
}

Error as_error(const std::exception& failure) {
  if (dynamic_cast<const Cancelled*>(&failure) != nullptr) {
    throw Cancelled();
  }
  const auto* const error = dynamic_cast<const Error*>(&failure);
  return error != nullptr ? *error : Error(message_of(failure));
}

}  // namespace rowdiff
