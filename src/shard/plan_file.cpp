#include "shard/plan_file.h"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <boost/json.hpp>
#include <set>

#include "base/input.h"
#include "compare/option_values.h"
#include "row/batch.h"
#include "row/hex.h"
#include "row/unicode.h"

namespace rowdiff::shard {
namespace {

namespace json = boost::json;

constexpr std::size_t kLargestPlan = std::size_t{256} << 20;
constexpr const char* kMark = "rowdiff_shard_plan";

// By the values of their enumerations.
constexpr std::array kSides{"a", "b"};
constexpr std::array kForms{"text", "dump", "database"};
constexpr std::array kAccesses{"scan", "sql", "blocks"};
constexpr std::array kTags{"plain", "null", "quoted_blank", "integer", "real", "blob"};

const char* name_in(const auto& names, auto value) { return names.at(static_cast<std::size_t>(value)); }

template <class Enumeration>
Enumeration named_in(const auto& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    throw Error(fmt::format("\"{}\" is out of place", name));
  }
  return static_cast<Enumeration>(found - names.begin());
}

// JSON has no string for bytes that are not UTF-8.
json::value text_value(const std::string& text) {
  if (is_utf8(text)) {
    return json::string(text);
  }
  Buffer hex;
  append_binary(text, hex);
  return json::object{{"bytes", hex.view()}};
}

std::string text_in(const json::value& value) {
  Buffer bytes;
  if (value.is_object() && read_binary(value.at("bytes").as_string(), bytes)) {
    return std::string(bytes.view());
  }
  return std::string(value.as_string());
}

json::value cell_value(const KeyCell& cell) {
  if (cell.tag == Tag::plain || cell.tag == Tag::null) {
    return cell.tag == Tag::null ? nullptr : text_value(cell.text);
  }
  return json::object{{name_in(kTags, cell.tag), text_value(cell.text)}};
}

KeyCell cell_in(const json::value& value) {
  if (value.is_null()) {
    return {};
  }
  const json::object* const object = value.if_object();
  if (object == nullptr || object->size() != 1 || object->contains("bytes")) {
    return {.tag = Tag::plain, .text = text_in(value)};
  }
  return {.tag = named_in<Tag>(kTags, object->begin()->key()), .text = text_in(object->begin()->value())};
}

json::array array_of(const auto& items, const auto& as_value) {
  json::array array;
  for (const auto& item : items) {
    array.emplace_back(as_value(item));
  }
  return array;
}

auto items_in(const json::value& array, const auto& from_value) {
  std::vector<decltype(from_value(array))> items;
  for (const json::value& item : array.as_array()) {
    items.push_back(from_value(item));
  }
  return items;
}

json::object column_value(const Column& column) {
  return {{"name", text_value(column.name)},
          {"kind", name_of(column.kind)},
          {"declared", text_value(column.declared)},
          {"width", column.width}};
}

Column column_in(const json::value& value) {
  std::vector<std::string_view> kinds;
  for (int kind = 0; kind <= static_cast<int>(Kind::other); ++kind) {
    kinds.push_back(name_of(static_cast<Kind>(kind)));
  }
  return {.name = text_in(value.at("name")),
          .kind = named_in<Kind>(kinds, value.at("kind").as_string()),
          .declared = text_in(value.at("declared")),
          .width = value.at("width").to_number<std::uint32_t>()};
}

json::object side_value(const PlannedSide& side) {
  return {{"source", text_value(side.source)},
          {"name", text_value(side.name)},
          {"form", name_in(kForms, side.form)},
          {"access", name_in(kAccesses, side.access)},
          {"table", text_value(side.shape.table)},
          {"quotes_everything", side.shape.quotes_everything},
          {"empty_is_null", side.shape.empty_is_null},
          {"header_looks_like_data", side.shape.header_looks_like_data},
          {"key", array_of(side.shape.schema.key, std::identity())},
          {"columns", array_of(side.shape.schema.columns, column_value)}};
}

PlannedSide side_in(const json::value& value) {
  const Schema schema{.columns = items_in(value.at("columns"), column_in),
                      .key = items_in(value.at("key"), [](const json::value& place) {
                        return place.to_number<std::size_t>();
                      })};
  const std::vector<std::string> names = schema.names();
  if (names.empty() || names.size() > kMaxColumns ||
      std::set(names.begin(), names.end()).size() != names.size() ||
      std::set(schema.key.begin(), schema.key.end()).size() != schema.key.size() ||
      std::ranges::any_of(schema.key, [&](std::size_t place) { return place >= names.size(); })) {
    throw Error("no source has such columns");
  }
  return {.source = text_in(value.at("source")),
          .name = text_in(value.at("name")),
          .form = named_in<SourceForm>(kForms, value.at("form").as_string()),
          .access = named_in<Access>(kAccesses, value.at("access").as_string()),
          .shape = {.table = text_in(value.at("table")),
                    .schema = schema,
                    .quotes_everything = value.at("quotes_everything").as_bool(),
                    .empty_is_null = value.at("empty_is_null").as_bool(),
                    .header_looks_like_data = value.at("header_looks_like_data").as_bool()}};
}

json::object plan_value(const Plan& plan) {
  const auto option_value = [](const GivenOption& option) {
    return json::array{json::string(option.name), text_value(option.value)};
  };
  const auto boundary_value = [](const Boundary& boundary) {
    return json::object{{"side", name_in(kSides, boundary.side)},
                        {"key", array_of(boundary.cells, cell_value)}};
  };
  return {{kMark, ROWDIFF_VERSION},
          {"id", plan.id},
          {"shards", plan.shards},
          {"split", plan.by_hash() ? "hash" : "ranges"},
          {"options", array_of(plan.options, option_value)},
          {"a", side_value(plan.sides[0])},
          {"b", side_value(plan.sides[1])},
          {"boundaries", array_of(plan.boundaries, boundary_value)}};
}

bool holds_together(const Plan& plan) {
  const auto can_be_read = [&](const PlannedSide& side) {
    const SourceForm needed = side.access == Access::sql ? SourceForm::database : SourceForm::dump;
    return side.access == Access::scan || (!plan.by_hash() && side.form == needed);
  };
  return (plan.by_hash() || plan.boundaries.size() + 1 == plan.shards) &&
         std::ranges::all_of(plan.sides, can_be_read) &&
         std::ranges::none_of(plan.boundaries,
                              [](const Boundary& boundary) { return boundary.cells.empty(); });
}

Plan plan_in(const json::value& value) {
  const auto option_in = [](const json::value& pair) {
    return GivenOption{.name = text_in(pair.at(0)), .value = text_in(pair.at(1))};
  };
  const auto boundary_in = [](const json::value& boundary) {
    return Boundary{.side = named_in<Side>(kSides, boundary.at("side").as_string()),
                    .cells = items_in(boundary.at("key"), cell_in)};
  };
  Plan plan{.id = std::string(value.at("id").as_string()),
            .shards = parse_shards(json::serialize(value.at("shards"))),
            .options = items_in(value.at("options"), option_in),
            .sides = {side_in(value.at("a")), side_in(value.at("b"))},
            .boundaries = items_in(value.at("boundaries"), boundary_in)};
  if (!holds_together(plan)) {
    throw Error("its boundaries do not fit its shards and sides");
  }
  return plan;
}

// A line for each member, and for each item that has parts of its own.
void append_lines(const json::value& value, const std::string& indent, std::string& text) {
  const std::string inner = indent + "  ";
  const char* separator = "";
  if (value.is_object()) {
    text += '{';
    for (const auto& member : value.get_object()) {
      text +=
          fmt::format("{}\n{}\"{}\": ", std::exchange(separator, ","), inner, std::string_view(member.key()));
      append_lines(member.value(), inner, text);
    }
    text += fmt::format("\n{}}}", indent);
  } else if (value.is_array() && !value.get_array().empty() && value.at(0).is_structured()) {
    text += '[';
    for (const json::value& item : value.get_array()) {
      text += fmt::format("{}\n{}{}", std::exchange(separator, ","), inner, json::serialize(item));
    }
    text += fmt::format("\n{}]", indent);
  } else {
    text += json::serialize(value);
  }
}

// Null unless the input is JSON. Whatever else it is shows within its first bytes.
json::value parsed(Input& input, const std::stop_token& stop) {
  json::stream_parser parser;
  json::error_code failure;
  std::array<char, 1 << 16> piece{};
  std::size_t total = 0;
  while (const std::size_t size = failure ? 0 : input.read_some(piece.data(), piece.size(), stop)) {
    total += size;
    if (total > kLargestPlan) {
      throw Error(fmt::format("{}: is larger than the limit for a plan, 256 MiB", input.name()));
    }
    parser.write(piece.data(), size, failure);
  }
  if (!failure) {
    parser.finish(failure);
  }
  return failure ? nullptr : parser.release();
}

}  // namespace

std::string plan_text(const Plan& plan) {
  std::string text;
  append_lines(plan_value(plan), "", text);
  return text + '\n';
}

Plan read_plan(const std::string& path, const std::stop_token& stop) {
  Input input(path);
  const json::value value = parsed(input, stop);
  const json::value* const release = value.is_object() ? value.get_object().if_contains(kMark) : nullptr;
  if (release == nullptr) {
    throw Error(fmt::format("{}: is not a plan, or not all of one", input.name()),
                "`rowdiff shard plan` makes one, and it comes first among the operands");
  }
  // Another release may give a key another form, and so another shard.
  if (*release != ROWDIFF_VERSION) {
    throw Error(fmt::format("{}: the plan was made by rowdiff {}, and this is \"{}\"", input.name(),
                            json::serialize(*release), ROWDIFF_VERSION),
                "use one release for the plan, all its shards and combining them");
  }
  const auto damaged = [&](std::string_view why) {
    return Error(fmt::format("{}: the plan is damaged: {}", input.name(), why),
                 "copy it again, or make a new one");
  };
  try {
    return plan_in(value);
  } catch (const Error& error) {
    throw damaged(error.what());
  } catch (const std::logic_error&) {
    throw damaged("a member is missing or of the wrong type");
  } catch (const json::system_error&) {
    throw damaged("a number is out of range");
  }
}

std::string fingerprint_of(const Plan& plan) {
  const std::string text = json::serialize(plan_value(plan));
  const XXH128_hash_t hash = XXH3_128bits(text.data(), text.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace rowdiff::shard
