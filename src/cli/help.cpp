#include "cli/help.h"

#include <fmt/core.h>

#include "compare/option_table.h"

namespace rowdiff {
namespace {

constexpr std::size_t kWidth = 80;
constexpr std::size_t kIndent = 26;

constexpr std::string_view kSources = R"(
A source is one of:
  orders.csv, orders.tsv.gz, -, <(command)   delimited text, plain or compressed
  orders.rdump                               a dump
  sqlite:shop.db                             a SQLite file
  postgresql://me@host/shop                  also mariadb, mysql, mssql, oracle, db2
  odbc:DSN=warehouse;UID=me                  any ODBC connection string
)";

constexpr std::string_view kExamples = R"(
Examples:
  rowdiff old.csv new.csv -k id
  rowdiff postgresql://me@old/shop mariadb://me@new/shop -t orders -o report.html

An option marked +/- sets both sides, and has -a and -b forms for one, such as
--table-a. COLS is a list with commas, in which * stands for any text. Passwords
come from ROWDIFF_PASSWORD_A, ROWDIFF_PASSWORD_B or ROWDIFF_PASSWORD.
)";

// Continues a line that is `indent` wide so far.
std::string wrapped(std::string_view text, std::size_t indent) {
  std::string lines;
  while (text.size() > kWidth - indent) {
    const std::size_t cut = text.rfind(' ', kWidth - indent);
    lines += fmt::format("{}\n{:{}}", text.substr(0, cut), "", indent);
    text.remove_prefix(cut + 1);
  }
  return fmt::format("{}{}\n", lines, text);
}

std::string describe(const OptionSpec& spec, const Command& command) {
  const std::string head =
      fmt::format("  {}--{}{}{}{}", spec.letter != 0 ? fmt::format("-{}, ", spec.letter) : "", spec.name,
                  spec.value_name.empty() ? "" : " ", spec.value_name,
                  spec.set_side != nullptr && command.sources == 2 ? " +/-" : "");
  const std::string start = head.size() + 2 > kIndent ? fmt::format("{}\n{:{}}", head, "", kIndent)
                                                      : fmt::format("{:{}}", head, kIndent);
  return start + wrapped(spec.help, kIndent);
}

}  // namespace

std::string help_text(const Command& command) {
  std::string text =
      fmt::format("Usage: {} [options]\n\n{}", command.usage(), wrapped(command.description, 0));
  std::string under;
  for (const Command& other : commands()) {
    if (other.is_under(command)) {
      under += fmt::format("  {:{}} {}\n", other.usage(), command.name.empty() ? 38 : 42, other.purpose);
    }
  }
  if (!under.empty()) {
    text += fmt::format("\n{}, each with its own --help:\n{}",
                        command.name.empty() ? "Other commands" : "Commands", under);
  }
  if (command.name.empty()) {
    text += fmt::format("{}{}", kSources, kExamples);
  }
  for (const OptionGroup& group : option_groups()) {
    std::string options;
    for (const OptionSpec& spec : group.options) {
      if ((spec.commands & command.options) != 0) {
        options += describe(spec, command);
      }
    }
    if (!options.empty()) {
      text += fmt::format("\n{}:\n{}", group.title, options);
    }
  }
  return text + fmt::format("\n{:{}}Show this help.\n{:{}}Show the version.\n", "  -h, --help", kIndent,
                            "  --version", kIndent);
}

}  // namespace rowdiff
