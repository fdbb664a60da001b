#include <span>

#include "report/json_object.h"
#include "report/summary_writer.h"

namespace rowdiff {
namespace {

std::string columns_as_json(std::span<const ColumnSummary> columns) {
  JsonObject all;
  for (const ColumnSummary& column : columns) {
    JsonObject causes;
    for (const auto& [cause, count] : column.causes) {
      causes.count(cause, count);
    }
    JsonObject one;
    one.count("changed", column.changed).count("forgiven", column.forgiven).raw("causes", causes.json());
    if (column.examined < column.changed) {
      one.count("examined", column.examined);
    }
    one.text_if_any("largest_gap", column.largest_gap)
        .text_if_any("explanation", column.explanation)
        .text_if_any("remedy", column.remedy);
    all.raw(column.name, one.json());
  }
  return all.json();
}

void add_extent(const Summary& summary, JsonObject& object) {
  if (const auto& list = summary.listed) {
    object.text("keys_from", list->file).count("listed", list->keys).count("absent", list->absent);
  }
  if (const auto& again = summary.recheck) {
    object.count("rechecked", again->keys).count("settled", again->settled);
  }
  if (summary.aggregates_only) {
    object.flag("aggregates_only", true);
  }
  std::string levels;
  for (const LevelSummary& level : summary.levels) {
    levels += (levels.empty() ? "" : ",") + JsonObject()
                                                .list("key", level.key)
                                                .count("fetched_a", level.fetched_a)
                                                .count("fetched_b", level.fetched_b)
                                                .count("differing", level.differing)
                                                .json();
  }
  if (!levels.empty()) {
    object.raw("levels", '[' + levels + ']').flag("trail_ended", summary.trail_ended);
  }
}

}  // namespace

std::string summary_as_json(const Summary& summary) {
  JsonObject object;
  object.text("result", summary.result())
      .flag("passed", summary.passed)
      .list("key", summary.key)
      .count("rows_a", summary.a.rows)
      .count("rows_b", summary.b.rows)
      .count("equal", summary.equal)
      .count("changed", summary.changed)
      .count("only_a", summary.a.unpaired)
      .count("only_b", summary.b.unpaired)
      .count("duplicate_keys_a", summary.a.duplicate_keys)
      .count("duplicate_keys_b", summary.b.duplicate_keys)
      .list("columns_only_a", summary.a.unpaired_columns)
      .list("columns_only_b", summary.b.unpaired_columns)
      .raw("columns", columns_as_json(summary.columns))
      .text("method", summary.method)
      .count("fetched_a", summary.a.fetched)
      .count("fetched_b", summary.b.fetched)
      .count("spilled_bytes", summary.spilled_bytes)
      .seconds(summary.seconds)
      .text("source_a", summary.a.source)
      .text("source_b", summary.b.source)
      .flag("whole_row_key", summary.whole_row_key)
      .list("columns_ignored_a", summary.a.ignored_columns)
      .list("columns_ignored_b", summary.b.ignored_columns)
      .list("rules", summary.rules)
      .count("written", summary.written)
      .flag("cut_by_limit", summary.cut_by_limit);
  add_extent(summary, object);
  if (const auto& mismatch = summary.key_mismatch) {
    object.raw("key_mismatch", JsonObject()
                                   .text("key_a", mismatch->key_a)
                                   .text("key_b", mismatch->key_b)
                                   .text_if_any("explanation", mismatch->explanation)
                                   .text_if_any("remedy", mismatch->remedy)
                                   .json());
  }
  return object.json() + '\n';
}

std::string failure_as_json(std::string_view message, double seconds) {
  return JsonObject()
             .text("result", "error")
             .flag("passed", false)
             .text("error", message)
             .seconds(seconds)
             .json() +
         '\n';
}

}  // namespace rowdiff
