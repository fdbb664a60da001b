#include "report/sql/doubts.h"

#include <fmt/core.h>

#include <vector>

#include "base/bytes.h"
#include "db/sql_text.h"
#include "report/sql/repair_plan.h"

namespace rowdiff {
namespace {

constexpr std::size_t kMostConditions = 200;  // in one query
constexpr std::size_t kMostQueryBytes = std::size_t{1} << 19;

struct Sizes {
  std::size_t condition = 0;
  std::size_t reason = 0;
};

class Questioner final : public ByteSink {
 public:
  explicit Questioner(db::Session& session) : session_(session) {}

  void write(std::string_view bytes) override {
    pending_.append(bytes);
    std::string_view rest = pending_;
    while (rest.size() >= sizeof(Sizes)) {
      const auto sizes = load<Sizes>(&rest.front());
      if (rest.size() < sizeof(Sizes) + sizes.condition + sizes.reason) {
        break;
      }
      rest.remove_prefix(sizeof(Sizes));
      batch_.push_back({.condition = std::string(rest.substr(0, sizes.condition)),
                        .reason = std::string(rest.substr(sizes.condition, sizes.reason))});
      rest.remove_prefix(sizes.condition + sizes.reason);
      batch_bytes_ += sizes.condition;
      if (batch_.size() == kMostConditions || batch_bytes_ >= kMostQueryBytes) {
        flush();
      }
    }
    pending_.erase(0, pending_.size() - rest.size());
  }

  void flush() {
    if (!batch_.empty()) {
      settle(batch_);
    }
    batch_.clear();
    batch_bytes_ = 0;
  }

 private:
  struct Doubt {
    std::string condition;
    std::string reason;
  };

  void settle(std::span<const Doubt> doubts) const {
    std::string query = "SELECT CASE";
    for (std::size_t i = 0; i < doubts.size(); ++i) {
      query += fmt::format(" WHEN ({}) IS NOT TRUE THEN {}", doubts[i].condition, i);
    }
    std::optional<std::uint64_t> failed;
    std::string complaint;
    session_.dialect->start_pass();
    try {
      failed = session_.connection->messenger().at("the server says", [&] {
        return db::count_in(session_.connection->execute(query + " END").at(0).at(0));
      });
    } catch (const Error& error) {
      complaint = error.what();
    }
    session_.dialect->end_pass();
    if (failed) {
      throw refusal(doubts[*failed].reason);
    }
    if (!complaint.empty() && doubts.size() == 1) {
      throw refusal(fmt::format("{}; {}", doubts[0].reason, complaint));
    }
    if (!complaint.empty()) {
      // An error does not say which condition raised it.
      settle(doubts.first(doubts.size() / 2));
      settle(doubts.subspan(doubts.size() / 2));
    }
  }

  db::Session& session_;
  std::string pending_;
  std::vector<Doubt> batch_;
  std::size_t batch_bytes_ = 0;
};

}  // namespace

void Doubts::note(std::string_view condition, std::string_view reason, Buffer& notes) {
  notes.set_end(
      store(notes.room(sizeof(Sizes)), Sizes{.condition = condition.size(), .reason = reason.size()}));
  notes.append(condition);
  notes.append(reason);
}

void Doubts::settle(db::Session& session) const {
  Questioner questioner(session);
  spool_.copy_to(questioner);
  questioner.flush();
}

}  // namespace rowdiff
