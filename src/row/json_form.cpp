#include "row/json_form.h"

#include <algorithm>
#include <boost/json/basic_parser_impl.hpp>
#include <span>
#include <string>
#include <vector>

#include "row/key_form.h"

namespace rowdiff {
namespace {

namespace json = boost::json;

constexpr std::size_t kMaxDepth = 1000;
// Sorting an object moves all that it holds, so a large value deep inside many objects is moved often.
constexpr std::size_t kMovesPerByte = 64;
constexpr std::size_t kFreeMoves = std::size_t{1} << 26;
constexpr char kStringEnd = '\xff';  // never part of UTF-8

// The handler of Boost.JSON's event parser, which hands over the text of numbers too.
class FormWriter {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the parser asks for these names
  static constexpr std::size_t max_object_size = -1;
  static constexpr std::size_t max_array_size = -1;
  static constexpr std::size_t max_key_size = -1;
  static constexpr std::size_t max_string_size = -1;
  // NOLINTEND(readability-identifier-naming)

  using Text = json::string_view;
  using Failure = json::error_code;

  FormWriter(Buffer* out, std::size_t size) : out_(*out), moves_left_(kFreeMoves + (kMovesPerByte * size)) {}

  static bool on_document_begin(Failure& /*failure*/) { return true; }
  static bool on_document_end(Failure& /*failure*/) { return true; }
  static bool on_comment_part(Text /*text*/, Failure& /*failure*/) { return true; }
  static bool on_comment(Text /*text*/, Failure& /*failure*/) { return true; }

  bool on_null(Failure& /*failure*/) { return put('n'); }
  bool on_bool(bool value, Failure& /*failure*/) { return put(value ? 't' : 'f'); }
  bool on_array_begin(Failure& /*failure*/) { return put('['); }
  bool on_array_end(std::size_t /*count*/, Failure& /*failure*/) { return put(']'); }
  bool on_object_begin(Failure& /*failure*/) { return put('{'); }
  bool on_object_end(std::size_t count, Failure& failure) {
    if (!sort_members(std::span(members_).last(count))) {
      failure = json::error::too_deep;
      return false;
    }
    members_.resize(members_.size() - count);
    return put('}');
  }

  bool on_string_part(Text text, std::size_t /*total*/, Failure& /*failure*/) { return put_part(text); }
  bool on_string(Text text, std::size_t /*total*/, Failure& /*failure*/) {
    put_part(text);
    in_string_ = false;
    return put(kStringEnd);
  }
  bool on_key_part(Text text, std::size_t /*total*/, Failure& /*failure*/) { return put_part(text); }
  bool on_key(Text text, std::size_t total, Failure& failure) {
    on_string(text, total, failure);
    members_.push_back({.start = string_start_, .name_size = out_.size() - string_start_});
    return true;
  }

  bool on_number_part(Text text, Failure& /*failure*/) {
    number_.append(text.data(), text.size());
    return true;
  }
  bool on_int64(std::int64_t /*value*/, Text text, Failure& failure) { return put_number(text, failure); }
  bool on_uint64(std::uint64_t /*value*/, Text text, Failure& failure) { return put_number(text, failure); }
  bool on_double(double /*value*/, Text text, Failure& failure) { return put_number(text, failure); }

 private:
  struct Member {
    std::size_t start = 0;
    std::size_t name_size = 0;
    std::size_t size = 0;
  };

  bool put(char byte) {
    out_.push_back(byte);
    return true;
  }

  bool put_part(Text text) {
    if (!std::exchange(in_string_, true)) {
      string_start_ = out_.size();
      put('"');
    }
    out_.append({text.data(), text.size()});
    return true;
  }

  bool put_number(Text text, Failure& failure) {
    on_number_part(text, failure);
    const std::optional<Number> number = read_number(number_, false);
    if (!number) {
      failure = json::error::exponent_overflow;
      return false;
    }
    put('#');
    out_.set_end(write_number(out_.room(number_.size() + kFormOverhead), *number));
    number_.clear();
    return true;
  }

  bool sort_members(std::span<Member> members) {
    const auto name = [&](const Member& member) {
      return out_.view().substr(member.start, member.name_size);
    };
    if (std::ranges::is_sorted(members, {}, name)) {
      return true;
    }
    const std::size_t start = members.front().start;
    if (out_.size() - start > moves_left_) {
      return false;
    }
    moves_left_ -= out_.size() - start;
    for (std::size_t i = 0; i < members.size(); ++i) {
      members[i].size = (i + 1 < members.size() ? members[i + 1].start : out_.size()) - members[i].start;
    }
    std::ranges::sort(members, {},
                      [&](const Member& member) { return std::pair(name(member), member.start); });
    sorted_.clear();
    for (const Member& member : members) {
      sorted_.append(out_.view().substr(member.start, member.size));
    }
    std::ranges::copy(sorted_.view(), out_.data() + start);
    return true;
  }

  Buffer& out_;
  Buffer sorted_;
  std::vector<Member> members_;  // of the objects that are open
  std::string number_;
  std::size_t string_start_ = 0;
  std::size_t moves_left_;
  bool in_string_ = false;
};

json::error_code parse_into_form(std::string_view text, Buffer& out) {
  out.clear();
  json::parse_options options;
  options.max_depth = kMaxDepth;
  json::basic_parser<FormWriter> parser(options, &out, text.size());
  json::error_code failure;
  const std::size_t used = parser.write_some(false, text.data(), text.size(), failure);
  return failure || used == text.size() ? failure : json::error_code(json::error::extra_data);
}

}  // namespace

bool read_json(std::string_view text, Buffer& out) { return !parse_into_form(text, out); }

bool is_too_deep_json(std::string_view text) {
  Buffer form;
  return parse_into_form(text, form) == json::error::too_deep;
}

}  // namespace rowdiff
