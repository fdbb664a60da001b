#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/input.h"
#include "report/columns.h"
#include "report/html/html.h"
#include "rowdiff/summary.h"
#include "text/dialect.h"

// Any stretch of a comparison's differences, read back from its CSV output.
namespace rowdiff::ui {

struct PageFilter {
  std::string kind;                   // empty for all
  std::optional<std::size_t> column;  // that changed; a place in `Summary::columns`
  std::string search;

  bool operator==(const PageFilter&) const = default;
};

struct PageRequest {
  PageFilter filter;
  std::uint64_t first = 0;  // among those that match
  std::uint64_t size = 0;
  bool count = false;  // read on to the end, to count all that match
};

struct DifferencePage {
  Html rows;                  // as a report lists them
  std::uint64_t matches = 0;  // up to the end of the page, unless they were to be counted
};

// It remembers where the matches of the latest filter lie, so that a page is read from near its start. Safe
// from several threads.
class DifferencePages {
 public:
  DifferencePages(const std::string& csv, const Summary& summary);

  DifferencePage read(const PageRequest& request, const std::stop_token& stop);

 private:
  // The start of a line, and what comes before it.
  struct Bookmark {
    std::uint64_t offset = 0;
    std::uint64_t lines = 0;  // with the header
    std::uint64_t matches = 0;
  };

  Bookmark last_before(const PageRequest& request);
  void remember(const PageFilter& filter, const Bookmark& bookmark);

  Input csv_;
  Columns columns_;
  TextDialect dialect_;
  std::mutex mutex_;
  PageFilter filter_;
  std::vector<Bookmark> bookmarks_{1};
};

}  // namespace rowdiff::ui
