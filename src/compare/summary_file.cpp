#include "compare/summary_file.h"

#include <fmt/core.h>

#include <filesystem>
#include <fstream>
#include <system_error>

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

bool holds_at_most_a_summary(const std::string& path) {
  constexpr std::string_view kStart = R"({"result":)";
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (path == "-" || size == 0 || failure == std::errc::no_such_file_or_directory) {
    return true;
  }
  std::string start(kStart.size(), '\0');
  return !failure && std::ifstream(path).read(start.data(), std::ssize(start)) && start == kStart;
}

void record_failure(const Options& options, const std::exception& failure, double seconds) noexcept {
  try {
    // Where the operands are a list, a forgotten value makes the first of them pass for the summary.
    const std::string& path = options.output.summary;
    if ((!options.job.file.empty() || !options.shard.operands.empty()) &&
        std::filesystem::is_regular_file(path) && !holds_at_most_a_summary(path)) {
      return;
    }
    if (const auto file = open_summary_file(options)) {
      file->write(failure_as_json(message_of(failure), seconds));
      file->commit();
    }
  } catch (const std::exception&) {
    return;  // The first failure is the one to tell.
  }
}

std::string message_of(const std::exception& failure) {
  if (dynamic_cast<const std::bad_alloc*>(&failure) != nullptr) {
    return "out of memory; a lower --memory may help";
  }
  if (const auto* const refusal = dynamic_cast<const std::system_error*>(&failure);
      refusal != nullptr && refusal->code() == std::errc::resource_unavailable_try_again) {
    return "cannot start a thread, for a limit on processes or memory; a lower --threads may help";
  }
  return failure.what();
}

}  // namespace rowdiff
