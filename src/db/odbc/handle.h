#pragma once

#include <sql.h>
#include <sqlext.h>

#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

namespace rowdiff::db {

// An ODBC environment, connection or statement.
class Handle {
 public:
  // An environment has no parent. SQLCancel frees a statement's diagnostics, so they are read under
  // `cancelling`, which a thread holds while it calls that.
  Handle(SQLSMALLINT type, const Handle* parent, std::mutex* cancelling = nullptr);
  Handle(const Handle&) = delete;
  Handle& operator=(const Handle&) = delete;
  ~Handle() { SQLFreeHandle(type_, handle_); }

  SQLHANDLE get() const { return handle_; }

  // Throws Error with the diagnostics of a call that failed.
  void check(SQLRETURN result, std::string_view column = {}) const {
    if (!SQL_SUCCEEDED(result)) [[unlikely]] {
      fail(column);
    }
  }
  [[noreturn]] void fail(std::string_view column = {}) const;
  // Of the last call's first diagnostic.
  std::string sqlstate() const;

 private:
  struct Diagnostic {
    std::string sqlstate;
    std::string message;
  };

  std::vector<Diagnostic> diagnostics() const;

  SQLSMALLINT type_;
  std::mutex* cancelling_;
  SQLHANDLE handle_ = SQL_NULL_HANDLE;
};

// ODBC passes integers as pointers, and text without const.
inline SQLPOINTER as_attribute(std::uintptr_t value) {
  return reinterpret_cast<SQLPOINTER>(value);  // NOLINT(performance-no-int-to-ptr)
}

// Null for the empty string, which to a catalog function means "any".
inline SQLCHAR* as_argument(const std::string& text) {
  return text.empty() ? nullptr : reinterpret_cast<SQLCHAR*>(const_cast<char*>(text.c_str()));
}

}  // namespace rowdiff::db
