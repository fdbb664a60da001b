// The format `html`. Merge threads count the differences and save the few that the page might list; which
// of those it does list is settled in key order.
#include <array>
#include <vector>

#include "base/words.h"
#include "report/excerpt.h"
#include "report/findings.h"
#include "report/html/page.h"
#include "report/html/rows_section.h"
#include "report/html/saved_difference.h"
#include "report/html/strip.h"
#include "report/html/summary_section.h"
#include "report/writer.h"

namespace rowdiff {
namespace {

// What the drafts deliver to.
struct Gathered {
  explicit Gathered(const Columns& all) : columns(all), sample(all) {}

  const Columns& columns;
  RowSample sample;
  Strip strip;
  std::uint64_t written = 0;
};

class HtmlDraft final : public Draft {
 public:
  explicit HtmlDraft(Gathered& gathered) : gathered_(gathered), changes_seen_(gathered.columns.size()) {}

  std::size_t add(const Difference& difference) override {
    bool wanted = gathered_.sample.wants_first_rows();
    const std::uint8_t examples = gathered_.sample.examples_per_column();
    for (const std::uint32_t column : difference.changed) {
      if (changes_seen_[column] < examples) {
        ++changes_seen_[column];
        wanted = true;
      }
    }
    return count(difference, wanted);
  }

  std::size_t pass(const Difference& difference) override { return count(difference, false); }

  void deliver(std::size_t count, std::uint64_t slice_start) override {
    for (const Saved& saved : saved_) {
      const Difference& difference = saved.difference.get();
      const std::uint64_t number = gathered_.written + saved.place;
      if (saved.place < count) {
        gathered_.sample.offer(difference, number);
      }
      Strip::Stretch& stretch = gathered_.strip.at(difference.kind, slice_start + difference.rows_before);
      if (stretch.count == 0) {
        stretch.first_key = key_in_words(gathered_.columns, difference);
        if (saved.place < count) {
          stretch.first_row = gathered_.sample.render(difference, number);
        }
      }
      stretch.count += saved.stands_for;
    }
    gathered_.written += count;
    saved_.clear();
    groups_ = {};
    seen_ = 0;
    bytes_ = 0;
  }

 private:
  struct Saved {
    SavedDifference difference;
    std::size_t place = 0;         // in this draft
    std::uint64_t stands_for = 0;  // itself and those of its kind that follow closely
  };

  // The latest saved difference of a kind.
  struct Group {
    std::size_t saved = 0;
    std::uint64_t end = 0;  // the first position that it does not stand for
  };

  std::size_t count(const Difference& difference, bool wanted) {
    Group& group = groups_.at(static_cast<std::size_t>(difference.kind));
    if (wanted || difference.rows_before >= group.end) [[unlikely]] {
      // The slice's start is not known yet, so a group can reach into the next stretch, by an eighth of it.
      const std::uint64_t length = (std::uint64_t{1} << gathered_.strip.scale()) / 8;
      group = {.saved = saved_.size(), .end = difference.rows_before + length};
      saved_.push_back({.difference = {gathered_.columns, difference}, .place = seen_});
      bytes_ += saved_.back().difference.bytes();
    }
    ++saved_[group.saved].stands_for;
    ++seen_;
    return bytes_;
  }

  Gathered& gathered_;
  // By column. They outlast a delivery, since all that this draft has seen comes before all that it will see.
  std::vector<std::uint8_t> changes_seen_;
  std::vector<Saved> saved_;
  std::array<Group, 3> groups_{};  // by kind
  std::size_t seen_ = 0;
  std::size_t bytes_ = 0;
};

Html note(const Summary& summary, const RowSample& sample) {
  const std::uint64_t differing = differing_rows(summary);
  if (sample.size() == differing) {
    return differing == 1 ? escaped("The one difference is listed.")
                          : html("All {} differences are listed, in key order.", grouped(differing));
  }
  Html text;
  if (sample.size() < summary.written) {
    const std::size_t missed = sample.columns_missed();
    text = html(
        "<b>This is a sample:</b> {} of {} differences, from every kind, {} and all along the key range. "
        "<code>-o FILE.csv</code> lists them all. ",
        grouped(sample.size()), grouped(summary.written),
        missed == 0 ? "every column" : "all but " + counted(missed, "column"));
  }
  if (summary.written < differing) {
    text += html("<b>Only {} of the {} differences were asked for</b> with <code>{}</code>. ",
                 grouped(summary.written), grouped(differing), summary.cut_by_limit ? "--limit" : "--only");
  }
  return text += escaped("The counts above are exact.");
}

class HtmlWriter final : public Writer {
 public:
  explicit HtmlWriter(const WriterSetup& setup) : sink_(setup.sink), gathered_(setup.columns) {}

  std::unique_ptr<Draft> draft() override { return std::make_unique<HtmlDraft>(gathered_); }

  void finish(const Summary& summary, std::uint64_t rows) override {
    RowSample& sample = gathered_.sample;
    gathered_.strip.close(rows);
    sample.choose(gathered_.strip.examples(), summary.written);
    Html body = summary_section(summary);
    // The strip knows only the rows that were read.
    if (summary.ruled_out == 0 && extent(summary).empty()) {
      body += gathered_.strip.section([&](std::uint64_t number) { return sample.lists(number); });
    }
    if (differing_rows(summary) > 0) {
      body += rows_section(summary, note(summary, sample), sample.rows());
    }
    constexpr std::size_t kSourceWidth = 60;
    const std::string title =
        fmt::format("{}: {} and {}", verdict(summary), shortened(summary.a.source, kSourceWidth),
                    shortened(summary.b.source, kSourceWidth));
    sink_.write(page(title, body, {page_style(), report_style()}, {rows_script()}).markup);
  }

 private:
  ByteSink& sink_;
  Gathered gathered_;
};

}  // namespace

std::unique_ptr<Writer> html_writer(const WriterSetup& setup) { return std::make_unique<HtmlWriter>(setup); }

}  // namespace rowdiff
