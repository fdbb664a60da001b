#pragma once

#include <optional>
#include <stop_token>
#include <string>

#include "report/html/html.h"
#include "rowdiff/summary.h"

// Any stretch of a comparison's differences, read back from its CSV output in fixed memory.
namespace rowdiff::ui {

struct PageRequest {
  std::string kind;                   // empty for all
  std::optional<std::size_t> column;  // that changed; a place in `Summary::columns`
  std::string search;
  std::uint64_t first = 0;  // among those that match
  std::uint64_t size = 0;
  bool count = false;  // read on to the end, to count all that match
};

struct DifferencePage {
  Html rows;                  // as a report lists them
  std::uint64_t matches = 0;  // up to the end of the page, unless they were to be counted
};

DifferencePage read_page(const std::string& csv, const Summary& summary, const PageRequest& request,
                         const std::stop_token& stop);

}  // namespace rowdiff::ui
