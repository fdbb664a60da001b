#pragma once

#include <optional>
#include <string>
#include <vector>

// What the scripted ODBC driver is to answer, and what it was asked. It stands in for drivers whose servers
// the tests do not have, and does what their manuals say.
namespace rowdiff::test {

struct ScriptedColumn {
  std::string name;
  int odbc_type = 0;
  std::string type_name;
  std::size_t size = 0;
  bool nullable = true;
};

// A value is its text; in a binary column each character is a byte.
using ScriptedRow = std::vector<std::optional<std::u16string>>;

struct Answer {
  std::string start;  // of the statements that it answers; "SQLTables" and "SQLPrimaryKeys" for those calls
  std::vector<ScriptedColumn> columns;
  std::vector<ScriptedRow> rows;
};

struct Script {
  std::string engine;
  std::vector<Answer> answers;  // the first that fits counts; any other statement succeeds without a result
  bool tells_total = true;      // of a value that does not fit; otherwise SQL_NO_TOTAL
  bool gives_rest = true;       // of such a value
  bool fails_last_row = false;
  bool refuses_login = false;  // with a message that repeats the connection string

  std::string log;  // a line per connection string, statement, block cursor and end of a transaction
};

// The driver exports this as `use_script`.
using UseScript = void(Script*);

}  // namespace rowdiff::test
