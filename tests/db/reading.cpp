#include "db/reading.h"

#include "base/strings.h"

namespace rowdiff::test {

Rows drain(const Source& source, RowStream& stream) {
  Rows rows;
  std::vector<Cell> cells(source.schema().columns.size());
  Batch batch;
  Buffer scratch;
  std::optional<std::uint64_t> last;
  while (stream.read(batch, {})) {
    REQUIRE(batch.sequence == (last ? *last + 1 : batch.sequence));
    last = batch.sequence;
    for (const Row& row : batch.rows) {
      source.layout().split({&row, 1}, cells.size(), cells.data(), scratch);
      if (cells.back().text().end() != row.payload().end()) {
        FAIL("a row holds more than its cells");
      }
      std::vector<OwnedCell>& owned = rows.emplace_back();
      for (const Cell& cell : cells) {
        owned.push_back({.bytes = std::string(cell.text()), .tag = cell.tag});
      }
    }
  }
  return rows;
}

Rows read_rows(Source& source, const ReadRequest& request) { return drain(source, *source.read(request)); }

std::string shown(const Rows& rows) {
  constexpr std::array kPrefixes{"", "~", "", "i:", "r:", "b:"};
  std::string text;
  for (const std::vector<OwnedCell>& row : rows) {
    text += &row == rows.data() ? "" : "\n";
    for (const OwnedCell& cell : row) {
      text.append(&cell == row.data() ? "" : "|")
          .append(kPrefixes.at(static_cast<std::size_t>(cell.tag)))
          .append(cell.bytes);
    }
  }
  return text;
}

std::string kinds(const Source& source) {
  std::vector<std::string> names;
  for (const Column& column : source.schema().columns) {
    names.push_back(std::string(name_of(column.kind)) +
                    (column.width == 0 ? "" : fmt::format("({})", column.width)));
  }
  return joined(names, " ");
}

std::string key_of(const Source& source) {
  std::vector<std::string> names;
  for (const std::size_t column : source.schema().key) {
    names.push_back(source.schema().columns[column].name);
  }
  return joined(names, " ");
}

void both_ways(const std::string& source, const std::function<void(Client&)>& test) {
  for (const bool odbc : {false, true}) {
    INFO(source, std::string(odbc ? " through ODBC" : " through its lane"));
    Client client({.source = source, .odbc_only = odbc});
    client.odbc = occurrences(client.heard.details(), "through ODBC") != 0;  // a build may lack the lane
    REQUIRE((client.odbc || !odbc));
    test(client);
  }
}

std::string failure_of(const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    return fmt::format("{}\n{}", error.what(), error.hint());
  }
  FAIL_CHECK("no Error was thrown");
  return "";
}

std::string with_user(const std::string& url, const std::string& user) {
  return url.substr(0, url.find("//") + 2) + user + url.substr(url.find('@'));
}

std::string port_of(const std::string& url) {
  return url.substr(url.rfind(':') + 1, url.rfind('/') - url.rfind(':') - 1);
}

std::string database_of(const std::string& url) { return url.substr(url.rfind('/') + 1); }

std::size_t occurrences(std::string_view text, std::string_view part) {
  return (text.size() - replaced(text, part, "").size()) / part.size();
}

}  // namespace rowdiff::test
