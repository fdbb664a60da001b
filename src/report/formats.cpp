#include "report/formats.h"

#include <fmt/core.h>

#include <array>
#include <filesystem>
#include <set>

#include "base/words.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

struct Format {
  std::string_view name;
  std::string_view extension;
  decltype(OutputTarget::make_writer) make_writer;
};

// The first extension that fits decides.
constexpr std::array kFormats = {
    Format{.name = "text", .extension = ".txt", .make_writer = text_writer},
    Format{.name = "cells", .extension = ".cells.csv", .make_writer = cells_writer},
    Format{.name = "csv", .extension = ".csv", .make_writer = csv_writer},
    Format{.name = "jsonl", .extension = ".jsonl", .make_writer = jsonl_writer},
    Format{.name = "html", .extension = ".html", .make_writer = html_writer},
    Format{.name = "sql", .extension = ".sql", .make_writer = sql_writer},
};

std::string all(std::string_view Format::* part) {
  std::vector<std::string> parts;
  parts.reserve(kFormats.size());
  for (const Format& format : kFormats) {
    parts.emplace_back(format.*part);
  }
  return listed(parts);
}

OutputTarget standard_output_target(const std::string& name) {
  for (const Format& format : kFormats) {
    if (format.name == ascii_lower(name)) {
      return {.make_writer = format.make_writer};
    }
  }
  throw Error(fmt::format("--format: there is no format \"{}\"", name),
              fmt::format("the formats are {}", all(&Format::name)));
}

OutputTarget file_target(const std::string& path) {
  OutputTarget target{.path = path};
  std::string name = ascii_lower(path);
  if (name.ends_with(".gz") || name.ends_with(".zst")) {
    target.compression = name.ends_with(".gz") ? Compression::gzip : Compression::zstd;
    name.erase(name.rfind('.'));
  }
  for (const Format& format : kFormats) {
    if (name.ends_with(format.extension)) {
      target.make_writer = format.make_writer;
      return target;
    }
  }
  throw Error(fmt::format("--output {}: the extension names no format", path),
              fmt::format("end the name in one of {}, then optionally .gz or .zst; --format writes to "
                          "standard output",
                          all(&Format::extension)));
}

void refuse_repeats(const OutputOptions& options) {
  std::vector<std::string> paths = options.files;
  if (!options.summary.empty()) {
    paths.push_back(options.summary);
  }
  std::set<std::filesystem::path> seen;
  for (const std::string& path : paths) {
    std::error_code failure;  // opening the file will tell
    const auto resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path), failure);
    const bool replaces_standard_output =
        !options.format.empty() && AtomicFile::can_replace(path) && same_file(path, "/dev/stdout");
    if (replaces_standard_output || !seen.insert(failure ? std::filesystem::path(path) : resolved).second) {
      throw Error(fmt::format("{}: two outputs would go to this file", path), "give each a name of its own");
    }
  }
}

}  // namespace

std::vector<OutputTarget> targets_of(const OutputOptions& options) {
  std::vector<OutputTarget> targets;
  targets.reserve(options.files.size() + 1);
  for (const std::string& path : options.files) {
    targets.push_back(file_target(path));
  }
  if (!options.keys.empty()) {
    targets.push_back({.path = options.keys, .compression = Compression::zstd, .make_writer = key_writer});
  }
  if (!options.format.empty()) {
    targets.push_back(standard_output_target(options.format));
  }
  refuse_repeats(options);
  return targets;
}

}  // namespace rowdiff
