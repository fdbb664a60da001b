#include "report/feed.h"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "base/buffer.h"
#include "base/parallel.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {
namespace {

// Cells whose padding is full of bytes that would need escaping.
class PaddedRow {
 public:
  const Cell* fill(const Values& values) {
    std::size_t size = 0;
    for (const auto& value : values) {
      size += value.value_or("").size() + 2;
    }
    bytes_.clear();
    std::fill_n(bytes_.room(size), size + Buffer::kPadding, '"');
    cells_.clear();
    for (const auto& value : values) {
      cells_.push_back(value ? Cell::of({bytes_.end(), value->size()}) : Cell{});
      bytes_.append(value.value_or(""));
      bytes_.append("\n,");
    }
    return values.empty() ? nullptr : cells_.data();
  }

 private:
  Buffer bytes_;
  std::vector<Cell> cells_;
};

std::vector<std::uint32_t> changed_columns(const RowPair& pair) {
  std::vector<std::uint32_t> changed;
  for (std::uint32_t i = 0; i < std::min(pair.a.size(), pair.b.size()); ++i) {
    if (pair.a[i] != pair.b[i]) {
      changed.push_back(i);
    }
  }
  return changed;
}

DiffKind kind_of(const RowPair& pair) {
  if (pair.a.empty()) {
    return DiffKind::only_b;
  }
  return pair.b.empty() ? DiffKind::only_a : DiffKind::changed;
}

void count(Summary& summary, const RowPair& pair, std::span<const std::uint32_t> changed) {
  summary.a.rows += pair.a.empty() ? 0 : 1;
  summary.b.rows += pair.b.empty() ? 0 : 1;
  summary.a.unpaired += pair.b.empty() ? 1 : 0;
  summary.b.unpaired += pair.a.empty() ? 1 : 0;
  summary.equal += pair.a == pair.b ? 1 : 0;
  summary.changed += changed.empty() ? 0 : 1;
  for (const std::uint32_t column : changed) {
    ++summary.columns.at(column - summary.key.size()).changed;
  }
}

}  // namespace

Feed Feed::of(std::vector<std::string> names, std::vector<RowPair> pairs) {
  const std::size_t keys = pairs.size();
  return {.names = std::move(names), .keys = keys, .pair_at = [all = std::move(pairs)](std::size_t i) {
            return all[i];
          }};
}

Pairing Feed::pairing() const {
  Pairing pairing{.key_size = key_size, .whole_row_key = key_size == names.size()};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const Column column{.name = names[i],
                        .kind = std::ranges::count(binary, i) > 0 ? Kind::binary : Kind::text};
    pairing.columns.push_back({.a = column, .b = column, .index_a = i, .index_b = i, .rule = {}});
  }
  return pairing;
}

Summary Feed::send(Report& report) const {
  Summary summary{.a = {.source = "a.csv"}, .b = {.source = "b.csv"}};
  summary.key.assign(names.begin(), names.begin() + static_cast<std::ptrdiff_t>(key_size));
  for (const std::string& name : std::span(names).subspan(key_size)) {
    summary.columns.push_back({.name = name});
  }
  std::mutex mutex;
  std::atomic<std::size_t> next_slice = 0;
  const std::stop_source stop;
  run_parallel(settings.threads, stop, [&](unsigned /*worker*/) {
    const auto writer = report.slice_writer(stop.get_token());
    PaddedRow a;
    PaddedRow b;
    for (std::size_t slice = 0; (slice = next_slice++) * keys_per_slice < keys;) {
      writer->begin(slice);
      std::uint64_t rows = 0;
      for (std::size_t i = slice * keys_per_slice; i < std::min(keys, (slice + 1) * keys_per_slice); ++i) {
        const RowPair pair = pair_at(i);
        const std::vector<std::uint32_t> changed = changed_columns(pair);
        if (pair.a != pair.b) {
          writer->add({.kind = kind_of(pair),
                       .a = a.fill(pair.a),
                       .b = b.fill(pair.b),
                       .changed = changed,
                       .rows_before = rows});
        }
        rows += kind_of(pair) == DiffKind::changed ? 2 : 1;
        const std::scoped_lock lock(mutex);
        count(summary, pair, changed);
      }
      writer->end(rows);
    }
  });
  return summary;
}

std::string Feed::output(const std::string& name, Summary* summary) const {
  const ScratchFolder folder;
  ReportSettings to_file = settings;
  to_file.output.files = {folder.path(name)};
  Report report(pairing(), to_file);
  Summary counts = send(report);
  report.finish(counts);
  if (summary != nullptr) {
    *summary = counts;
  }
  return folder.read(name);
}

}  // namespace rowdiff::test
