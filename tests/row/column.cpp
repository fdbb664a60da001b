#include "row/column.h"

#include <wordexp.h>

#include <map>
#include <stdexcept>

#include "row/rule_options.h"

namespace rowdiff {
namespace {

Column column_of(const char* name, std::string_view type) {
  if (type.starts_with("sqlite")) {
    return {
        .name = name, .kind = Kind::dynamic, .declared = std::string(type.substr(type == "sqlite" ? 6 : 7))};
  }
  if (type.starts_with("char")) {
    return {.name = name, .kind = Kind::padded_text, .width = static_cast<std::uint32_t>(type.back() - '0')};
  }
  type = type == "quoting" ? "untyped" : type;
  type = type == "oracle" ? "text" : type;
  Kind kind = Kind::untyped;
  while (name_of(kind) != type) {
    kind = static_cast<Kind>(static_cast<int>(kind) + 1);
  }
  return {.name = name, .kind = kind};
}

// As a shell would split them, which shows that a remedy can be pasted.
std::vector<std::string> words_in(std::string_view options) {
  wordexp_t found{};
  if (wordexp(std::string(options).c_str(), &found, WRDE_NOCMD) != 0) {
    throw std::invalid_argument("a shell would not take these options");
  }
  std::vector<std::string> words(found.we_wordv, found.we_wordv + found.we_wordc);
  wordfree(&found);
  return words;
}

void set_spelling(std::string_view option, const std::string& value, SpellingOptions& spelling) {
  if (option.starts_with("--decimal-comma")) {
    spelling.decimal_comma = true;
  } else if (option.starts_with("--date-format")) {
    spelling.date_format = value;
  } else if (option.starts_with("--time-zone")) {
    spelling.time_zone.push_back(value);
  } else {
    throw std::invalid_argument("unknown option " + std::string(option));
  }
}

Options parse(std::string_view text) {
  Options options;
  RuleOptions& rules = options.rules;
  const std::map<std::string, std::vector<std::string>*> lists = {{"--tolerance", &rules.tolerance},
                                                                  {"--time-tolerance", &rules.time_tolerance},
                                                                  {"--trim", &rules.trim},
                                                                  {"--ignore-case", &rules.ignore_case},
                                                                  {"--type", &rules.type}};
  const std::vector<std::string> words = words_in(text);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string& option = words[i];
    const std::string value = i + 1 < words.size() && !words[i + 1].starts_with("--") ? words[++i] : "";
    if (lists.contains(option)) {
      lists.at(option)->push_back(value);
    } else if (option == "--by-value" || option == "--empty-is-null") {
      (option == "--by-value" ? rules.by_value : rules.empty_is_null) = true;
    } else {
      SpellingOptions unused;
      set_spelling(option, value, option.ends_with("-b") ? unused : options.a.spelling);
      set_spelling(option, value, option.ends_with("-a") ? unused : options.b.spelling);
    }
  }
  return options;
}

}  // namespace

TestCell::TestCell(std::string_view text) {
  for (const auto& [prefix, tag] : {std::pair<std::string_view, Tag>("int:", Tag::integer),
                                    {"real:", Tag::real},
                                    {"blob:", Tag::blob},
                                    {"quoted:", Tag::quoted_blank}}) {
    if (text.starts_with(prefix)) {
      text.remove_prefix(prefix.size());
      tag_ = tag;
    }
  }
  if (text == "NULL") {
    text = "";
    tag_ = Tag::null;
  }
  size_ = text.size();
  // Padding that would change a result if it were taken for part of the cell.
  bytes_ = std::string(text) + std::string(32, size_ % 2 == 0 ? '7' : '\0');
}

Pairing pair_columns(std::string_view type_a, std::string_view type_b, std::string_view options,
                     std::size_t key_size) {
  Pairing pairing{
      .columns = {{.a = {.name = "id"}, .b = {.name = "id"}},
                  {.a = column_of("v", type_a), .b = column_of("w", type_b), .index_a = 1, .index_b = 1}},
      .key_size = key_size};
  const Options parsed = parse(options);
  const auto traits = [](std::string_view type) {
    return SourceTraits{.quotes_everything = type == "quoting", .empty_is_null = type == "oracle"};
  };
  assign_rules(pairing, parsed.rules, {parsed.a.spelling, traits(type_a)},
               {parsed.b.spelling, traits(type_b)});
  return pairing;
}

std::string form_of(const CellRule& rule, Side side, const TestCell& cell) {
  const std::size_t room = rule.max_encoded_size(cell.cell().size);
  std::string form(room + Buffer::kPadding, '\0');
  form.resize(static_cast<std::size_t>(rule.encode(side, cell.cell(), form.data()) - form.data()));
  if (form.size() > room) {
    throw std::length_error("a form is longer than promised");
  }
  return form;
}

}  // namespace rowdiff
