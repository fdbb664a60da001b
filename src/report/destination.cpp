#include "report/destination.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <functional>
#include <system_error>

#include "base/spool.h"
#include "rowdiff/error.h"

namespace rowdiff {
namespace {

class ReplacedFile final : public Destination {
 public:
  explicit ReplacedFile(const std::string& path) : file_(path) {}

  void write(std::string_view bytes) override { file_.write(bytes); }

 private:
  std::optional<Move> stage() override { return file_.stage(); }

  AtomicFile file_;
};

// It is opened late: the reader of a named pipe would take an abandoned attempt for an empty result.
class HeldStream final : public Destination {
 public:
  HeldStream(std::function<File()> open, const std::string& temp_dir)
      : open_(std::move(open)), spool_(temp_dir) {}

  void write(std::string_view bytes) override { spool_.write(bytes); }

 private:
  void send() override {
    File stream = open_();
    spool_.copy_to(stream);
  }

  std::function<File()> open_;
  Spool spool_;
};

class LiveStandardOutput final : public Destination {
 public:
  void write(std::string_view bytes) override { stream_.write(bytes); }

 private:
  File stream_ = File::standard_output();
};

}  // namespace

void Destination::commit() {
  send();
  if (const std::optional<Move> move = stage()) {
    move_together({&*move, 1});
  }
}

void Publication::commit() {
  for (const auto& output : outputs_) {
    output->send();
  }
  std::vector<Move> moves;
  for (const auto& output : outputs_) {
    if (std::optional<Move> move = output->stage()) {
      moves.push_back(std::move(*move));
    }
  }
  move_together(moves);
}

std::unique_ptr<Destination> open_destination(const std::string& path, const std::string& temp_dir) {
  if (AtomicFile::can_replace(path)) {
    return std::make_unique<ReplacedFile>(path);
  }
  const bool folder = std::filesystem::is_directory(path);
  if (folder || ::access(path.c_str(), W_OK) != 0) {
    throw Error(
        fmt::format("{}: cannot write: {}", path, std::generic_category().message(folder ? EISDIR : errno)));
  }
  return std::make_unique<HeldStream>([path] { return File::open_for_writing(path); }, temp_dir);
}

std::unique_ptr<Destination> open_standard_output(bool at_once, const std::string& temp_dir) {
  if (at_once) {
    return std::make_unique<LiveStandardOutput>();
  }
  return std::make_unique<HeldStream>(File::standard_output, temp_dir);
}

std::unique_ptr<Destination> open_named_output(const std::string& path, const std::string& temp_dir) {
  return path == "-" ? open_standard_output(false, temp_dir) : open_destination(path, temp_dir);
}

}  // namespace rowdiff
