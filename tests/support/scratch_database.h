#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace rowdiff::test {

enum class Engine : std::uint8_t { sqlite, postgresql, mariadb, virtuoso };

// The engines that rowdiff has a dialect for. Virtuoso stands for all the others.
inline constexpr std::array kDialectEngines{Engine::sqlite, Engine::postgresql, Engine::mariadb};

std::string_view name_of(Engine engine);

// The variables that give the passwords which the two sources have in them.
std::map<std::string, std::string> passwords_of(const std::string& a, const std::string& b);

class ScratchFolder;

// A new, empty database on one of the servers that tools/servers starts; without them this throws.
// Different objects are safe from different threads.
class ScratchDatabase {
 public:
  explicit ScratchDatabase(Engine engine);
  ScratchDatabase(const ScratchDatabase&) = delete;
  ScratchDatabase& operator=(const ScratchDatabase&) = delete;
  ~ScratchDatabase();

  Engine engine() const { return engine_; }
  // As rowdiff takes it.
  const std::string& source() const { return source_; }

  // Runs a script through the engine's own client, in a session of its own, and returns what that prints.
  // Throws if a statement fails.
  std::string execute(std::string_view sql) const;

 private:
  Engine engine_;
  std::string name_;
  std::string source_;
  std::unique_ptr<ScratchFolder> folder_;  // holds a SQLite file
};

}  // namespace rowdiff::test
