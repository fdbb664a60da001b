#include "compare/pair_columns.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/words.h"
#include "row/miscoding.h"
#include "row/name_index.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

std::vector<bool> taken_by(const Partners& partners, std::size_t size) {
  std::vector<bool> taken(size);
  for (const auto& partner : partners) {
    if (partner) {
      taken[*partner] = true;
    }
  }
  return taken;
}

void pair_by(std::string (*form)(std::string_view), std::span<const std::string> a,
             std::span<const std::string> b, Partners& partners) {
  const std::vector<bool> taken = taken_by(partners, b.size());
  std::unordered_map<std::string, std::array<std::vector<std::size_t>, 2>> candidates;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (!partners[i]) {
      candidates[form(a[i])][0].push_back(i);
    }
  }
  for (std::size_t i = 0; i < b.size(); ++i) {
    if (!taken[i]) {
      candidates[form(b[i])][1].push_back(i);
    }
  }
  for (const auto& [name, sides] : candidates) {
    if (sides[0].size() == 1 && sides[1].size() == 1) {
      partners[sides[0].front()] = sides[1].front();
    }
  }
}

// One side's columns and what the options say of each.
struct Choice {
  Choice(const Schema& schema, const ColumnOptions& options)
      : names(schema.names()),
        index(names),
        ignored(names.size()),
        chosen(names.size(), options.columns.empty()) {
    for (const std::string& pattern : options.ignore) {
      mark(pattern, ignored);
    }
  }

  bool mark(std::string_view pattern, std::vector<bool>& marks) const {
    const std::vector<std::size_t> found = index.find(pattern);
    for (const std::size_t i : found) {
      marks[i] = true;
    }
    return !found.empty();
  }

  bool wanted(std::size_t i) const { return chosen[i] && !ignored[i]; }

  std::vector<std::string> names;
  NameIndex index;
  std::vector<bool> ignored;
  std::vector<bool> chosen;
};

class ColumnPairer {
 public:
  ColumnPairer(const Schema& a, const Schema& b, const ColumnOptions& options)
      : schema_a_(a),
        schema_b_(b),
        options_(options),
        a_(a, options),
        b_(b, options),
        partners_(a.columns.size()) {}

  ColumnPlan plan(bool exact_names_only) {
    apply_map();
    if (options_.by_position) {
      pair_by_position();
    } else {
      pair_names(a_.names, b_.names, exact_names_only, partners_);
    }
    partners_of_b_.resize(b_.names.size());
    for (std::size_t a = 0; a < partners_.size(); ++a) {
      if (const auto b = partners_[a]) {
        partners_of_b_[*b] = a;
      }
    }
    choose();
    return assemble(options_.key.empty() ? own_key() : named_key());
  }

 private:
  void apply_map() {
    std::vector<bool> taken(b_.names.size());
    for (const std::string& entry : options_.map) {
      const std::size_t equals = entry.find('=');
      if (equals == std::string::npos) {
        throw Error(fmt::format("--map: \"{}\" is not a pair of names", entry), "write NAME_IN_A=NAME_IN_B");
      }
      const std::size_t a = only_match(a_, entry.substr(0, equals), "--map (side A)");
      const std::size_t b = only_match(b_, entry.substr(equals + 1), "--map (side B)");
      if (partners_[a] || taken[b]) {
        throw Error(fmt::format("--map: \"{}\" names a column that is already paired", entry));
      }
      partners_[a] = b;
      taken[b] = true;
    }
  }

  static std::size_t only_match(const Choice& side, std::string_view name, std::string_view option) {
    const std::vector<std::size_t> found = side.index.find(without_outer_spaces(name));
    if (found.size() != 1) {
      throw_unknown_column(option, name, side.names);
    }
    return found.front();
  }

  // Where one side has more columns, those that are ignored do not count.
  void pair_by_position() {
    const bool skip_ignored = a_.names.size() != b_.names.size();
    const std::vector<bool> taken = taken_by(partners_, b_.names.size());
    std::size_t b = 0;
    for (std::size_t a = 0; a < partners_.size(); ++a) {
      while (b < taken.size() && (taken[b] || (skip_ignored && b_.ignored[b]))) {
        ++b;
      }
      if (b < taken.size() && !partners_[a] && !(skip_ignored && a_.ignored[a])) {
        partners_[a] = b++;
      }
    }
  }

  // What is said of a column under either of its names holds for both.
  void choose() {
    for (const std::string& pattern : options_.columns) {
      const bool in_a = a_.mark(pattern, a_.chosen);
      if (!b_.mark(pattern, b_.chosen) && !in_a) {
        throw_unknown_column("--columns", pattern, a_.names);
      }
    }
    for (std::size_t a = 0; a < partners_.size(); ++a) {
      if (const auto b = partners_[a]) {
        // A name that both sides have, for columns that are not paired with each other, means A's.
        const bool ignored = a_.ignored[a] || (b_.ignored[*b] && !a_.index.has_exactly(b_.names[*b]));
        a_.ignored[a] = b_.ignored[*b] = ignored;
        a_.chosen[a] = b_.chosen[*b] = a_.chosen[a] || b_.chosen[*b];
      }
    }
  }

  // Keys are places in A, and may name one twice.
  std::vector<std::size_t> named_key() const {
    std::vector<std::size_t> key;
    const auto add = [&](std::optional<std::size_t> a, const std::string& name, char side,
                         const Choice& other) {
      if (!a || !partners_[*a]) {
        throw Error(fmt::format("--key: column \"{}\" is only in {}", name, side),
                    hint_or(fmt::format(
                        "the other side has {}; pair it with --map, or find that side's header with --skip",
                        listed(other.names))));
      }
      key.push_back(*a);
    };
    for (const std::string& pattern : options_.key) {
      const std::vector<std::size_t> in_a = a_.index.find(pattern);
      const std::vector<std::size_t> in_b = in_a.empty() ? b_.index.find(pattern) : in_a;
      if (in_b.empty()) {
        throw_unknown_column("--key", pattern, a_.names);
      }
      for (const std::size_t i : in_b) {
        in_a.empty() ? add(partners_of_b_[i], b_.names[i], 'B', a_) : add(i, a_.names[i], 'A', b_);
      }
    }
    return key;
  }

  // A's key or else B's, if all of it can be compared.
  std::vector<std::size_t> own_key() const {
    const auto usable = [&](std::size_t a) { return a < partners_.size() && partners_[a] && !a_.ignored[a]; };
    std::vector<std::size_t> key = schema_a_.key;
    if (key.empty() || !std::ranges::all_of(key, usable)) {
      key.clear();
      for (const std::size_t b : schema_b_.key) {
        key.push_back(partners_of_b_[b].value_or(partners_.size()));
      }
    }
    return std::ranges::all_of(key, usable) ? key : std::vector<std::size_t>();
  }

  ColumnPlan assemble(const std::vector<std::size_t>& key) const {
    ColumnPlan plan;
    std::array<std::vector<bool>, 2> compared{std::vector<bool>(a_.names.size()),
                                              std::vector<bool>(b_.names.size())};
    const auto add = [&](std::size_t a) {
      const std::size_t b = *partners_[a];
      if (!compared[0][a]) {
        plan.pairing.columns.push_back(
            {.a = schema_a_.columns[a], .b = schema_b_.columns[b], .index_a = a, .index_b = b});
        compared[0][a] = compared[1][b] = true;
      }
    };
    std::ranges::for_each(key, add);
    plan.pairing.key_size = plan.pairing.columns.size();
    bool any_wanted = false;
    for (std::size_t a = 0; a < partners_.size(); ++a) {
      if (partners_[a] && a_.wanted(a)) {
        add(a);
        any_wanted = true;
      }
    }
    if (key.empty()) {
      plan.pairing.whole_row_key = true;
      plan.pairing.key_size = plan.pairing.columns.size();
    }
    for (std::size_t side = 0; side < 2; ++side) {
      const Choice& choice = side == 0 ? a_ : b_;
      for (std::size_t i = 0; i < choice.names.size(); ++i) {
        if (!compared[side][i]) {
          (choice.wanted(i) ? plan.unpaired : plan.ignored)[side].push_back(choice.names[i]);
        }
      }
    }
    const bool any_unpaired = !plan.unpaired[0].empty() || !plan.unpaired[1].empty();
    if (plan.pairing.columns.empty() || (!any_wanted && !any_unpaired)) {
      throw_nothing_to_compare();
    }
    return plan;
  }

  // For names that did not pair. Their encoding is then the likelier cause.
  std::string hint_or(const std::string& usual) const {
    const std::string hint = encoding_hint(a_.names, b_.names);
    return hint.empty() ? usual : hint;
  }

  [[noreturn]] void throw_nothing_to_compare() const {
    if (std::ranges::any_of(partners_, [](const auto& partner) { return partner.has_value(); })) {
      throw Error("--columns and --ignore leave no column that both sides have");
    }
    throw Error(
        fmt::format("the sides have no column name in common: A has {}; B has {}", listed(a_.names),
                    listed(b_.names)),
        hint_or("pair them with --map or --by-position; use --no-header if the first lines are data, or "
                "--skip if they are titles"));
  }

  const Schema& schema_a_;
  const Schema& schema_b_;
  const ColumnOptions& options_;
  Choice a_;
  Choice b_;
  Partners partners_;
  Partners partners_of_b_;  // the same pairs, from B to A
};

}  // namespace

void pair_names(std::span<const std::string> a, std::span<const std::string> b, bool exact_only,
                Partners& partners) {
  partners.resize(a.size());
  pair_by([](std::string_view name) { return std::string(name); }, a, b, partners);
  if (!exact_only) {
    pair_by(loose_name, a, b, partners);
  }
}

ColumnPlan pair_columns(const Schema& a, const Schema& b, const ColumnOptions& options,
                        bool exact_names_only) {
  return ColumnPairer(a, b, options).plan(exact_names_only);
}

}  // namespace rowdiff
