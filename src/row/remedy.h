#pragma once

#include <string>
#include <vector>

#include "row/terms.h"

namespace rowdiff {

// Options that would make two cells equal.
struct Remedy {
  enum class Option : std::uint8_t {
    none,
    decimal_comma,
    date_format,
    time_zone,
    encoding,
    tolerance,
    percent_tolerance,
    time_tolerance,
  };

  Leniency leniency;  // added to what is in force
  Option option = Option::none;
  std::optional<Side> side;  // of an option that has sides; both if empty
  std::string value;         // as it is typed

  bool operator==(const Remedy&) const = default;

  bool is_tolerance() const { return option >= Option::tolerance; }
  // Each option with its value, quoted for a shell.
  std::vector<std::string> options(std::string_view column) const;
};

// `terms` with the leniency added.
Terms with(Terms terms, const Leniency& leniency);

// Appends those of `options` that `all` lacks, each after a space.
void add_options(std::string& all, const std::vector<std::string>& options);

}  // namespace rowdiff
