#pragma once

#include <optional>
#include <string>

#include "base/buffer.h"
#include "base/file.h"

namespace rowdiff {

// Bytes held back for later: in memory while they are few, then in a temporary file.
class Spool final : public ByteSink {
 public:
  explicit Spool(std::string temp_dir) : temp_dir_(std::move(temp_dir)) {}

  void write(std::string_view bytes) override;
  // Hands over all that was written, cut at arbitrary places.
  void copy_to(ByteSink& sink) const;

 private:
  std::string temp_dir_;
  std::optional<File> file_;
  Buffer recent_;
};

}  // namespace rowdiff
