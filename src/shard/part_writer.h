#pragma once

#include <memory>
#include <string>

#include "compare/resources.h"
#include "merge/listener.h"
#include "shard/part.h"

namespace rowdiff::shard {

// Writes all the differences that it hears as a part, which appears on `finish` or not at all.
class PartWriter final : public DifferenceListener {
 public:
  // Throws Error if the path cannot be written. The pairing and the resources outlive it.
  PartWriter(std::string path, PartHeader header, const Pairing& pairing, const Resources& resources);
  ~PartWriter() override;

  void forget() override;
  std::unique_ptr<SliceWriter> slice_writer(const std::stop_token& stop) override;
  // Hands the part to the publication of the resources.
  void finish(const Outcome& outcome);

 private:
  class Attempt;
  class ThreadWriter;

  std::string path_;
  PartHeader header_;
  const Pairing& pairing_;
  const Resources& resources_;
  std::unique_ptr<Attempt> attempt_;
};

}  // namespace rowdiff::shard
