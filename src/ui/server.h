#pragma once

#include <functional>
#include <stop_token>
#include <string>

#include "ui/exchange.h"

namespace rowdiff::ui {

// Serves HTTP on a free loopback port until `stop` is requested. `listening` gets the page's address, which
// holds a new random token. `answer` runs on several threads, and only for requests that bear the token, name
// this server as their host, come from no other origin and are small.
void serve(const std::function<Reply(const Call&)>& answer,
           const std::function<void(const std::string&)>& listening, const std::stop_token& stop);

}  // namespace rowdiff::ui
