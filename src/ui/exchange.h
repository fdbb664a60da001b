#pragma once

#include <map>
#include <memory>
#include <string>

#include "base/file.h"

// What the page asks and what it gets, apart from HTTP.
namespace rowdiff::ui {

using Parameters = std::map<std::string, std::string>;

struct Call {
  std::string method;
  std::string path;  // after the token
  Parameters parameters;
  std::string body;
};

struct Reply {
  int status = 200;
  std::string type = "application/json";
  std::string body;
  std::shared_ptr<File> download;  // in place of the body
};

}  // namespace rowdiff::ui
