#pragma once

#include "base/buffer.h"
#include "report/writer.h"

namespace rowdiff {

// A format in which each difference becomes some bytes of its own, whatever came before it.
class LineWriter : public Writer {
 public:
  explicit LineWriter(ByteSink& sink) : sink_(sink) {}

  std::unique_ptr<Draft> draft() final;

  // Safe from several threads.
  virtual void append(const Difference& difference, Buffer& lines) const = 0;

 private:
  ByteSink& sink_;
};

}  // namespace rowdiff
