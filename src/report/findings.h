#pragma once

#include <string>
#include <vector>

#include "rowdiff/summary.h"

// What a summary means, in the words that the terminal and the page share. None of it is escaped.
namespace rowdiff {

std::uint64_t differing_rows(const Summary& summary);

// What the counts are of: "row", or where only aggregates were compared "group" or "column".
std::string_view counted_noun(const Summary& summary);

// "Different" or "Equal", or what was equal if that is not all rows.
std::string_view verdict(const Summary& summary);

// What follows the verdict: "3 rows differ", "all 48,210 rows match".
std::string finding(const Summary& summary);

// Sentences, without a final stop, on a comparison that was not one look at every row.
std::vector<std::string> extent(const Summary& summary);

// "12.5%", and never 0% or 100% unless that is exact.
std::string percent(std::uint64_t part, std::uint64_t whole);

// The columns with changed or forgiven cells, most changed first.
std::vector<const ColumnSummary*> ranked_columns(const Summary& summary);

// The explanation, or else the causes, and the largest gap. May be empty.
std::string why(const ColumnSummary& column);

// "No keys pair up", and the explanation. The summary has a key mismatch.
std::string key_mismatch_in_words(const Summary& summary);

// "3 keys repeat in A and 1 in B"; empty if none does.
std::string repeated_keys(const Summary& summary);

}  // namespace rowdiff
