// Finds separators and line ends 64 bytes at a time, stepping aside where quotes may hide one.
#include "runtime/tables/delimited/records.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <algorithm>
#include <bit>

#include "runtime/tables/delimited/stray_quotes.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

constexpr size_t kBlockBytes = 64;
// How far past its limit a stretch is read at first, to find the end of its last record.
constexpr uint64_t kSlackBytes = 2048;
constexpr uint64_t kSlackGrowth = 8;
constexpr size_t kNowhere = std::string_view::npos;

// A bit for each byte of the block that is `letter`.
inline uint64_t find_all(const char* block, char letter) {
  uint64_t bits = 0;
#ifdef __SSE2__
#pragma GCC unroll 4
  for (size_t at = 0; at < kBlockBytes; at += sizeof(__m128i)) {
    const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + at));
    const int found = _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(letter)));
    bits |= static_cast<uint64_t>(found) << at;
  }
#else
  for (size_t at = 0; at < kBlockBytes; ++at) bits |= uint64_t{block[at] == letter} << at;
#endif
  return bits;
}

// The `\r` of a `\r\n` is left to its cell, which is trimmed.
inline uint64_t find_line_ends(const char* block) {
  const uint64_t feeds = find_all(block, '\n');
  const uint64_t before_feeds = feeds >> 1 | uint64_t{block[kBlockBytes] == '\n'} << 63;
  return feeds | (find_all(block, '\r') & ~before_feeds);
}

// An array with `count + 1` entries so far, and room for a block's worth more.
struct Entries {
  uint32_t* items;
  size_t& count;
};

// Adds `entry(bits)`, drops the lowest bit, and repeats. Writing `kUsual` entries whether or not
// there are so many costs less than a branch that is often guessed wrongly.
template <int kUsual, class Entry>
[[gnu::always_inline]] inline void add_entries(uint64_t bits, uint32_t* out, Entry entry) {
  do {
#pragma GCC unroll 16
    for (int index = 0; index < kUsual; ++index, bits &= bits - 1) *++out = entry(bits);
  } while (bits != 0);
}

// A bit for each byte that has an odd number of the `bits` up to it.
inline uint64_t odd_so_far(uint64_t bits) {
#pragma GCC unroll 6
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

struct Cursor {
  size_t at = 0;
  // All ones after an odd number of quotes in the present cell.
  uint64_t odd_quotes = 0;
};

// Notes the cells and records that end before `stop`. However a cell's quotes are meant, an even
// number of them cannot hide its end; at a cell with an odd number, this gives false.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__)
__attribute__((target_clones("arch=x86-64-v3", "default")))
#endif
bool scan_plain_cells(const char* bytes, Cursor& cursor, size_t stop, char separator,
                      Entries starts, Entries first_cells) {
  size_t cells = starts.count;
  size_t records = first_cells.count;
  auto [next, odd_quotes] = cursor;
  uint64_t doubtful = 0;
  for (; next < stop && doubtful == 0; next += kBlockBytes) {
    const size_t at = next;
    const char* block = bytes + at;
    uint64_t line_ends = find_line_ends(block);
    uint64_t ends = line_ends | find_all(block, separator);
    const uint64_t quotes = find_all(block, '"');
    if (stop - at < kBlockBytes) [[unlikely]]
      ends &= (uint64_t{1} << (stop - at)) - 1;
    if ((quotes | odd_quotes) != 0) {
      const uint64_t odd = odd_so_far(quotes) ^ odd_quotes;
      odd_quotes = 0 - (odd >> 63);
      doubtful = ends & odd;
      ends &= (doubtful - 1) & ~doubtful;
    }
    line_ends &= ends;
    add_entries<8>(ends, starts.items + cells,
                   [at](uint64_t bits) { return at + 1 + std::countr_zero(bits); });
    add_entries<2>(line_ends, first_cells.items + records, [cells, ends](uint64_t bits) {
      return cells + std::popcount(ends & (bits ^ (bits - 1)));
    });
    cells += std::popcount(ends);
    records += std::popcount(line_ends);
  }
  starts.count = cells;
  first_cells.count = records;
  cursor = {next, odd_quotes};
  return doubtful == 0;
}

bool ends_line(std::string_view text, size_t at) {
  return text[at] == '\n' || (text[at] == '\r' && !text.substr(at + 1).starts_with('\n'));
}

size_t closing_quote(std::string_view text, size_t opening) {
  size_t quote = text.find('"', opening + 1);
  while (quote != kNowhere && text.substr(quote + 1).starts_with('"')) {
    quote = text.find('"', quote + 2);
  }
  return quote;
}

}  // namespace

void Records::split(uint64_t begin, uint64_t limit) {
  for (uint64_t slack = kSlackBytes; !split_within(begin, limit, slack); slack *= kSlackGrowth) {
    if (slack < limits::kTextBytes) continue;
    std::erase_if(faults_, [&](const Fault& fault) { return fault.record == count_; });
    faults_.push_back({count_, line_of(count_), Flaw::LongRow});
    end_ = file_.size();
    return;
  }
}

bool Records::try_split(uint64_t begin, uint64_t limit) {
  return split_within(begin, limit, kSlackBytes);
}

bool Records::split_within(uint64_t begin, uint64_t limit, uint64_t slack) {
  limit = std::max(begin, std::min(limit, file_.size()));
  const uint64_t stop =
      std::min(limit + std::min<uint64_t>(slack, limits::kTextBytes), file_.size());
  load(begin, stop - begin);
  scan(limit - begin);
  while (count_ > 0 && begin + starts_[first_cells_[count_ - 1]] >= limit) --count_;
  end_ = std::min(begin + starts_[first_cells_[count_]], file_.size());
  if (end_ >= limit) {
    std::erase_if(faults_, [&](const Fault& fault) { return fault.record >= count_; });
    return true;
  }
  // Only a quote that is never closed keeps the file's last record from ending.
  end_ = file_.size();
  return stop == file_.size();
}

void Records::load(uint64_t begin, size_t size) {
  begin_ = begin;
  bytes_ = byte_room_.room(size + 1 + kPadding);
  file_.read(begin, {bytes_, size});
  // The feed ends the file's last record. Elsewhere it keeps a final `\r` from ending one early.
  std::fill_n(bytes_ + size, 1 + kPadding, '\0');
  bytes_[size] = '\n';
  byte_count_ = size + (begin + size == file_.size() ? 1 : 0);
  starts_ = start_room_.room(byte_count_ + 1 + kBlockBytes);
  first_cells_ = first_cell_room_.room(byte_count_ + 1 + kBlockBytes);
  starts_[0] = first_cells_[0] = 0;
  cell_count_ = count_ = 0;
  inner_breaks_.clear();
  faults_.clear();
}

void Records::scan(size_t limit) {
  Cursor cursor;
  size_t passed = 0;
  while (cursor.at < byte_count_ && (cursor.at < limit || starts_[first_cells_[count_]] < limit)) {
    const size_t blocks = (std::max(limit, cursor.at) - cursor.at) / kBlockBytes + 1;
    const size_t stop = std::min(cursor.at + blocks * kBlockBytes, byte_count_);
    if (scan_plain_cells(bytes_, cursor, stop, separator_, {starts_, cell_count_},
                         {first_cells_, count_})) {
      continue;
    }
    const size_t from = std::max<size_t>(passed, starts_[cell_count_]);
    passed = pass_quote(std::string_view(bytes_, byte_count_).find('"', from));
    cursor = {passed};
  }
}

size_t Records::pass_quote(size_t quote) {
  const std::string_view text(bytes_, byte_count_);
  const auto is_padding = [&](char letter) {
    return letter != separator_ && (letter == ' ' || letter == '\t');
  };
  for (size_t at = quote; at > starts_[cell_count_]; --at) {
    if (!is_padding(text[at - 1])) return quote + 1;
  }
  const size_t closing = closing_quote(text, quote);
  if (closing == kNowhere) {
    add_fault(Flaw::UnclosedQuote, quote);
    return byte_count_;
  }
  uint64_t breaks = 0;
  for (size_t at = quote; at < closing; ++at) breaks += text[at] <= '\r' && ends_line(text, at);
  const char next = *std::find_if_not(bytes_ + closing + 1, bytes_ + byte_count_, is_padding);
  if (next != separator_ && next != '\n' && next != '\r' &&
      (breaks > 0 || text.substr(quote, closing - quote).find(separator_) != kNowhere)) {
    add_fault(Flaw::TextAfterQuote, quote);
  } else if (breaks > 0 && inner_breaks_before(count_ + 1) == inner_breaks_before(count_) &&
             hides_rows(quote, closing)) {
    add_fault(Flaw::SwallowedRows, quote);
  }
  if (breaks > 0) inner_breaks_.push_back({count_, inner_breaks_before(count_ + 1) + breaks});
  return closing + 1;
}

bool Records::hides_rows(size_t quote, size_t closing) const {
  std::vector<std::string_view> before;
  for (size_t cell = first_cells_[count_]; cell < cell_count_; ++cell) before.push_back(raw(cell));
  const std::string_view text(bytes_, byte_count_);
  const std::string_view after = text.substr(closing + 1);
  return swallows_rows(before, text.substr(quote + 1, closing - quote - 1),
                       after.substr(0, after.find_first_of("\r\n")), separator_);
}

void Records::add_fault(Flaw flaw, size_t quote) {
  if (!faults_.empty() && faults_.back().record == count_) return;
  const std::string_view rest(bytes_ + quote, byte_count_ - quote);
  faults_.push_back({count_, count_ + inner_breaks_before(count_ + 1), flaw,
                     std::string(rest.substr(0, rest.find_first_of("\r\n")))});
}

uint64_t Records::inner_breaks_before(size_t record) const {
  const auto later = std::ranges::lower_bound(inner_breaks_, record, {}, &InnerBreaks::record);
  return later == inner_breaks_.begin() ? 0 : std::prev(later)->total;
}

std::string_view Records::text(size_t cell, std::string& scratch) const {
  std::string_view text = raw(cell);
  const size_t first = text.find_first_not_of(" \t");
  if (first != kNowhere && text[first] == '"') {
    text = trim_ascii(text);
    if (closing_quote(text, 0) == text.size() - 1) {
      scratch.clear();
      for (size_t at = 1; at + 1 < text.size(); at += text[at] == '"' ? 2 : 1) scratch += text[at];
      text = scratch;
    }
  }
  return without_guard(trim(text));
}

std::span<const Cell> RecordCells::of(const Records& records, size_t record) {
  const size_t first = records.first_cell(record);
  cells_.resize(records.first_cell(record + 1) - first);
  unquoted_.resize(std::max(unquoted_.size(), cells_.size()));
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    cells_[cell].text = records.text(first + cell, unquoted_[cell]);
  }
  return cells_;
}

std::optional<uint64_t> next_line_start(const FileBytes& file, uint64_t offset) {
  const std::string text = file.text(offset - 1, kSlackBytes);
  for (size_t at = 0; at + 1 < text.size(); ++at) {
    if (ends_line(text, at)) return offset + at;
  }
  return {};
}

}  // namespace tare::io
