#include <fmt/core.h>

#include <span>

#include "report/json_text.h"
#include "report/summary_writer.h"

namespace rowdiff {
namespace {

// Written by hand, because names need the same \udcXX escapes as JSONL.
class Object {
 public:
  Object& raw(std::string_view name, std::string_view json) {
    members_ += fmt::format("{}{}:{}", members_.empty() ? "" : ",", json_string(name), json);
    return *this;
  }
  Object& text(std::string_view name, std::string_view value) { return raw(name, json_string(value)); }
  Object& text_if_any(std::string_view name, std::string_view value) {
    return value.empty() ? *this : text(name, value);
  }
  Object& flag(std::string_view name, bool value) { return raw(name, value ? "true" : "false"); }
  Object& count(std::string_view name, std::uint64_t value) { return raw(name, std::to_string(value)); }
  Object& seconds(double value) { return raw("seconds", fmt::format("{:.3f}", value)); }
  Object& list(std::string_view name, std::span<const std::string> items) {
    std::string json;
    for (const std::string& item : items) {
      json += (json.empty() ? "" : ",") + json_string(item);
    }
    return raw(name, '[' + json + ']');
  }

  std::string json() const { return '{' + members_ + '}'; }

 private:
  std::string members_;
};

std::string columns_as_json(std::span<const ColumnSummary> columns) {
  Object all;
  for (const ColumnSummary& column : columns) {
    Object causes;
    for (const auto& [cause, count] : column.causes) {
      causes.count(cause, count);
    }
    Object one;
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

}  // namespace

std::string summary_as_json(const Summary& summary) {
  Object object;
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
  if (const auto& mismatch = summary.key_mismatch) {
    object.raw("key_mismatch", Object()
                                   .text("key_a", mismatch->key_a)
                                   .text("key_b", mismatch->key_b)
                                   .text_if_any("explanation", mismatch->explanation)
                                   .text_if_any("remedy", mismatch->remedy)
                                   .json());
  }
  return object.json() + '\n';
}

std::string failure_as_json(std::string_view message, double seconds) {
  return Object()
             .text("result", "error")
             .flag("passed", false)
             .text("error", message)
             .seconds(seconds)
             .json() +
         '\n';
}

}  // namespace rowdiff
