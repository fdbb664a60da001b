#include "compare/summary_file.h"

#include <fmt/core.h>

#include <filesystem>

#include "compare/resources.h"
#include "compare/side_options.h"
#include "report/summary_writer.h"

namespace rowdiff {

std::unique_ptr<Destination> open_summary_file(const Options& options) {
  const std::string& path = options.output.summary;
  if (path.empty()) {
    return nullptr;
  }
  const std::string temp_dir = share_out(options.resources).temp_dir;
  if (path == "-") {
    return open_standard_output(false, temp_dir);
  }
  check_not_input(options, path);
  const auto place = [](const std::string& name) {
    std::error_code ignored;
    return std::filesystem::weakly_canonical(std::filesystem::absolute(name), ignored);
  };
  for (const std::string& output : options.output.files) {
    if (place(output) == place(path)) {
      throw Error(fmt::format("{}: is named by both --summary and --output", path));
    }
  }
  return open_destination(path, temp_dir);
}

void record_failure(const Options& options, const std::exception& failure, double seconds) noexcept {
  try {
    if (const auto file = open_summary_file(options)) {
      file->write(failure_as_json(message_of(failure), seconds));
      file->commit();
    }
  } catch (const std::exception&) {
    return;  // The first failure is the one to tell.
  }
}

std::string message_of(const std::exception& failure) {
  return dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ? "out of memory; a lower --memory may help"
                                                                  : failure.what();
}

}  // namespace rowdiff
