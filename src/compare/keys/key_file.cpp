#include "compare/keys/key_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "base/words.h"
#include "report/csv_field.h"
#include "row/hex.h"
#include "row/name_index.h"
#include "row/number.h"
#include "row/side_rows.h"
#include "row/terms.h"
#include "rowdiff/error.h"
#include "text/decoding.h"
#include "text/text_source.h"

namespace rowdiff {
namespace {

namespace json = boost::json;

// The storage class that SQLite's value most likely had, since a result shows only its text.
Tag storage_class(std::string_view text, Affinity affinity) {
  constexpr std::size_t kLongestReal = 24;
  if (affinity == Affinity::text) {
    return Tag::plain;
  }
  if (std::int64_t whole = 0; is_plain_integer(text) && parse_whole(text, whole)) {
    return affinity == Affinity::real ? Tag::real : Tag::integer;
  }
  const std::optional<Number> number = read_number(text, false);
  return number && number->rank != Number::Rank::nan && text.size() <= kLongestReal ? Tag::real : Tag::plain;
}

// Turns keys as a result shows them back into the cells of the side that they came from.
class KeyTexts {
 public:
  explicit KeyTexts(KeySet& keys)
      : key_(keys.pairing().key()), writer_(keys.slice_writer({})), stores_(key_.size()) {
    for (const ColumnPair& column : key_) {
      row_.resize(std::max({row_.size(), column.index_a + 1, column.index_b + 1}));
    }
  }

  // For each column of the key, its place among `names`.
  std::vector<std::size_t> places_in(std::span<const std::string> names) const {
    const NameIndex index(names);
    std::vector<std::size_t> places;
    for (const ColumnPair& column : key_) {
      std::vector<std::size_t> found = index.find_name(column.a.name);
      found = found.empty() ? index.find_name(column.b.name) : found;
      if (found.empty()) {
        throw Error(fmt::format("it has no key column \"{}\", but {}", column.a.name, listed(names)),
                    "give the --key with which it was written");
      }
      places.push_back(found.front());
    }
    return places;
  }

  // `kind` is that of the difference, and `cell_at(place)` gives each cell of its key.
  template <class CellAt>
  void add(std::string_view kind, CellAt cell_at) {
    const Side side = kind == name_of(DiffKind::only_b) ? Side::b : Side::a;
    for (std::size_t place = 0; place < key_.size(); ++place) {
      const Cell shown = cell_at(place);
      row_[key_[place].index(side)] =
          shown.null() ? shown : restored(shown.text(), key_[place].rule.terms().of(side), stores_[place]);
    }
    writer_->add(
        {.a = side == Side::a ? row_.data() : nullptr, .b = side == Side::b ? row_.data() : nullptr});
  }

 private:
  static Cell restored(std::string_view text, const SideTerms& terms, Buffer& store) {
    const bool stored = terms.kind == Kind::dynamic;
    store.resize(0);
    if ((terms.kind == Kind::binary || (stored && terms.affinity != Affinity::text)) &&
        read_binary(text, store)) {
      return Cell::of(store.view(), stored ? Tag::blob : Tag::plain);
    }
    store.clear();
    store.append(text);
    return Cell::of(store.view(), stored ? storage_class(text, terms.affinity) : Tag::plain);
  }

  std::span<const ColumnPair> key_;
  std::unique_ptr<SliceWriter> writer_;
  std::vector<Buffer> stores_;
  std::vector<Cell> row_;
};

// The names of a header. In a result they lose their guard, and the format's own columns have none, so that a
// key that was renamed for being called like one of those is found.
std::vector<std::string> key_names(std::vector<std::string> names, bool result) {
  if (!result) {
    return names;
  }
  const bool cells = names[1] != "diff_columns";
  const std::vector<std::string> own = cells ? std::vector<std::string>{"diff", "column", "a", "b"}
                                             : std::vector<std::string>{"diff", "diff_columns"};
  for (std::string& name : names) {
    const bool renamed = std::ranges::any_of(own, [&](const std::string& one) { return name == one + "#2"; });
    name = std::ranges::count(own, name) != 0
               ? fmt::format("({})", name)
               : std::string(CsvFields::unguarded(name.substr(0, name.size() - (renamed ? 2 : 0))));
  }
  return names;
}

void read_delimited(std::unique_ptr<Input> input, bool by_commas, KeyTexts& keys, const std::string& path,
                    Observer& observer, const std::stop_token& stop) {
  const TextOptions options{.delimiter = by_commas ? std::optional(',') : std::nullopt, .skip = 0};
  const std::unique_ptr<Source> source = open_text(std::move(input), options, {}, observer, stop);
  const std::vector<std::string> names = source->schema().names();
  const bool result =
      names.size() > 2 && names[0] == "diff" && (names[1] == "diff_columns" || names.back() == "b");
  std::vector<std::size_t> places;
  try {
    places = keys.places_in(key_names(names, result));
  } catch (const Error& error) {
    throw Error(fmt::format("{}: {}", path, error.what()), error.hint());
  }
  std::vector<Cell> cells(std::ranges::max(places) + 1);
  Buffer scratch;
  for (RowCursor rows(source->read({.whole_row_key = true}), stop); rows.row() != nullptr; rows.advance()) {
    source->layout().split({rows.row(), 1}, cells.size(), cells.data(), scratch);
    keys.add(result ? cells[0].text() : "", [&](std::size_t place) {
      const Cell& cell = cells[places[place]];
      return result && !cell.null() ? Cell::of(CsvFields::unguarded(cell.text())) : cell;
    });
  }
  source->verify_unchanged();
}

// JSONL has \udcXX for a byte that is not UTF-8, which no JSON parser takes.
std::string with_raw_bytes(std::string_view line) {
  constexpr std::size_t kEscapeSize = 6;
  std::string text;
  for (std::size_t at = 0; (at = line.find('\\')) != std::string_view::npos;) {
    text += line.substr(0, at);
    line.remove_prefix(at);
    unsigned code = 0;
    if (line.size() >= kEscapeSize && line[1] == 'u') {
      std::from_chars(line.data() + 2, line.data() + kEscapeSize, code, 16);
    }
    const bool raw = code >= 0xdc80 && code <= 0xdcff;
    const std::size_t pair_or_other = code >= 0xd800 && code < 0xdc00 ? 2 * kEscapeSize : 2;
    const std::string_view escape = line.substr(0, raw ? kEscapeSize : pair_or_other);
    text += raw ? std::string(1, static_cast<char>(code & 0xff)) : std::string(escape);
    line.remove_prefix(escape.size());
  }
  return text.append(line);
}

class JsonLines {
 public:
  explicit JsonLines(KeyTexts& keys) : keys_(keys) { options_.allow_invalid_utf8 = true; }

  void add(std::string_view line) {
    json::error_code failure;
    const json::value parsed = json::parse(with_raw_bytes(line), failure, {}, options_);
    const json::value* const key = parsed.is_object() ? parsed.get_object().if_contains("key") : nullptr;
    if (key == nullptr || !key->is_object()) {
      throw Error(failure ? "it is not JSON: " + failure.message() : "it has no object \"key\"",
                  "give a result written as jsonl, csv or cells");
    }
    std::vector<std::string> names;
    for (const auto& member : key->get_object()) {
      names.emplace_back(member.key());
    }
    if (places_.empty() || names != names_) {
      places_ = keys_.places_in(names);
      names_ = std::move(names);
    }
    const json::value* const kind = parsed.get_object().if_contains("diff");
    keys_.add(kind != nullptr && kind->is_string() ? std::string_view(kind->get_string()) : "",
              [&](std::size_t place) { return cell_of(key->get_object().begin()[places_[place]].value()); });
  }

 private:
  static Cell cell_of(const json::value& value) {
    if (!value.is_null() && !value.is_string()) {
      throw Error(
          fmt::format("the key holds {}, which is neither a string nor null", json::serialize(value)));
    }
    return value.is_null() ? Cell() : Cell::of(value.get_string());
  }

  KeyTexts& keys_;
  json::parse_options options_;
  std::vector<std::string> names_;
  std::vector<std::size_t> places_;
};

void read_json_lines(Input& input, KeyTexts& keys, const std::stop_token& stop) {
  constexpr std::size_t kBlock = std::size_t{1} << 16;
  DecodedInput decoded(input, "", stop);
  JsonLines lines(keys);
  std::string line;
  std::uint64_t number = 0;
  const auto end_line = [&] {
    ++number;
    try {
      if (line.find_first_not_of(" \t\r") != std::string::npos) {
        lines.add(line);
      }
    } catch (const Error& error) {
      throw Error(fmt::format("{}:{}: {}", input.name(), number, error.what()), error.hint());
    }
    line.clear();
  };
  std::string block(kBlock, 0);
  while (const std::size_t size = decoded.bytes().read(block.data(), block.size(), stop)) {
    std::string_view rest(block.data(), size);
    for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos;
         rest.remove_prefix(end + 1)) {
      line += rest.substr(0, end);
      end_line();
    }
    line += rest;
    if (line.size() > kMaxRowBytes) {
      throw Error(fmt::format("{}:{}: the line is too long", input.name(), number + 1));
    }
  }
  end_line();
  input.verify_unchanged();
}

// A pipe cannot be decompressed twice, so its bytes are taken as they are.
std::string first_bytes(Input& input, const std::stop_token& stop) {
  constexpr std::size_t kSize = 5;
  if (!input.regular()) {
    return std::string(input.peek(kSize, stop).substr(0, kSize));
  }
  std::string start(DecodedInput(input, "", stop).bytes().peek(kSize, stop).substr(0, kSize));
  input.rewind();
  return start;
}

}  // namespace

void read_key_file(const std::string& path, KeySet& keys, Observer& observer, const std::stop_token& stop) {
  try {
    auto input = std::make_unique<Input>(path);
    const std::string start = first_bytes(*input, stop);
    KeyTexts texts(keys);
    // JSONL without differences has no bytes. Nor has a failed export, so only the name can vouch for it.
    if (start.starts_with('{') || (start.empty() && matches_pattern("*.jsonl*", ascii_lower(path)))) {
      read_json_lines(*input, texts, stop);
    } else {
      read_delimited(std::move(input), start == "diff,", texts, path, observer, stop);
    }
  } catch (const Error& error) {
    throw Error(fmt::format("--keys-from: {}", error.what()), error.hint());
  }
  keys.seal();
}

}  // namespace rowdiff
