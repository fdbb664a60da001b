#include "ui/request.h"

#include <boost/json/parse.hpp>
#include <boost/json/value.hpp>
#include <filesystem>

#include "base/environment.h"
#include "job/job_options.h"
#include "ui/json.h"

namespace rowdiff::ui {
namespace {

namespace json = boost::json;

std::string text_of(const json::value& value) { return {value.as_string().data(), value.as_string().size()}; }

// The page reads a source several times, and a pipe or a terminal would also keep it waiting.
std::string repeatable(const std::string& path) {
  std::string whole = with_home(path);
  std::error_code missing;  // opening it will tell
  if (path == "-" || std::filesystem::is_other(whole, missing)) {
    throw Error(fmt::format("{}: is a pipe or a device", path), "save its contents in a file");
  }
  return whole;
}

NamedOptions check_from(const json::value& check, const json::value& passwords) {
  NamedOptions named{.name = text_of(check.at("name"))};
  Options& options = named.options;
  for (std::size_t side = 0; side < 2; ++side) {
    SideOptions& own = side == 0 ? options.a : options.b;
    own.source = with_path(text_of(check.at("sources").at(side)), repeatable);
    if (const std::string password = text_of(passwords.at(side)); !password.empty()) {
      own.password = password;
    }
  }
  for (const json::value& option : check.at("options").as_array()) {
    const std::string name = text_of(option.at(0));
    const OptionSpec* const spec = comparison_option(name);
    if (spec == nullptr || !is_for_page(*spec)) {
      throw Error(fmt::format("--{} is not an option of the page", name));
    }
    set_option(options, *spec, std::string_view(name).substr(spec->name.size()), text_of(option.at(1)));
  }
  return named;
}

}  // namespace

bool is_for_page(const OptionSpec& spec) {
  constexpr auto kLeftOut = std::to_array<std::string_view>(
      {"limit", "quiet", "verbose", "verbatim", "tables", "exclude-tables", "one-snapshot"});
  return (spec.commands & kForCompare) != 0 && !names_output(spec.name) &&
         !is_for_command_line_only(spec.name) && std::ranges::count(kLeftOut, spec.name) == 0;
}

std::string options_as_json() {
  return json_array(option_groups(), [](const OptionGroup& group) {
    std::vector<OptionSpec> specs;
    std::ranges::copy_if(group.options, std::back_inserter(specs), is_for_page);
    const auto as_json = [](const OptionSpec& spec) {
      return JsonObject()
          .text("name", spec.name)
          .text("value", spec.value_name)
          .text("help", spec.help)
          .flag("list", spec.arity == Arity::list)
          .flag("sided", spec.set_side != nullptr)
          .json();
    };
    return JsonObject().text("title", group.title).raw("options", json_array(specs, as_json)).json();
  });
}

std::vector<NamedOptions> parse_checks(const std::string& body) {
  std::vector<NamedOptions> checks;
  try {
    const json::value request = json::parse(body);
    for (const json::value& check : request.at("checks").as_array()) {
      checks.push_back(check_from(check, request.at("passwords")));
    }
  } catch (const Error&) {
    throw;
  } catch (const std::exception&) {
    throw Error("the request is malformed", "if a name is not UTF-8, set the encoding of its file");
  }
  if (checks.empty()) {
    throw Error("no table is chosen");
  }
  return checks;
}

std::string with_home(const std::string& path) {
  const std::optional<std::string> home = environment("HOME");
  return home && path.starts_with("~/") ? *home + path.substr(1) : path;
}

}  // namespace rowdiff::ui
