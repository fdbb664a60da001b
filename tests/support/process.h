#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace rowdiff::test {

struct Command {
  std::vector<std::string> arguments;              // the first is the program, a path or a name on PATH
  std::string input;                               // arrives through a pipe
  std::map<std::string, std::string> environment;  // on top of this process's
  std::string folder;                              // where it runs; empty for here
};

struct Outcome {
  int status = 0;  // 128 + N after signal N, as in a shell
  std::string out;
  std::string err;
};

// Throws if the program cannot start or stays silent for two minutes. Safe from several threads.
Outcome run(const Command& command);

// The absolute path of something built, such as "rowdiff".
std::string build_path(std::string_view name);
// The absolute path of something in the repository, such as "testdata/demo".
std::string source_path(std::string_view name);

}  // namespace rowdiff::test
