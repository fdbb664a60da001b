#include "support/scratch_database.h"

#include <fmt/core.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <stdexcept>

#include "db/address.h"
#include "db/database.h"
#include "support/process.h"
#include "support/scratch_folder.h"

namespace rowdiff::test {
namespace {

constexpr std::string_view kSqliteScheme = "sqlite:";

std::string server_source(const char* variable) {
  const char* source = std::getenv(variable);
  if (source == nullptr) {
    throw std::runtime_error(fmt::format("{} is not set; run this test under tools/servers", variable));
  }
  return source;
}

std::string server_url(Engine engine) {
  return server_source(engine == Engine::postgresql ? "ROWDIFF_TEST_POSTGRESQL" : "ROWDIFF_TEST_MARIADB");
}

// What follows the last `before` in `text`, up to any of `ends`.
std::string after(const std::string& text, std::string_view before, std::string_view ends = "") {
  const std::size_t start = text.rfind(before) + before.size();
  return text.substr(start, text.find_first_of(ends, start) - start);
}

// Virtuoso folds names to upper case and PostgreSQL to lower case, so this has no letters.
std::string unique_name() {
  static std::atomic<unsigned> serial;
  return fmt::format("_{}_{}", ::getpid(), ++serial);
}

// isql splits statements at a semicolon that ends a line, and drops an unended last one.
std::string for_isql(std::string_view sql) {
  std::string script = "set macro_substitution off;\n";
  bool in_string = false;
  for (const char byte : sql) {
    in_string = in_string != (byte == '\'');
    script += byte;
    if (byte == ';' && !in_string) {
      script += '\n';
    }
  }
  return script + (script[script.find_last_not_of(" \n")] == ';' ? "\n" : ";\n");
}

Command client(Engine engine, const std::string& source, std::string_view sql) {
  switch (engine) {
    case Engine::sqlite:
      return {.arguments = {"sqlite3", "-bail", "-init", "/dev/null", "-cmd", "pragma synchronous = off",
                            source.substr(kSqliteScheme.size())},
              .input = std::string(sql)};
    case Engine::postgresql:
      return {.arguments = {"psql", "-XqAt", "--set=ON_ERROR_STOP=1", source},
              .input = std::string(sql),
              .environment = {{"PGCLIENTENCODING", "UTF8"}}};
    case Engine::mariadb:
      return {.arguments = {"mariadb", "--no-defaults", "--host=" + after(source, "@", ":"),
                            "--port=" + after(source, ":", "/"), "--user=" + after(source, "//", "@"),
                            "--batch", "--skip-column-names", "--binary-mode",
                            "--default-character-set=utf8mb4", after(source, "/")},
              .input = std::string(sql)};
    case Engine::virtuoso: break;
  }
  return {.arguments = {"isql-vt", after(source, "HOST=", ";"), after(source, "UID=", ";"),
                        after(source, "PWD=", ";"), "VERBOSE=OFF", "BANNER=OFF", "PROMPT=OFF"},
          .input = for_isql(fmt::format("use {}; {}", after(source, "DATABASE="), sql))};
}

std::string run_script(Engine engine, const std::string& source, std::string_view sql) {
  const Outcome outcome = run(client(engine, source, sql));
  // isql reports success whatever happened.
  if (outcome.status != 0 || outcome.err.find("*** Error") != std::string::npos) {
    throw std::runtime_error(fmt::format("{} refused a script: {}", name_of(engine), outcome.err));
  }
  return outcome.out;
}

}  // namespace

std::string_view name_of(Engine engine) {
  constexpr std::array kNames{"sqlite", "postgresql", "mariadb", "virtuoso"};
  return kNames.at(static_cast<std::size_t>(engine));
}

std::map<std::string, std::string> passwords_of(const std::string& a, const std::string& b) {
  std::map<std::string, std::string> variables;
  for (const auto& [name, source] :
       {std::pair("ROWDIFF_PASSWORD_A", a), std::pair("ROWDIFF_PASSWORD_B", b)}) {
    if (names_database(source)) {
      for (const std::string& secret : db::parse_address(source, {}).secrets) {
        variables[name] = secret;
      }
    }
  }
  return variables;
}

ScratchDatabase::ScratchDatabase(Engine engine) : engine_(engine), name_(unique_name()) {
  if (engine == Engine::sqlite) {
    folder_ = std::make_unique<ScratchFolder>();
    source_ = std::string(kSqliteScheme) + folder_->write("scratch.db", "");
  } else if (engine == Engine::virtuoso) {
    // A Virtuoso catalog exists as soon as it is named.
    source_ = fmt::format("{};DATABASE={}", server_source("ROWDIFF_TEST_VIRTUOSO"), name_);
  } else {
    const std::string server = server_url(engine);
    // PostgreSQL's usual way, through its log, takes twice as long.
    const char* const quickly = engine == Engine::postgresql ? " strategy file_copy" : "";
    run_script(engine, server, "create database " + name_ + quickly);
    source_ = server.substr(0, server.rfind('/') + 1) + name_;
  }
}

ScratchDatabase::~ScratchDatabase() {
  // An empty PostgreSQL database takes 7 MB. The others' can wait for the end of their server.
  if (engine_ != Engine::postgresql) {
    return;
  }
  try {
    run_script(engine_, server_url(engine_), fmt::format("drop database {} with (force)", name_));
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
  }
}

std::string ScratchDatabase::execute(std::string_view sql) const { return run_script(engine_, source_, sql); }

}  // namespace rowdiff::test
