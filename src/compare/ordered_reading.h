#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "compare/pass_role.h"
#include "compare/resources.h"
#include "row/side_rows.h"
#include "rowdiff/error.h"
#include "rowdiff/observer.h"
#include "sort/sorted_rows.h"

namespace rowdiff {

// Asks for the compared columns, in any order of rows.
ReadRequest read_request(const Source& source, const SideRows& rows, const Resources& resources);

// Gets one or two sources in key order, by the cheapest way that holds up.
//
// A source that can be read twice and may well be in order is taken as it comes. If its order turns out to
// be wrong, it is sorted here and the consumer starts again.
class OrderedReading {
 public:
  struct Settings {
    SortMode sort = SortMode::automatic;
    bool sorted = false;          // the user vouches for the order, so a fault in it is final
    bool can_start_again = true;  // false where the consumer's output cannot be taken back
    RowSelection select;          // may be empty
  };

  // Verifies the order and throws OutOfOrder. A failure of its own has to request the stop.
  using Consumer = std::function<void(std::span<RowStream* const> streams, const std::stop_source& stop)>;

  // The sources are side A and, if there are two, side B.
  OrderedReading(std::span<Source* const> sources, const Pairing& pairing, Settings settings,
                 const Resources& resources, Observer& observer);

  void run(const Consumer& consume);

  SideRows rows_of(Side side) const { return feeds_[static_cast<std::size_t>(side)].rows; }
  // Whether no consumer will be asked to start again.
  bool order_is_proven() const;
  Workspace& workspace() { return workspace_; }

 private:
  struct Feed {
    Source& source;
    SideRows rows;
    bool needs_sorting = false;
    std::optional<MemoryBudget::Share> held;
    std::optional<SortedRows> sorted;
  };

  ReadRequest request_for(const Feed& feed, bool in_key_order) const;
  std::unique_ptr<RowStream> keyed_rows(Feed& feed, bool in_key_order) const;
  bool can_skip_sorting(Feed& feed) const;
  bool starts_in_order(Feed& feed) const;
  void sort_what_needs_it();
  void consume_once(const Consumer& consume);
  Error naming_side(Side side, const Error& error) const;

  Settings settings_;
  const Resources& resources_;
  Observer& observer_;
  Workspace workspace_;
  std::vector<Feed> feeds_;
};

}  // namespace rowdiff
