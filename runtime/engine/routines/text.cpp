// Joins texts, splits them, and finds the numbers in them.
#include "runtime/engine/routines/text.h"

#include <fast_float/fast_float.h>

#include <string>

#include "support/text/unicode.h"
#include "support/text/utf8.h"

namespace tare::routines {
namespace {

constexpr int32_t kMinusSign = 0x2212;

// Stops at the limit, before a long list of long texts fills the memory.
void append_text(std::string& text, std::string_view more) {
  check_text_size(text.size() + more.size());
  text += more;
}

// `scan(emit)` goes through the items twice: to count them, then to store them.
template <class Scan, class ToWord>
void give_scanned(const Lane& lane, Scan scan, ToWord to_word) {
  size_t count = 0;
  scan([&](auto) { ++count; });
  Word* items = lane.allocate(count);
  Word* next = items;
  scan([&](auto item) { *next++ = to_word(item); });
  lane.give_list(items, count);
}

template <class Emit>
void scan_pieces(std::string_view text, std::string_view separator, Emit emit) {
  if (text.empty()) return;
  while (true) {
    const size_t end = separator.empty() ? utf8::first(text).bytes : text.find(separator);
    emit(text.substr(0, end));
    if (end >= text.size()) return;
    text.remove_prefix(end + separator.size());
  }
}

bool digit_at(std::string_view text, size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

bool ends_in_word(std::string_view text) {
  return !text.empty() && is_letter_or_digit(utf8::last(text));
}

bool ends_in_sign(std::string_view text) {
  if (text.empty()) return false;
  const Character last = utf8::last(text);
  const std::string_view before = text.substr(0, text.size() - last.bytes);
  return (last.code == '-' || last.code == kMinusSign) && !ends_in_word(before) &&
         !before.ends_with('%');
}

// ".5" is a half, but "Lv.5" and "1..5" hold a 5.
bool number_starts(std::string_view text, size_t at) {
  if (text[at] != '.') return digit_at(text, at);
  const std::string_view before = text.substr(0, at);
  return digit_at(text, at + 1) && !ends_in_word(before) && !before.ends_with('.');
}

// Reads the unsigned number at `at`, and moves past it. Inside a word, as in "s1e5", an `e` is only
// a letter.
double read_number(std::string_view text, size_t& at) {
  const char* begin = text.data() + at;
  const char* end = text.data() + text.size();
  double number = 0;
  const char* after = fast_float::from_chars(begin, end, number).ptr;
  if (ends_in_word(text.substr(0, at)) ||
      (after != end && is_letter_or_digit(utf8::first({after, end})))) {
    after = fast_float::from_chars(begin, end, number, fast_float::chars_format::fixed).ptr;
  }
  at = after - text.data();
  return number;
}

template <class Emit>
void scan_numbers(std::string_view text, Emit emit) {
  for (size_t at = 0; at < text.size();) {
    if (!number_starts(text, at)) {
      ++at;
      continue;
    }
    const bool negative = ends_in_sign(text.substr(0, at));
    const double number = read_number(text, at);
    emit(negative ? 0 - number : number);
  }
}

}  // namespace

void concatenate(const Lane& lane) {
  std::string text;
  for (size_t operand = 0; operand < lane.operand_count(); ++operand) {
    append_text(text, lane.text(operand));
  }
  lane.give_text(text);
}

void join(const Lane& lane) {
  std::string text;
  std::string_view separator;
  for (const Word code : lane.list(0)) {
    append_text(text, std::exchange(separator, lane.text(2)));
    append_text(text, lane.context().texts->text(code));
  }
  lane.give_text(text);
}

void split(const Lane& lane) {
  give_scanned(
      lane, [&](auto emit) { scan_pieces(lane.text(0), lane.text(1), emit); },
      [&](std::string_view piece) { return lane.context().texts->intern(piece); });
}

void numbers(const Lane& lane) {
  give_scanned(
      lane, [&](auto emit) { scan_numbers(lane.text(0), emit); },
      [](double number) { return std::bit_cast<Word>(number); });
}

}  // namespace tare::routines
