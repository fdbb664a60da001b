#pragma once

#include <cstdint>
#include <string_view>

#include "base/buffer.h"
#include "row/moment.h"
#include "row/number.h"

// Values back to text, in the spellings that `Kind` describes.
namespace rowdiff {

// A finite number, without an exponent. Returns false, and appends nothing, if no engine holds so many
// digits.
bool append_plain(const Number& number, Buffer& out);

// The shortest decimal of the float of `kind` that is nearest to the number. False if it is out of range.
bool append_nearest_float(const Number& number, Kind kind, Buffer& out);

// ISO 8601 with a space for the T; BC, infinite and zero dates as databases write them. With `Clock::day` the
// time is left out, and with `Clock::utc` it is followed by +00.
void append_moment(const Moment& moment, Moment::Clock clock, Buffer& out);

void append_span(const Moment& span, Buffer& out);

}  // namespace rowdiff
