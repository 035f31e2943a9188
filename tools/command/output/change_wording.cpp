// Shortens values and rounds shares, but never so far that a change reads as none.
#include "tools/command/output/change_wording.h"

#include <algorithm>
#include <cmath>
#include <string_view>

#include "compiler/kernel/portable_math.h"
#include "support/text/utf8.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare::cli {
namespace {

constexpr size_t kLongestShownValue = 160;
constexpr size_t kSharedLeadKept = 30;
constexpr int kFinestDecimals = 12;

size_t letter_start(std::string_view text, size_t at) {
  while (at > 0 && at < text.size() && utf8::is_continuation(text[at])) --at;
  return at;
}

}  // namespace

std::string clipped_value(const std::string& text, size_t from) {
  const size_t end = letter_start(text, std::min(text.size(), from + kLongestShownValue));
  return (from > 0 ? "…" : "") + text.substr(from, end - from) + (end < text.size() ? "…" : "");
}

std::pair<std::string, std::string> clipped_pair(const std::string& before,
                                                 const std::string& after) {
  const auto shared =
      static_cast<size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  const size_t from = shared + kSharedLeadKept > kLongestShownValue
                          ? letter_start(before, shared - kSharedLeadKept)
                          : 0;
  return {clipped_value(before, from), clipped_value(after, from)};
}

std::string value_words(const Value& value, const Format& format, bool with_measure) {
  return value.is<std::string>() ? '"' + value.as<std::string>() + '"'
                                 : show_value(value, format, with_measure);
}

std::string change_text(const diff::Subject& subject, const diff::Change& change) {
  Format before = subject.format_before;
  Format after = subject.format;
  const auto look_alike = [&] {
    return show_value(change.before, before, false) == show_value(change.after, after, false);
  };
  for (int decimals = after.decimals.value_or(0) + 1; look_alike() && decimals <= kFinestDecimals;
       ++decimals)
    before.decimals = after.decimals = decimals;
  // Numbers too small for any number of decimals.
  if (look_alike()) before.decimals = after.decimals = std::nullopt;
  const bool needs_own_measure = before.measure != after.measure || change.after.is<Missing>();
  const auto [from, to] = clipped_pair(value_words(change.before, before, needs_own_measure),
                                       value_words(change.after, after));
  return from + " → " + to;
}

std::string size_words(const diff::Subject& subject, const diff::Change& change) {
  if (!change.share) return "";
  const std::string sign = *change.share > 0 ? "+" : "-";
  if (!subject.format.percent) return sign + share_text(std::fabs(*change.share));
  std::string points =
      share_text(std::fabs(change.after.as<double>() - change.before.as<double>()));
  points.pop_back();
  return sign + points + (points == "1" ? " point" : " points");
}

std::string share_text(double share) {
  const double percent = share * 100;
  // One decimal, or more where that would read as nothing.
  const double scale =
      percent > 0 && percent < 0.1 ? portable::pow(10, -std::floor(portable::log10(percent))) : 10;
  const double rounded = std::round(percent * scale) / scale;
  if (rounded == 100 && !nearly_equal(share, 1))
    return show_value(share, {.percent = true, .decimals = 1});
  return show_number(rounded) + '%';
}

}  // namespace tare::cli
