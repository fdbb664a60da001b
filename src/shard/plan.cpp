#include "shard/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "job/job_options.h"
#include "row/packed_layout.h"

namespace rowdiff::shard {
namespace {

class StandIn final : public Source {
 public:
  explicit StandIn(const PlannedSide& side)
      : schema_(side.shape.schema),
        traits_{.name = side.name,
                .quotes_everything = side.shape.quotes_everything,
                .empty_is_null = side.shape.empty_is_null,
                .header_looks_like_data = side.shape.header_looks_like_data} {}

  const SourceTraits& traits() const override { return traits_; }
  const Schema& schema() const override { return schema_; }
  const Layout& layout() const override { return layout_; }
  std::unique_ptr<RowStream> read(const ReadRequest& /*request*/) override {
    throw Error(fmt::format("{}: its rows are in the parts", traits_.name));
  }

 private:
  Schema schema_;
  SourceTraits traits_;
  PackedLayout layout_;
};

// Null for an option that belongs to one command alone.
const OptionSpec* kept_option(const std::string& name) {
  const OptionSpec* const spec = comparison_option(name);
  const bool kept = spec != nullptr && (spec->commands & kForShardPlan) != 0 && name != "verbose";
  return kept ? spec : nullptr;
}

}  // namespace

PlannedSide planned_side(const OpenSide& side) {
  return {.source = with_path(without_secrets(side.options.source),
                              [](const std::string& path) { return std::filesystem::absolute(path); }),
          .name = side.source->traits().name,
          .form = side.form,
          .shape = shape_of(side)};
}

std::vector<GivenOption> options_to_keep(const Options& options) {
  std::vector<GivenOption> kept;
  for (GivenOption option : options.given) {
    const OptionSpec* const spec = kept_option(option.name);
    if (spec == nullptr) {
      continue;
    }
    if (takes_sql(*spec)) {
      read_if_file(option.value);
      // SQL that starts so would be taken for the name of a file again.
      option.value.insert(0, option.value.starts_with('@') ? " " : "");
    } else if (takes_path(*spec)) {
      option.value = std::filesystem::absolute(option.value);
    }
    kept.push_back(std::move(option));
  }
  return kept;
}

Options options_for(const Plan& plan, const Options& given) {
  Options options = given;
  options.a.source = plan.sides[0].source;
  options.b.source = plan.sides[1].source;
  for (const auto& [name, value] : plan.options) {
    const OptionSpec* const spec = kept_option(name);
    if (spec == nullptr) {
      throw Error(fmt::format("the plan has the option \"{}\", which no plan takes", name));
    }
    if (std::ranges::count(given.given, name, &GivenOption::name) == 0) {
      set_option(options, *spec, std::string_view(name).substr(spec->name.size()), value);
    }
  }
  return options;
}

std::array<OpenSide, 2> open_as_planned(const Plan& plan, const Options& options, Observer& observer,
                                        const std::stop_token& stop) {
  std::array<OpenSide, 2> sides = open_sides(options, observer, stop);
  for (std::size_t index = 0; index < sides.size(); ++index) {
    const OpenSide& side = sides.at(index);
    const PlannedSide& planned = plan.sides.at(index);
    if (!side.source || side.form != planned.form || shape_of(side) != planned.shape) {
      throw on_side(static_cast<Side>(index),
                    Error(fmt::format("{}: it is another table here, or its columns or its key have changed "
                                      "since the plan was made",
                                      planned.name),
                          "make a new plan, and run all its shards"));
    }
  }
  return sides;
}

std::array<OpenSide, 2> stand_ins(const Plan& plan, const Options& options) {
  const auto stand_in = [&](Side side) {
    const PlannedSide& planned = plan.sides.at(static_cast<std::size_t>(side));
    return OpenSide{.options = options_of(options, side),
                    .form = planned.form,
                    .source = std::make_unique<StandIn>(planned)};
  };
  return {stand_in(Side::a), stand_in(Side::b)};
}

}  // namespace rowdiff::shard
