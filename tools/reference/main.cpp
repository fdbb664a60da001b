// Makes the manual pages and the shells' completions from the tables of commands and options.

#include <fmt/core.h>

#include <cstdio>
#include <map>

#include "base/file.h"
#include "completions.h"
#include "manual.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

constexpr const char* kUsage =
    "usage: reference update|check PAGE, page COMMAND, or completion bash|fish|zsh";

void run(std::string_view action, const std::string& subject) {
  const std::map<std::string, std::string (*)()> completions{
      {"bash", bash::completion}, {"fish", fish::completion}, {"zsh", zsh::completion}};
  if (action == "completion" && completions.contains(subject)) {
    File::standard_output().write(completions.at(subject)());
  } else if (action == "page") {
    File::standard_output().write(command_page(subject));
  } else if (action == "update") {
    AtomicFile file(subject);
    file.write(renewed_manual(read_file(subject)));
    file.commit();
  } else if (action != "check") {
    throw Error(kUsage);
  } else if (const std::string page = read_file(subject); page != renewed_manual(page)) {
    throw Error(fmt::format("{} is out of step with --help; run `ninja -C build manual`", subject));
  }
}

}  // namespace
}  // namespace rowdiff

int main(int count, char** arguments) {
  try {
    if (count != 3) {
      throw rowdiff::Error(rowdiff::kUsage);
    }
    rowdiff::run(arguments[1], arguments[2]);
    return 0;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}
