#include <doctest/doctest.h>
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <filesystem>
#include <set>

#include "base/buffer.h"
#include "report/compressor.h"
#include "report/feed.h"
#include "rowdiff/error.h"
#include "support/process.h"
#include "support/scratch_folder.h"
#include "support/share.h"

namespace rowdiff::test {
namespace {

constexpr std::size_t kMostPageBytes = 5'000'000;

// Of every five keys, one is equal, one only in A, one only in B and two are changed.
Feed mixed(std::size_t keys) {
  return {.names = {"id", "v"}, .keys = keys, .pair_at = [](std::size_t i) {
            const Values row = {std::to_string(i), std::string(i % 23, 'v')};
            const std::array<RowPair, 4> pairs = {
                {{.a = row, .b = row}, {.a = row}, {.b = row}, {.a = row, .b = {row[0], "new"}}}};
            return pairs.at(std::min<std::size_t>(i % 5, 3));
          }};
}

std::size_t occurrences(std::string_view text, std::string_view part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != std::string_view::npos; at += part.size()) {
    ++count;
  }
  return count;
}

// Sends standard output to a file while it lives.
class Redirection {
 public:
  explicit Redirection(const std::string& path) {
    std::fflush(stdout);
    const int file = ::creat(path.c_str(), S_IRUSR | S_IWUSR);
    if (file < 0) {
      throw Error("cannot create " + path);
    }
    ::dup2(file, STDOUT_FILENO);
    ::close(file);
  }
  ~Redirection() {
    ::dup2(saved_, STDOUT_FILENO);
    ::close(saved_);
  }

 private:
  int saved_ = ::dup(STDOUT_FILENO);
};

TEST_CASE("the bytes depend on neither slices, threads nor batches") {
  for (const std::string name : {"x.csv", "x.cells.csv", "x.jsonl", "x.txt"}) {
    for (const std::uint64_t limit : Share(name).of(std::array{0, 1, 777, 2400, 9999})) {
      Feed feed = mixed(3000);
      feed.keys_per_slice = feed.keys;
      feed.settings.output.limit = limit;
      const std::string expected = feed.output(name);
      CHECK(occurrences(expected, "changed") + occurrences(expected, "only_") ==
            std::min<std::size_t>(limit, 2400));
      for (const std::size_t size : {1, 7, 500}) {
        INFO(name, " limit ", limit, " size ", size);
        feed.keys_per_slice = size;
        feed.settings.threads = 4;
        feed.settings.batch_bytes = 2000 / size;
        Summary summary;
        CHECK(feed.output(name, &summary) == expected);
        CHECK(summary.written == std::min<std::uint64_t>(limit, 2400));
        CHECK(summary.cut_by_limit == (limit < 2400));
      }
    }
  }
}

TEST_CASE("text that outgrows memory stays whole and aligned") {
  const std::string text = mixed(100'000).output("x.txt");
  CHECK(text.size() > 3'000'000);
  CHECK(occurrences(text, "\n") == 80'001);
  CHECK(occurrences(text, "\nchanged  ") == 40'000);
  CHECK(text.find("\nchanged  3      v       vvv                     → new\n") != std::string::npos);
}

TEST_CASE("the limit counts only the kinds that are written") {
  Feed feed = mixed(20);
  feed.settings.kinds = {false, true, false};
  feed.settings.output.limit = 2;
  CHECK(feed.output("x.cells.csv") == "diff,id,column,a,b\nonly_b,2,,,\nonly_b,7,,,\n");
}

TEST_CASE("gzip gives the same bytes wherever its compressor lies in memory") {
  struct Text final : ByteSink {
    void write(std::string_view more) override { bytes += more; }
    std::string bytes;
  };
  std::set<std::string> forms;
  std::vector<Buffer> spacers;
  for (std::size_t turns = Share().amount(4000); turns > 0; --turns) {
    spacers.emplace_back().room(70'000);
    Text packed;
    const auto compressor = make_compressor(Compression::gzip, packed, 1);
    compressor->write("diff,diff_columns,id,name_a,name_b\nchanged,name,5,name 5,day 1\nonly_a,,6,name 6,\n");
    compressor->finish();
    forms.insert(packed.bytes);
  }
  CHECK(forms.size() == 1);
}

TEST_CASE("extensions choose the format and compression in any letter case") {
  for (const std::size_t keys : {0, 50'000}) {
    Feed feed = mixed(keys);
    const std::string plain = feed.output("x.jsonl");
    for (const auto& [name, program] : {std::pair{"x.JSONL.Gz", "gzip"}, std::pair{"x.jsonl.zst", "zstd"}}) {
      const std::string packed = feed.output(name);
      const Outcome unpacked = run({.arguments = {program, "-dc"}, .input = packed});
      CHECK(unpacked.status == 0);
      CHECK((unpacked.out == plain));
      feed.settings.threads += 2;
      feed.keys_per_slice += 77;
      CHECK((feed.output(name) == packed));
    }
  }
}

TEST_CASE("bad outputs are refused before any row") {
  const ScratchFolder folder;
  std::filesystem::create_directory(folder.path("folder.csv"));
  const auto refuses = [](const OutputOptions& output, const char* message) {
    CHECK_THROWS_WITH_AS(Report(mixed(0).pairing(), {.output = output}), doctest::Contains(message), Error);
  };
  refuses({.format = "xml"}, "no format \"xml\"");
  refuses({.files = {folder.path("x.xml")}}, "names no format");
  refuses({.files = {folder.path("x.gz")}}, "names no format");
  refuses({.files = {folder.path("x.csv"), folder.path("./x.csv")}}, "two outputs");
  refuses({.files = {folder.path("x.csv")}, .summary = folder.path("x.csv")}, "two outputs");
  refuses({.files = {folder.path("x.csv"), folder.path("missing/x.csv")}}, "cannot write");
  refuses({.files = {folder.path("folder.csv")}}, "Is a directory");
  CHECK(folder.names() == std::vector<std::string>{"folder.csv"});
}

TEST_CASE("nothing appears before the report is finished") {
  const ScratchFolder folder;
  Feed feed = mixed(Share().amount(100'000));
  feed.settings.output = {.format = "csv",
                          .files = {folder.write("old.csv", "kept"), folder.path("new.html")}};
  {
    const Redirection redirection(folder.path("stdout"));
    Report report(feed.pairing(), feed.settings);
    feed.send(report);
  }
  CHECK(folder.names() == std::vector<std::string>{"old.csv", "stdout"});
  CHECK(folder.read("old.csv") == "kept");
  CHECK(folder.read("stdout").empty());
}

TEST_CASE("standard output can be written at once, and it alone is coloured") {
  const ScratchFolder folder;
  Feed feed = Feed::of({"k", "v"}, {{.a = {"1", "cat"}, .b = {"1", "cut"}}});
  feed.settings.output = {.format = "text", .files = {folder.path("x.txt")}, .colour = true};
  feed.settings.at_once = true;
  std::string early;
  {
    const Redirection redirection(folder.path("stdout"));
    Report report(feed.pairing(), feed.settings);
    Summary summary = feed.send(report);
    early = folder.read("stdout");
    report.finish(summary);
  }
  CHECK(early.ends_with("→ \x1b[32mc\x1b[7mu\x1b[27mt\x1b[0m\n"));
  CHECK(folder.read("stdout") == early);
  CHECK(folder.read("x.txt").ends_with("cat  → cut\n"));
}

TEST_CASE("a device is written in place, and its failure is an error") {
  const ScratchFolder folder;
  std::filesystem::create_symlink("/dev/full", folder.path("full.csv.gz"));
  Feed feed = mixed(10);
  feed.settings.output.files = {folder.path("full.csv.gz")};
  Report report(feed.pairing(), feed.settings);
  Summary summary = feed.send(report);
  CHECK_THROWS_WITH_AS(report.finish(summary), doctest::Contains("No space left"), Error);
}

TEST_CASE("the page lists every difference while they are few") {
  Feed feed = mixed(2000);
  feed.settings.threads = 3;
  feed.keys_per_slice = 50;
  const std::string page = feed.output("x.html");
  CHECK(occurrences(page, "<tbody class=") == 1600);
  CHECK(occurrences(page, "All 1,600 differences are listed") == 1);

  feed.settings.output.limit = 3;
  const std::string limited = feed.output("x.html");
  CHECK(occurrences(limited, "<tbody class=") == 3);
  CHECK(occurrences(limited, "Only 3 of the 1,600 differences") == 1);
  CHECK(occurrences(limited, "Changed</b> 800 ") == 1);
}

TEST_CASE("the page's sample holds the rare kind and column, and finds the lost batch") {
  Feed feed{.names = {"id", "common", "rare"}, .keys = 300'000, .pair_at = [](std::size_t i) {
              const Values row = {std::to_string(i), "x", "x"};
              if (i >= 200'000 && i < 209'000) {
                return RowPair{.a = row};
              }
              return RowPair{.a = i == 123'457 ? Values{} : row,
                             .b = {row[0], "y", i == 250'001 ? "odd" : "x"}};
            }};
  feed.settings.threads = 3;
  const std::string page = feed.output("x.html");
  CHECK(page.size() < kMostPageBytes);
  CHECK(occurrences(page, "of 300,000 differences, from every kind, every column") == 1);
  CHECK(occurrences(page, "<small>id</small> 123457<") == 1);
  CHECK(occurrences(page, "<mark>odd</mark>") == 1);
  CHECK(occurrences(page, "<small>id</small> 29") > 3);
  CHECK(occurrences(page, "Only in A</b> 9,000 <small>mostly together, from id 200000<") == 1);
  CHECK(occurrences(page, "mostly together") == 1);
}

std::size_t columns_with_a_listed_change(std::string_view page) {
  constexpr std::string_view kStart = "<tr data-c=\"";
  std::set<std::string_view> columns;
  for (std::size_t at = 0; (at = page.find(kStart, at)) != std::string_view::npos;) {
    at += kStart.size();
    columns.insert(page.substr(at, page.find('"', at) - at));
  }
  return columns.size();
}

TEST_CASE("the page stays small and covers every column of a very wide table") {
  constexpr std::size_t kColumns = 10'000;
  for (const std::size_t changes_per_row : Share().of(std::array{kColumns, std::size_t{40}})) {
    Feed feed{
        .names = {"id"}, .keys = std::max<std::size_t>(kColumns / changes_per_row, 20), .keys_per_slice = 5};
    feed.pair_at = [&](std::size_t i) {
      RowPair pair{.a = Values(kColumns + 1, "x"), .b = pair.a};
      for (std::size_t column = i * changes_per_row; column < (i + 1) * changes_per_row; ++column) {
        pair.b[1 + (column % kColumns)] = std::string(500, 'y');
      }
      return pair;
    };
    for (std::size_t i = 0; i < kColumns; ++i) {
      feed.names.push_back("measurement_" + std::to_string(i));
    }
    feed.settings.threads = 2;
    const std::string page = feed.output("x.html");
    CHECK(page.size() < kMostPageBytes);
    CHECK(columns_with_a_listed_change(page) == kColumns);
  }
}

TEST_CASE("the page stays small when names and values are huge and all need escaping") {
  Feed feed{.keys = 400, .pair_at = [](std::size_t i) {
              RowPair pair{.a = Values(60, std::string(400, '\n')), .b = Values(60, std::string(400, '"'))};
              pair.a[0] = pair.b[0] = std::to_string(i) + std::string(20'000, '\t');
              return pair;
            }};
  for (int i = 0; i < 60; ++i) {
    feed.names.push_back(std::to_string(i) + std::string(100'000, '&'));
  }
  const std::string page = feed.output("x.html");
  CHECK(page.size() < kMostPageBytes);
  CHECK(columns_with_a_listed_change(page) == 59);
}

}  // namespace
}  // namespace rowdiff::test
