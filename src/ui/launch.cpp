#include "ui/launch.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "base/environment.h"
#include "base/temporary_path.h"
#include "compare/resources.h"
#include "report/html/html.h"
#include "ui/api.h"
#include "ui/server.h"

namespace rowdiff::ui {
namespace {

std::string make_private_folder(const std::string& parent) {
  std::string path = parent + "/rowdiff-ui-XXXXXX";
  if (::mkdtemp(path.data()) == nullptr) {
    throw Error(fmt::format("{}: cannot make a folder: {}", parent, std::generic_category().message(errno)),
                "name another in TMPDIR");
  }
  return path;
}

bool has_desktop() {
  return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY"}, [](const char* variable) {
    return !environment(variable).value_or("").empty();
  });
}

// Every user can read a program's arguments, so the browser gets a private file that leads to the address.
void open_browser(const std::string& address, std::string signpost) {
  AtomicFile file(signpost);
  file.write(html(R"(<!doctype html><meta http-equiv="refresh" content="0; url={}">)", address).markup);
  file.commit();

  std::string program = "xdg-open";
  const std::array<char*, 3> arguments{program.data(), signpost.data(), nullptr};
  posix_spawnattr_t attributes{};
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);  // so that Ctrl+C spares the browser
  pid_t child = 0;
  // If this fails, the user has the printed address.
  if (::posix_spawnp(&child, program.c_str(), nullptr, &attributes, arguments.data(), environ) == 0) {
    std::thread([child] { ::waitpid(child, nullptr, 0); }).detach();
  }
  ::posix_spawnattr_destroy(&attributes);
}

}  // namespace

void launch(const std::function<void(const std::string&)>& announce, const std::stop_token& stop) {
  const TemporaryPath folder(make_private_folder(std::filesystem::absolute(share_out({}).temp_dir)));
  std::filesystem::create_directory(folder.path() + "/results");
  Runs runs(folder.path() + "/results");
  const auto listening = [&](const std::string& address) {
    announce(address);
    if (has_desktop()) {
      open_browser(address, folder.path() + "/open.html");
    }
  };
  serve([&](const Call& call) { return answer(call, runs, stop); }, listening, stop);
}

}  // namespace rowdiff::ui
