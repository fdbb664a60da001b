#include "compare/cat.h"

#include <atomic>
#include <functional>

#include "base/deadline.h"
#include "base/sequencer.h"
#include "report/csv_field.h"

namespace rowdiff {
namespace {

void for_each_batch(Source& source, const Resources& resources,
                    const std::function<void(const Batch&, const std::stop_token&)>& use) {
  const auto rows = source.read({.wanted = std::vector<bool>(source.schema().columns.size(), true),
                                 .batch_bytes = resources.batch_bytes,
                                 .threads = resources.threads});
  const LinkedStop linked(resources.stop);
  const std::stop_source& stop = linked.source();
  run_parallel(resources.threads, stop, [&](unsigned /*worker*/) {
    for (Batch batch; !stop.stop_requested() && rows->read(batch, stop.get_token());) {
      use(batch, stop.get_token());
    }
  });
  source.verify_unchanged();
}

void append_lines(const Batch& batch, const Source& source, const CsvFields& fields, Buffer& lines) {
  const std::vector<Column>& columns = source.schema().columns;
  std::vector<Cell> cells(columns.size());
  Buffer scratch;
  for (const Row& row : batch.rows) {
    source.layout().split({&row, 1}, cells.size(), cells.data(), scratch);
    char* to = lines.room((2 * std::size_t{row.payload_size}) + (cells.size() * CsvFields::kOverhead));
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (columns[i].kind == Kind::binary && !cells[i].null()) {
        cells[i].tag = Tag::blob;
      }
      to = fields.put(to, cells[i]);
      *to++ = ',';
    }
    to[-1] = '\n';
    lines.set_end(to);
  }
}

}  // namespace

void write_as_csv(Source& source, const Resources& resources, ByteSink& sink) {
  const CsvFields fields(true);
  std::string header;
  for (const Column& column : source.schema().columns) {
    const std::string name = fields.field(column.name);
    // Unquoted, these would put the separator in doubt when the output is read again.
    const bool add_quotes = !name.starts_with('"') && name.find_first_of(";|\t") != std::string::npos;
    header += (add_quotes ? '"' + name + '"' : name) + ',';
  }
  header.back() = '\n';
  sink.write(header);

  Sequencer<Buffer> in_order(resources.threads, [&](Buffer& lines) { sink.write(lines.view()); });
  for_each_batch(source, resources, [&](const Batch& batch, const std::stop_token& stop) {
    Buffer lines;
    append_lines(batch, source, fields, lines);
    in_order.put(batch.sequence, lines, stop);
  });
}

std::uint64_t count_rows(Source& source, const Resources& resources) {
  std::atomic<std::uint64_t> rows = 0;
  for_each_batch(source, resources,
                 [&](const Batch& batch, const std::stop_token&) { rows += batch.rows.size(); });
  return rows;
}

}  // namespace rowdiff
