#include "manual.h"

#include <fmt/core.h>

#include <cctype>

#include "cli/command.h"
#include "compare/option_table.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

constexpr std::string_view kCommandPage = R"(.TH ROWDIFF\-{title} 1 "" rowdiff "User Commands"
.nh
.ad l
.SH NAME
rowdiff\-{word} \- {purpose}
.SH SYNOPSIS
{synopses}.SH DESCRIPTION
{descriptions}.SH SEE ALSO
.BR rowdiff (1)
for sources, options marked \(+- and the environment.
)";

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

std::string describe(const OptionSpec& spec, bool two_sides, const std::string& remark) {
  const std::string letter = spec.letter != 0 ? fmt::format("-{}, ", spec.letter) : "";
  return fmt::format(".TP\n\\fB{}\\fR{}{}\n{}\n", roff(fmt::format("{}--{}", letter, spec.name)),
                     spec.value_name.empty() ? "" : fmt::format(" \\fI{}\\fR", roff(spec.value_name)),
                     spec.set_side != nullptr && two_sides ? " \\(+-" : "",
                     roff(std::string(spec.help) + remark));
}

std::string describe_all_options() {
  std::string text;
  for (const OptionGroup& group : option_groups()) {
    text += fmt::format(".SS {}\n", group.title);
    for (const OptionSpec& spec : group.options) {
      text += describe(spec, true, takers_of(spec));
    }
  }
  return text;
}

std::string describe_options_of(const Command& command) {
  std::string text;
  for (const OptionGroup& group : option_groups()) {
    for (const OptionSpec& spec : group.options) {
      text += (spec.commands & command.options) != 0 ? describe(spec, command.sources == 2, "") : "";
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

}  // namespace

std::string renewed_manual(std::string page) {
  replace_part(page, "commands", describe_commands());
  replace_part(page, "options", describe_all_options());
  return page;
}

std::string command_page(std::string_view word) {
  std::string_view purpose;
  std::string synopses;
  std::string descriptions;
  for (const Command& command : commands()) {
    if (command.name.substr(0, command.name.find(' ')) != word) {
      continue;
    }
    synopses += fmt::format("{}\\fB{}\\fR [\\fIoptions\\fR]\n", synopses.empty() ? "" : ".br\n",
                            roff(command.usage()));
    purpose = purpose.empty() ? command.purpose : purpose;
    descriptions += command.name == word ? "" : fmt::format(".SS {}\n", command.name);
    descriptions += fmt::format("{}\n{}", roff(command.description), describe_options_of(command));
  }
  if (synopses.empty()) {
    throw Error(fmt::format("there is no command {}", word));
  }
  std::string title;
  for (const char letter : word) {
    title += static_cast<char>(std::toupper(letter));
  }
  return fmt::format(kCommandPage, fmt::arg("title", title), fmt::arg("word", word),
                     fmt::arg("purpose", purpose), fmt::arg("synopses", synopses),
                     fmt::arg("descriptions", descriptions));
}

}  // namespace rowdiff
