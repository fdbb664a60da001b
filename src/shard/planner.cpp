#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <random>

#include "base/deadline.h"
#include "base/parallel.h"
#include "base/words.h"
#include "compare/comparison.h"
#include "compare/conduct.h"
#include "db/address.h"
#include "job/job_options.h"
#include "report/destination.h"
#include "shard/key_order.h"
#include "shard/plan_file.h"
#include "shard/shards.h"
#include "shard/split.h"
#include "shard/sql_ranges.h"

namespace rowdiff::shard {
namespace {

// A shard's size is then off by about 4%, and the largest of a thousand by 15%.
constexpr std::size_t kKeysPerShard = 512;
constexpr std::size_t kMostKeys = std::size_t{1} << 20;
// With fewer, whole blocks are too coarse to balance.
constexpr std::size_t kBlocksPerShard = 8;

// Finds out whether, and how far into the key, one side can give a shard just its range. Until it has been
// sampled, its answers are only hopes.
class SideSurvey {
 public:
  SideSurvey(OpenSide& open, const Pairing& pairing, Side side, const std::stop_token& stop)
      : source_(*open.source),
        rows_{.pairing = pairing, .side = side, .layout = source_.layout()},
        database_(dynamic_cast<SqlSource*>(&source_)),
        dump_(dynamic_cast<DumpSource*>(&source_)) {
    if (database_ != nullptr) {
      depth_ = sql_.emplace(open, pairing, side, stop).depth();
    } else if (dump_ != nullptr) {
      depth_ = shared_depth(*dump_, pairing, side);
    }
  }

  Access access() const {
    if (depth_ == 0) {
      return Access::scan;
    }
    return sql_ ? Access::sql : Access::blocks;
  }
  bool indexed() const { return !sql_ || sql_->indexed(); }
  std::size_t depth_for(const Boundary& boundary) const {
    return std::min(depth_, sql_ ? sql_->end_for(boundary).size() : boundary.cells.size());
  }

  std::vector<SampledKey> sample(std::size_t shards, const Resources& resources, Observer& observer) {
    const Sampling sampling{.side = rows_,
                            .wanted = std::min(shards * kKeysPerShard, kMostKeys),
                            .resources = resources,
                            .observer = observer};
    if (database_ != nullptr) {
      KeySample sample = sample_by_sql(*database_, sampling);
      for (const SampledKey& key : sample.keys) {
        trust_while([&](std::size_t place) {
          return place >= key.start.cells.size() ||
                 in_own_class(rows_.pairing.columns[place].rule, rows_.side, key.start.cells[place].cell());
        });
      }
      return std::move(sample.keys);
    }
    const std::size_t matching = depth_;
    trust_while([&](std::size_t place) { return keeps_own_order(rows_.pairing.columns[place], rows_.side); });
    if (depth_ == std::min(rows_.pairing.key_size, kDeepestBoundary) &&
        dump_->block_count() >= shards * kBlocksPerShard) {
      return sample_by_index(*dump_, sampling).keys;
    }
    KeySample sample = sample_by_scan(source_, sampling);
    depth_ = sample.ascends ? matching : depth_;
    return std::move(sample.keys);
  }

 private:
  void trust_while(const auto& holds) {
    for (std::size_t place = 0; place < depth_; ++place) {
      depth_ = holds(place) ? depth_ : place;
    }
  }

  Source& source_;
  SideRows rows_;
  SqlSource* database_;
  DumpSource* dump_;
  std::optional<SqlRanges> sql_;
  std::size_t depth_ = 0;
};

class Planner {
 public:
  Planner(const Options& options, const Resources& resources, Observer& observer)
      : options_(options),
        resources_(resources),
        observer_(observer),
        plan_{.id = random_id(), .shards = options.shard.shards, .options = options_to_keep(options)} {}

  const Plan& plan() {
    check_values(options_for(plan_, {}));
    std::array<OpenSide, 2> sides = open_sides(options_, observer_, resources_.stop);
    const Pairing pairing = plan_columns(options_, sides, observer_).pairing;
    for (const Side side : {Side::a, Side::b}) {
      plan_.sides.at(index_of(side)) = checked(sides.at(index_of(side)), side);
    }
    if (plan_.shards > 1 && !options_.shard.by_hash) {
      try_ranges(sides, pairing);
    }
    return plan_;
  }

  // In words, once there is a plan_.
  std::vector<std::string> costs() const {
    std::vector<std::string> lines{
        plan_.by_hash()
            ? fmt::format("planned {} by a hash of the key", counted(plan_.shards, "shard"))
            : fmt::format("planned {} by ranges of the key; the largest should hold {:.2f} times the mean",
                          counted(plan_.shards, "shard"), largest_)};
    for (std::size_t side = 0; side < 2 && plan_.shards > 1; ++side) {
      lines.push_back(fmt::format("side {}: {}", "AB"[side],
                                  cost_of(plan_.sides.at(side), indexed_.at(side), plan_.shards)));
    }
    if (options_.resources.method == Method::checksum && !plan_.allows_checksums()) {
      lines.emplace_back("the shards will merge, since checksums need both servers to pick a shard's rows");
    }
    return lines;
  }

 private:
  static std::size_t index_of(Side side) { return static_cast<std::size_t>(side); }

  static std::string random_id() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
  }

  static std::string cost_of(const PlannedSide& side, bool indexed, std::size_t shards) {
    if (side.access == Access::scan) {
      return fmt::format(
          "every shard reads all of {} and keeps its own rows, so it is read {} times{}", side.name,
          grouped(shards),
          side.form == SourceForm::text ? "; a dump sorted by the key can be read by ranges" : "");
    }
    return indexed ? fmt::format("each shard reads only its range of {}", side.name)
                   : fmt::format(
                         "each shard fetches only its range of {}; no unique index is known to serve that, "
                         "so the server may scan for it",
                         side.name);
  }

  PlannedSide checked(const OpenSide& open, Side side) const {
    const std::string& source = open.options.source;
    const bool inherited = source == "-" || source == "/dev/stdin" || source.starts_with("/dev/fd/") ||
                           source.starts_with("/proc/self/");
    if (open.form != SourceForm::database && (inherited || !open.source->traits().repeatable)) {
      throw on_side(side,
                    Error(fmt::format("{}: every shard reads the side, and a pipe can be read only once",
                                      open.source->traits().name),
                          "save it with `rowdiff dump`, and give the dump"));
    }
    if (open.form == SourceForm::database) {
      check_can_travel(source, side);
    }
    return planned_side(open);
  }

  void check_can_travel(const std::string& source, Side side) const {
    if (const std::vector<std::string> secrets = secrets_beside_password(source); !secrets.empty()) {
      throw on_side(
          side, Error(fmt::format("the setting {} may hold a secret, which a plan must not", secrets.front()),
                      "put it in a DSN or a service file on every machine"));
    }
    const db::Address address = db::parse_address(source, std::nullopt);
    const std::vector<std::string> files = database_files(source);
    if (!files.empty() && std::filesystem::path(files.front()).is_relative() &&
        std::filesystem::is_regular_file(files.front())) {
      throw on_side(side,
                    Error(fmt::format("{}: a shard would look for the file in its own folder", address.name),
                          "write its absolute path"));
    }
    if (!address.secrets.empty()) {
      observer_.notice(fmt::format(
          "side {0}: the plan leaves out the password; give it to each shard in ROWDIFF_PASSWORD_{0}",
          "AB"[index_of(side)]));
    }
  }

  // Leaves the plan by hash unless a side can be read by ranges, and those come out even.
  void try_ranges(std::array<OpenSide, 2>& sides, const Pairing& pairing) {
    std::array surveys{SideSurvey(sides[0], pairing, Side::a, resources_.stop),
                       SideSurvey(sides[1], pairing, Side::b, resources_.stop)};
    if (std::ranges::count(surveys, Access::scan, &SideSurvey::access) == 2) {
      return;
    }
    const Splitter splitter(sample(surveys), pairing);
    // One side's lack of literals, or of order in a later column, need not cost the other its ranges.
    for (const std::vector<std::size_t>& served : {std::vector<std::size_t>{0, 1}, {0}, {1}}) {
      const auto depth = [&](const Boundary& boundary) {
        return std::min(surveys.at(served.front()).depth_for(boundary),
                        surveys.at(served.back()).depth_for(boundary));
      };
      const bool able = std::ranges::none_of(
          served, [&](std::size_t side) { return surveys.at(side).access() == Access::scan; });
      if (std::optional<Splitter::Split> split = able ? splitter.split(plan_.shards, depth) : std::nullopt) {
        plan_.boundaries = std::move(split->boundaries);
        largest_ = split->largest;
        for (const std::size_t side : served) {
          plan_.sides.at(side).access = surveys.at(side).access();
          indexed_.at(side) = surveys.at(side).indexed();
        }
        return;
      }
    }
  }

  std::vector<SampledKey> sample(std::array<SideSurvey, 2>& surveys) const {
    std::array<std::vector<SampledKey>, 2> keys;
    const LinkedStop stop(resources_.stop);
    Resources resources = resources_;
    resources.stop = stop.source().get_token();
    run_parallel(2, stop.source(), [&](unsigned side) {
      try {
        keys.at(side) = surveys.at(side).sample(plan_.shards, resources, observer_);
      } catch (const Error& error) {
        throw on_side(static_cast<Side>(side), error);
      }
    });
    std::ranges::move(keys[1], std::back_inserter(keys[0]));
    return std::move(keys[0]);
  }

  const Options& options_;
  const Resources& resources_;
  Observer& observer_;
  Plan plan_;
  double largest_ = 1;
  std::array<bool, 2> indexed_{};
};

}  // namespace

void make_plan(const Options& options, const std::string& path, Observer& observer,
               const std::stop_token& stop) {
  check_not_input(options, path);
  in_time(options.resources, stop, [&](const Resources& resources) {
    const auto file = open_named_output(path, resources.temp_dir);
    Planner planner(options, resources, observer);
    file->write(plan_text(planner.plan()));
    for (const std::string& line : planner.costs()) {
      observer.notice(line);
    }
    throw_if_cancelled(resources.stop);
    file->commit();
  });
}

}  // namespace rowdiff::shard
