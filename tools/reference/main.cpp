// Makes the parts of the manual page that come from the tables of commands and options.

#include <fmt/core.h>

#include <cstdio>
#include <span>

#include "base/file.h"
#include "cli/command.h"
#include "compare/option_table.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    switch (letter) {
      case '-': escaped += "\\-"; break;
      case '\\': escaped += "\\e"; break;
      case '\'': escaped += "\\(aq"; break;
      default: escaped += letter;
    }
  }
  return escaped;
}

std::string describe_commands() {
  std::string text;
  for (const Command& command : commands()) {
    text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(command.usage()), roff(command.description));
  }
  return text;
}

std::string takers_of(const OptionSpec& spec) {
  std::string names;
  for (const Command& command : commands().subspan(1)) {
    if ((spec.commands & command.options) != 0) {
      names += fmt::format("{}{}", names.empty() ? "" : ", ", command.name);
    }
  }
  return names.empty()
             ? ""
             : fmt::format(" ({} for {}.)", (spec.commands & kForCompare) != 0 ? "Also" : "Only", names);
}

std::string describe_options() {
  std::string text;
  for (const OptionGroup& group : option_groups()) {
    text += fmt::format(".SS {}\n", group.title);
    for (const OptionSpec& spec : group.options) {
      const std::string letter = spec.letter != 0 ? fmt::format("-{}, ", spec.letter) : "";
      text += fmt::format(".TP\n\\fB{}\\fR{}{}\n{}\n", roff(fmt::format("{}--{}", letter, spec.name)),
                          spec.value_name.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(spec.value_name)),
                          spec.set_side != nullptr ? " \\(+-" : "",
                          roff(std::string(spec.help) + takers_of(spec)));
    }
  }
  return text;
}

void replace_part(std::string& page, std::string_view name, std::string_view text) {
  const std::string opening = fmt::format(".\\\" begin {}, made by tools/reference\n", name);
  const std::size_t start = page.find(opening);
  const std::size_t end = page.find(".\\\" end\n", start);
  if (end == std::string::npos) {
    throw Error(fmt::format("the page has no place for its {}", name));
  }
  page.replace(start + opening.size(), end - start - opening.size(), text);
}

int run(std::string_view action, const std::string& path) {
  const std::string old_page = read_file(path);
  std::string page = old_page;
  replace_part(page, "commands", describe_commands());
  replace_part(page, "options", describe_options());
  if (action == "update") {
    AtomicFile file(path);
    file.write(page);
    file.commit();
  } else if (page != old_page) {
    throw Error(fmt::format("{} is out of step with --help; run `ninja -C build manual`", path));
  }
  return 0;
}

}  // namespace
}  // namespace rowdiff

int main(int count, char** arguments) {
  try {
    if (count != 3) {
      throw rowdiff::Error("usage: reference update|check PAGE");
    }
    return rowdiff::run(arguments[1], arguments[2]);
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
  }
}
