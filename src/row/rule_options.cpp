#include "row/rule_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/words.h"
#include "row/duration.h"
#include "row/name_index.h"
#include "row/reading.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

// [COL=]VALUE.
struct RuleSetting {
  std::optional<std::string_view> column;
  std::string_view value;
};

// Those for all columns come first, so that those for one override them.
std::vector<RuleSetting> settings_in(const std::vector<std::string>& texts) {
  std::vector<RuleSetting> settings;
  std::ptrdiff_t general = 0;
  for (const std::string_view text : texts) {
    if (const std::optional<std::string_view> column = column_in_setting(text)) {
      settings.push_back({.column = column, .value = text.substr(column->size() + 1)});
    } else {
      settings.insert(settings.begin() + general++, {.value = text});
    }
  }
  return settings;
}

// https://sqlite.org/datatype3.html, "Determination Of Column Affinity". A strict table's ANY converts
// nothing.
Affinity affinity_of(std::string_view declared) {
  const std::string type = ascii_lower(declared);
  const auto has = [&](std::string_view part) { return type.find(part) != std::string::npos; };
  if (has("int")) {
    return Affinity::numeric;
  }
  if (has("char") || has("clob") || has("text")) {
    return Affinity::text;
  }
  if (has("blob") || type.empty() || type == "any") {
    return Affinity::none;
  }
  return has("real") || has("floa") || has("doub") ? Affinity::real : Affinity::numeric;
}

Amount parse_amount(std::string_view text) {
  const std::optional<Number> number =
      read_number(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)), true);
  if (!number || !number->finite() || number->negative || number->size() > Amount::kMaxDigits) {
    throw Error(fmt::format("--tolerance: \"{}\" is not a number from 0 up, of at most {} digits", text,
                            Amount::kMaxDigits),
                "write it as 0.01, 1e-9, 0.5% or price=0.01");
  }
  Amount amount{.exponent = number->point - number->size()};
  for (std::int64_t i = 0; i < number->size(); ++i) {
    amount.digits = (amount.digits * 10) + number->digit(i);
  }
  return amount;
}

Target parse_type(const RuleSetting& setting) {
  const auto* const found = std::ranges::find(kTypeNames, ascii_lower(setting.value), &TypeName::name);
  if (!setting.column || found == kTypeNames.end()) {
    throw Error(
        fmt::format("--type: \"{}\" is not {}", setting.value, setting.column ? "a kind" : "COL=KIND"),
        "the kinds are text, number, boolean, timestamp, uuid and json, as in --type zip=number");
  }
  return found->target;
}

Zone parse_zone(std::string_view name) {
  const std::optional<Zone> zone = Zone::find(name);
  if (!zone) {
    throw Error(fmt::format("--time-zone: \"{}\" is not a time zone", name),
                "write a name from /usr/share/zoneinfo, such as Europe/Berlin, or an offset such as +03:00");
  }
  return *zone;
}

// Whether a column's cells, or some of them, are read as one of `targets` or are text that could be.
bool can_hold(const Terms& terms, std::initializer_list<Target> targets) {
  return std::ranges::all_of(std::array{Side::a, Side::b}, [&](Side side) {
    const Reading reading = reading_against(terms, terms.leniency, side, Tag::plain, Tag::plain);
    return std::ranges::find(targets, reading.target) != targets.end() ||
           (!terms.leniency.type && is_textual(terms.a.kind) && is_textual(terms.b.kind));
  });
}

std::vector<std::string> names_in(const Pairing& pairing, Side side) {
  std::vector<std::string> names(pairing.columns.size());
  std::ranges::transform(pairing.columns, names.begin(),
                         [&](const ColumnPair& pair) { return pair.column(side).name; });
  return names;
}

Notation notation_of(const Column& column) {
  if (column.kind == Kind::integer && (column.declared == "bit" || column.declared.starts_with("bit("))) {
    return Notation::bits;
  }
  return column.declared == "money" ? Notation::money : Notation::usual;
}

class TermsBuilder {
 public:
  explicit TermsBuilder(const Pairing& pairing)
      : pairing_(pairing),
        terms_(pairing.columns.size()),
        names_a_(names_in(pairing, Side::a)),
        names_b_(names_in(pairing, Side::b)) {}

  const Terms& terms(std::size_t column) const { return terms_[column]; }

  void set_side(Side side, const SideRules& rules) {
    std::shared_ptr<const DateFormat> format;
    if (!rules.spelling.date_format.empty()) {
      format = std::make_shared<const DateFormat>(rules.spelling.date_format);
    }
    for (std::size_t i = 0; i < terms_.size(); ++i) {
      const Column& column = pairing_.columns[i].column(side);
      terms_[i].of(side) = {.kind = column.kind,
                            .affinity = affinity_of(column.declared),
                            .notation = notation_of(column),
                            .width = column.width,
                            .stores_empty_as_null = rules.traits.empty_is_null,
                            .decimal_comma = rules.spelling.decimal_comma,
                            .date_format = format};
    }
    for (const RuleSetting& setting : settings_in(rules.spelling.time_zone)) {
      const Zone zone = parse_zone(setting.value);
      for (const std::size_t i : columns("--time-zone", setting.column)) {
        terms_[i].of(side).zone = zone;
      }
    }
  }

  void set_leniency(const RuleOptions& options, bool one_quotes_everything) {
    for (Terms& terms : terms_) {
      terms.leniency.empty_is_null = options.empty_is_null;
      terms.leniency.by_value = options.by_value && terms.both_are(Kind::untyped);
      terms.blank_matches_null = one_quotes_everything && terms.both_are(Kind::untyped);
    }
    for (const RuleSetting& setting : settings_in(options.type)) {
      const Target type = parse_type(setting);
      for (const std::size_t i : columns("--type", setting.column)) {
        terms_[i].leniency.type = type;
      }
    }
    set_for_text("--trim", options.trim, &Leniency::trim);
    set_for_text("--ignore-case", options.ignore_case, &Leniency::ignore_case);
  }

  void set_tolerances(const RuleOptions& options) {
    for (const RuleSetting& setting : settings_in(options.tolerance)) {
      const Amount amount = parse_amount(setting.value);
      for (const std::size_t i : tolerant_columns("--tolerance", setting, "numbers", {Target::number})) {
        Tolerance& tolerance = terms_[i].tolerance;
        if (setting.column && !tolerance.numbers_named) {
          tolerance = {.numbers_named = true};
        }
        (setting.value.ends_with('%') ? tolerance.percent : tolerance.absolute) = amount;
      }
    }
    for (const RuleSetting& setting : settings_in(options.time_tolerance)) {
      const std::chrono::nanoseconds limit = parse_duration("--time-tolerance", setting.value);
      for (const std::size_t i :
           tolerant_columns("--time-tolerance", setting, "times", {Target::moment, Target::span})) {
        terms_[i].tolerance.time = limit;
        terms_[i].tolerance.times_named = setting.column.has_value();
      }
    }
  }

 private:
  // Those that `pattern` names on either side; all without one.
  std::vector<std::size_t> columns(std::string_view option, std::optional<std::string_view> pattern) const {
    if (!pattern) {
      std::vector<std::size_t> all(terms_.size());
      std::iota(all.begin(), all.end(), 0);
      return all;
    }
    // An exact name comes before a loose one, and A's before B's, since the output uses A's.
    const bool in_a = index_a_.has_exactly(*pattern);
    std::vector<std::size_t> found =
        in_a || !index_b_.has_exactly(*pattern) ? index_a_.find(*pattern) : std::vector<std::size_t>();
    if (found.empty() || (!in_a && pattern->find('*') != std::string_view::npos)) {
      std::ranges::copy(index_b_.find(*pattern), std::back_inserter(found));
    }
    if (found.empty()) {
      throw_unknown_column(option, *pattern, names_a_);
    }
    return found;
  }

  void set_for_text(std::string_view option, const std::vector<std::string>& patterns,
                    bool Leniency::* flag) {
    for (const std::string& pattern : patterns) {
      const bool all = pattern == "all";
      std::vector<std::size_t> found =
          columns(option, all ? std::nullopt : std::optional<std::string_view>(pattern));
      std::erase_if(found, [&](std::size_t i) {
        return !is_textual(terms_[i].a.kind) && !is_textual(terms_[i].b.kind) &&
               terms_[i].leniency.type != Target::text;
      });
      if (found.empty() && !all) {
        throw Error(fmt::format("{}: \"{}\" holds no text on either side", option, pattern),
                    "name a text column, or all");
      }
      for (const std::size_t i : found) {
        terms_[i].leniency.*flag = true;
      }
    }
  }

  std::vector<std::size_t> tolerant_columns(std::string_view option, const RuleSetting& setting,
                                            std::string_view what,
                                            std::initializer_list<Target> targets) const {
    if (pairing_.whole_row_key) {
      throw Error(
          fmt::format("{} needs a key: without one, rows pair only if they are exactly equal", option),
          "name the columns that identify a row with --key");
    }
    std::vector<std::size_t> found = columns(option, setting.column);
    std::erase_if(found, [&](std::size_t i) { return i < pairing_.key_size; });
    if (found.empty() && setting.column) {
      throw Error(fmt::format("{}: \"{}\" is part of the key, and keys pair only if they are exactly equal",
                              option, *setting.column),
                  "choose a key without it, with --key");
    }
    std::erase_if(found, [&](std::size_t i) { return !can_hold(terms_[i], targets); });
    if (found.empty() && setting.column) {
      throw Error(fmt::format("{}: \"{}\" does not hold {} on both sides", option, *setting.column, what),
                  "--tolerance is for numbers, --time-tolerance for dates and times");
    }
    return found;
  }

  const Pairing& pairing_;
  std::vector<Terms> terms_;
  std::vector<std::string> names_a_;
  std::vector<std::string> names_b_;
  NameIndex index_a_{names_a_};
  NameIndex index_b_{names_b_};
};

}  // namespace

// A column's name may hold "=", but no value does.
std::optional<std::string_view> column_in_setting(std::string_view setting) {
  const std::size_t mark = setting.rfind('=');
  return mark == std::string_view::npos ? std::nullopt : std::optional(setting.substr(0, mark));
}

void check_rules(const RuleOptions& options, const SpellingOptions& spelling) {
  std::ranges::for_each(settings_in(options.type), parse_type);
  std::ranges::for_each(settings_in(options.tolerance), parse_amount, &RuleSetting::value);
  std::ranges::for_each(settings_in(spelling.time_zone), parse_zone, &RuleSetting::value);
  for (const RuleSetting& setting : settings_in(options.time_tolerance)) {
    parse_duration("--time-tolerance", setting.value);
  }
  if (!spelling.date_format.empty()) {
    const DateFormat format(spelling.date_format);
  }
}

void assign_rules(Pairing& pairing, const RuleOptions& options, const SideRules& a, const SideRules& b) {
  TermsBuilder builder(pairing);
  builder.set_side(Side::a, a);
  builder.set_side(Side::b, b);
  builder.set_leniency(options, a.traits.quotes_everything != b.traits.quotes_everything);
  builder.set_tolerances(options);
  for (std::size_t i = 0; i < pairing.columns.size(); ++i) {
    pairing.columns[i].rule = CellRule(builder.terms(i));
  }
}

}  // namespace rowdiff
