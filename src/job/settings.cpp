#include "job/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "compare/side_options.h"
#include "job/job_options.h"
#include "job/variables.h"

namespace rowdiff {
namespace {

// Without their entries and values.
std::vector<Setting> known_settings(bool of_source) {
  std::vector<Setting> known;
  const auto add = [&](std::string_view name, const OptionSpec* spec, bool two_sided) {
    for (const std::string suffix : {"", "-a", "-b"}) {
      if (of_source ? two_sided && suffix.empty() : two_sided || suffix.empty()) {
        known.push_back({.name = std::string(name), .suffix = suffix, .spec = spec});
      }
    }
  };
  for (const OptionSpec* spec : comparison_options()) {
    add(spec->name, spec, spec->set_side != nullptr);
  }
  add("setup", nullptr, true);
  add("teardown", nullptr, true);
  return known;
}

std::vector<std::string> values_of(const Entry& entry, const OptionSpec* spec) {
  if (spec == nullptr) {
    return entry.texts();
  }
  switch (spec->arity) {
    case Arity::flag: return std::vector<std::string>(entry.flag() ? 1 : 0);
    case Arity::one: return {entry.scalar()};
    case Arity::repeated: return entry.texts();
    case Arity::list: break;
  }
  if (entry.value->is_string()) {
    return split_list(*spec, entry.text());
  }
  std::vector<std::string> values;
  const bool pairs = entry.value->is_table() && spec->value_name.find('=') != std::string_view::npos;
  for (const Entry& item : pairs ? entry.members() : entry.items()) {
    values.push_back((pairs ? item.key + '=' : "") + item.scalar());
  }
  return values;
}

void read_sql(Setting& setting, std::string& sql) {
  if (sql.starts_with('@')) {
    sql = '@' + setting.files.emplace_back(setting.entry.path(sql.substr(1)));
    read_if_file(sql);
  }
  for (std::string& name : variables_in(sql)) {
    setting.variables.push_back({.name = std::move(name), .place = setting.entry.place()});
  }
}

void validate(const Setting& setting) {
  Options alone;
  for (const std::string& value : setting.values) {
    set_option(alone, *setting.spec, "", value);
  }
  check_values(alone);
}

}  // namespace

Setting read_setting(const Entry& entry, std::string_view where, std::vector<std::string> other_keys,
                     bool of_source) {
  std::vector<Setting> known = known_settings(of_source);
  const auto key_of = [](const Setting& one) { return one.name + one.suffix; };
  const auto found = std::ranges::find(known, entry.key, key_of);
  if (found == known.end()) {
    std::ranges::transform(known, std::back_inserter(other_keys), key_of);
    entry.fail_unknown(where, other_keys);
  }
  if (is_for_command_line_only(entry.key)) {
    entry.fail(fmt::format("--{} belongs on the command line", entry.key),
               entry.key == "format" ? "name a file of that format with `output`" : "");
  }
  Setting setting = *found;
  setting.entry = entry;
  setting.values = values_of(entry, setting.spec);
  entry.at([&] {
    for (std::string& value : setting.values) {
      if (setting.spec == nullptr || takes_sql(*setting.spec)) {
        read_sql(setting, value);
      } else if (takes_path(*setting.spec) && !value.empty()) {
        value = entry.path(value);
      }
    }
    if (setting.spec != nullptr) {
      validate(setting);
    }
  });
  return setting;
}

Settings overlaid(Settings lower, const Settings& upper) {
  const auto subject = [](const Setting& setting) {
    return setting.name == "query" ? "table" : setting.name;
  };
  for (const Setting& setting : upper) {
    std::erase_if(lower, [&](const Setting& old) {
      return subject(old) == subject(setting) && (setting.suffix.empty() || setting.suffix == old.suffix);
    });
  }
  lower.insert(lower.end(), upper.begin(), upper.end());
  return lower;
}

}  // namespace rowdiff
