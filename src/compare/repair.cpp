#include "compare/repair.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/words.h"
#include "report/formats.h"
#include "report/sql/repair_plan.h"
#include "sort/dump_source.h"

namespace rowdiff {

bool asks_for_repair(const Options& options) {
  return std::ranges::count(targets_of(options.output), &sql_writer, &OutputTarget::make_writer) > 0;
}

std::shared_ptr<const RepairPlan> plan_repair(const Options& options, const std::array<OpenSide, 2>& sides,
                                              const ColumnPlan& columns, Observer& observer) {
  if (!asks_for_repair(options)) {
    return nullptr;
  }
  if (options.aggregates) {
    throw refusal("--aggregates compares no rows");
  }
  auto* const a = dynamic_cast<SqlSource*>(sides[0].source.get());
  auto* const b = dynamic_cast<SqlSource*>(sides[1].source.get());
  if (sides[1].form != SourceForm::database) {
    throw refusal("B is a file, and a script changes a database's table",
                  "B is the second side, the one that is to become like the first");
  }
  if (b == nullptr || !sides[1].table) {
    throw refusal("B is a query, and a script changes a table",
                  "name it with --table-b, and filter with --where");
  }
  if ((a == nullptr ? "" : a->relation().where) != b->relation().where) {
    throw refusal("the sides' filters differ, so a row that one side lacks may only be filtered out",
                  "give one --where for both sides");
  }
  if (const auto* dump = dynamic_cast<const DumpSource*>(sides[0].source.get());
      dump != nullptr && !dump->header().filter.empty()) {
    throw refusal("A was dumped with --where, so a row that it lacks may only be filtered out",
                  "dump the whole table");
  }
  if (!columns.unpaired[0].empty()) {
    throw refusal(fmt::format("B has no column for A's {}", listed(columns.unpaired[0])),
                  "pair it with --map, or leave it out with --ignore");
  }
  auto plan = std::make_shared<const RepairPlan>(columns.pairing, a, *b, *sides[1].table);
  if (plan->table.has_triggers) {
    observer.notice("B's table has triggers, which the script will fire");
  }
  return plan;
}

}  // namespace rowdiff
