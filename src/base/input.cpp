#include "base/input.h"

#include <fmt/core.h>

#include <algorithm>

#include "rowdiff/error.h"

namespace rowdiff {

std::string_view ByteSource::peek(std::size_t size, const std::stop_token& stop) {
  while (peeked_.size() - used_ < size) {
    const std::size_t wanted = size - (peeked_.size() - used_);
    char* const to = peeked_.room(wanted);
    const std::size_t got = fetch(to, wanted, stop);
    if (got == 0) {
      break;
    }
    peeked_.set_end(to + got);
  }
  return peeked_.view().substr(used_);
}

std::size_t ByteSource::read_some(char* to, std::size_t size, const std::stop_token& stop) {
  if (used_ == peeked_.size()) {
    return fetch(to, size, stop);
  }
  const std::size_t got = peeked_.view().copy(to, size, used_);
  used_ += got;
  return got;
}

std::size_t ByteSource::read(char* to, std::size_t size, const std::stop_token& stop) {
  std::size_t done = 0;
  for (std::size_t got = 1; done < size && got > 0; done += got) {
    got = read_some(to + done, size - done, stop);
  }
  return done;
}

void ByteSource::forget_peeked() {
  peeked_.clear();
  used_ = 0;
}

Input::Input(const std::string& path) : file_(File::open(path)), opened_(file_.status()) {
  if (S_ISDIR(opened_.st_mode)) {
    throw Error(fmt::format("{}: is a folder", name()), "name a file inside it");
  }
  // Files under /proc claim to be empty and are not, so they are read as pipes are.
  if (S_ISREG(opened_.st_mode) && opened_.st_size > 0) {
    const auto whole = static_cast<std::uint64_t>(opened_.st_size);
    start_ = std::min(file_.position(), whole);
    size_ = whole - start_;
  }
}

std::optional<double> Input::fraction_read() const {
  if (size() == 0) {
    return std::nullopt;
  }
  return static_cast<double>(position_) / static_cast<double>(size());
}

void Input::rewind() {
  forget_peeked();
  position_ = 0;
}

void Input::read_at(std::uint64_t offset, char* to, std::size_t size) const {
  file_.read_whole_at(start_ + offset, to, size);
}

std::string_view Input::map() {
  if (!mapping_) {
    mapping_.emplace(file_, start_ + size());
  }
  const std::string_view bytes = mapping_->bytes();
  return bytes.empty() ? bytes : bytes.substr(start_);
}

void Input::verify_unchanged() const {
  if (!regular()) {
    return;
  }
  const struct stat now = file_.status();
  if (now.st_size != opened_.st_size || now.st_mtim.tv_sec != opened_.st_mtim.tv_sec ||
      now.st_mtim.tv_nsec != opened_.st_mtim.tv_nsec) {
    throw Error(fmt::format("{}: changed while it was read", name()),
                "wait until it is complete, or use a copy");
  }
  if (mapping_ && mapping_->damaged()) {
    throw Error(fmt::format("{}: cannot read: part of it could not be fetched", name()));
  }
}

std::size_t Input::fetch(char* to, std::size_t size, const std::stop_token& stop) {
  if (!regular()) {
    return file_.read_some(to, size, stop);
  }
  const std::size_t got = std::min<std::uint64_t>(size, this->size() - position_);
  read_at(position_, to, got);
  position_ += got;
  return got;
}

}  // namespace rowdiff
