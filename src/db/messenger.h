#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.h"
#include "db/sql_text.h"
#include "rowdiff/error.h"
#include "rowdiff/observer.h"

namespace rowdiff::db {

// All that is said about one database passes through here, and loses its secrets. Safe from several threads.
class Messenger {
 public:
  Messenger(Observer& observer, std::vector<std::string> secrets)
      : observer_(observer), secrets_(std::move(secrets)) {
    std::ranges::sort(secrets_, std::greater(), &std::string::size);  // one may hold another
  }

  void notice(std::string_view text) const { observer_.notice(scrubbed(text)); }
  void detail(std::string_view text) const { observer_.detail(scrubbed(text)); }

  // Runs `work`, and puts `place` before the message of its Error.
  template <class Work>
  auto at(const std::string& place, Work work) const {
    try {
      return work();
    } catch (const Error& error) {
      throw Error(place + ": " + scrubbed(error.what()), scrubbed(error.hint()));
    }
  }

 private:
  std::string scrubbed(std::string_view text) const {
    std::string result(text);
    for (const std::string& secret : secrets_) {
      result = replaced(result, secret, "***");
    }
    return result;
  }

  Observer& observer_;
  std::vector<std::string> secrets_;
};

}  // namespace rowdiff::db
