#include "db/odbc/handle.h"

#include <algorithm>
#include <array>

#include "base/strings.h"
#include "db/connection.h"

namespace rowdiff::db {

std::vector<Handle::Diagnostic> Handle::diagnostics() const {
  constexpr SQLSMALLINT kMostRecords = 16;
  const auto lock = cancelling_ == nullptr ? std::unique_lock<std::mutex>() : std::unique_lock(*cancelling_);
  std::vector<Diagnostic> found;
  for (SQLSMALLINT record = 1; record <= kMostRecords; ++record) {
    std::array<SQLCHAR, SQL_SQLSTATE_SIZE + 1> state{};
    std::array<SQLCHAR, 4096> message{};
    SQLINTEGER native = 0;
    SQLSMALLINT size = 0;
    if (!SQL_SUCCEEDED(SQLGetDiagRec(type_, handle_, record, state.data(), &native, message.data(),
                                     message.size() - 1, &size))) {
      break;
    }
    std::string_view text = reinterpret_cast<const char*>(message.data());
    // Each layer puts its name in brackets before the message.
    while (text.starts_with('[') && text.find(']') < text.size() - 1) {
      text.remove_prefix(text.find(']') + 1);
    }
    found.push_back({.sqlstate = reinterpret_cast<const char*>(state.data()), .message = std::string(text)});
  }
  return found;
}

Handle::Handle(SQLSMALLINT type, const Handle* parent, std::mutex* cancelling)
    : type_(type), cancelling_(cancelling) {
  if (!SQL_SUCCEEDED(SQLAllocHandle(type, parent == nullptr ? SQL_NULL_HANDLE : parent->get(), &handle_))) {
    if (parent != nullptr) {
      parent->fail();
    }
    throw Error("the ODBC driver manager does not start");
  }
  if (type == SQL_HANDLE_ENV) {
    SQLSetEnvAttr(handle_, SQL_ATTR_ODBC_VERSION, as_attribute(SQL_OV_ODBC3), 0);
  }
}

void Handle::fail(std::string_view column) const {
  std::vector<Diagnostic> found = diagnostics();
  if (found.empty()) {
    throw_sql_error("HY000", "the driver failed without saying why", column);
  }
  // Class 01 is a warning.
  const auto error =
      std::ranges::find_if(found, [](const Diagnostic& one) { return !one.sqlstate.starts_with("01"); });
  std::ranges::rotate(found, error);
  std::vector<std::string> messages;
  for (const Diagnostic& one : found) {
    if (std::ranges::count(messages, one.message) == 0) {
      messages.push_back(one.message);
    }
  }
  throw_sql_error(found.front().sqlstate, joined(messages, "; "), column);
}

std::string Handle::sqlstate() const {
  const std::vector<Diagnostic> found = diagnostics();
  return found.empty() ? "" : found.front().sqlstate;
}

}  // namespace rowdiff::db
