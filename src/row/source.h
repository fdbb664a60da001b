#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "row/batch.h"
#include "row/layout.h"
#include "row/schema.h"

namespace rowdiff {

// One pass over some rows. Several threads read it at once, and each does the work for its own batch.
class RowStream {
 public:
  virtual ~RowStream() = default;

  // Refills `batch`, or returns false at the end, which is reported only when every row has been handed out
  // whole. Throws Error for bad input and Cancelled once `stop` is requested.
  virtual bool read(Batch& batch, const std::stop_token& stop) = 0;

  // How much has been handed out, from 0 to 1, where that can be told. Safe at any time.
  virtual std::optional<double> fraction_read() const = 0;
};

struct ReadRequest {
  // Per column, whether it is compared. A source may send NULL for the others.
  std::vector<bool> wanted;
  std::vector<std::size_t> key;
  bool whole_row_key = false;  // there is no key, so `key` lists every compared column
  // The reader hopes for rows in the order of `key`, and verifies it.
  bool in_key_order = false;
  // A batch should be about this large. A stream holds a few of them, plus a few times its largest row.
  std::size_t batch_bytes = std::size_t{1} << 18;
  unsigned threads = 1;
};

// What it takes for a source to send its rows in key order.
enum class Ordering : std::uint8_t {
  as_stored,  // it has one order, which may or may not be the key's
  indexed,    // a database that has an index in our order
  by_sorting  // a database that would have to sort
};

struct SourceTraits {
  std::string name;         // for people, without secrets: "orders.csv", "postgresql://me@db/shop orders"
  bool repeatable = false;  // `read` may be called again, and gives the same rows; never a pipe or a query
  bool serial = true;       // its bytes come one after another: a pipe, compressed data, a database
  bool database = false;    // a transaction stays open until its rows have been read
  bool quotes_everything = false;  // its cells may be tagged `quoted_blank`
  bool empty_is_null = false;      // the engine stores the empty string as NULL
  bool header_looks_like_data = false;
};

// One side of a comparison. A source belongs to one thread at a time and outlives its streams.
class Source {
 public:
  virtual ~Source() = default;

  virtual const SourceTraits& traits() const = 0;
  virtual const Schema& schema() const = 0;
  virtual const Layout& layout() const = 0;
  virtual Ordering ordering(const std::vector<std::size_t>& /*key*/) const { return Ordering::as_stored; }

  // Starts a pass, without waiting for its first row. The rows have no keys yet. Destroy one stream before
  // asking for the next; that stops its work, also on a server.
  virtual std::unique_ptr<RowStream> read(const ReadRequest& request) = 0;

  // Asks a file to lay itself out in memory, at most `bytes` of it, and returns that memory or nothing.
  // Most rows of later passes then point there and stay valid as long as the source, so need no copying.
  virtual std::string_view hold_in_memory(std::size_t /*bytes*/) { return {}; }

  // Throws Error if what was read may not be what the source held. Asked before any result is published.
  virtual void verify_unchanged() const {}
};

}  // namespace rowdiff
