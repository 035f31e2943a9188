// Reads short numbers, bools and plain text eight bytes at a time. Whatever one of these readers
// declines goes to `ColumnReader`, which gives the same values and all the messages.
#include "runtime/tables/delimited/quick_cells.h"

#include <fast_float/fast_float.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include <array>
#include <bit>
#include <cstring>

#include "runtime/tables/cells/byte_words.h"
#include "runtime/tables/delimited/quick_texts.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

// After a cell that is not all digits, since such cells seldom come alone.
constexpr size_t kRowsOneByOne = 64;
constexpr std::array<double, kWordBytes> kPowersOfTen = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7};

constexpr uint64_t word_of(std::string_view text) {
  return text.empty() ? 0 : word_of(text.substr(1)) << 8 | static_cast<uint8_t>(text.front());
}

// Each byte is a digit's value, the first the most significant.
int64_t join_digits(uint64_t digits) {
  digits = (digits * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ff;
  digits = (digits * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffff;
  return static_cast<int64_t>((digits * (uint64_t{10'000} << 32 | 1)) >> 32);
}

// The cells of one column.
struct ColumnCells {
  const char* bytes;
  const uint32_t* starts;
  size_t position;

  // Empty where the row is too short.
  std::string_view operator[](RowCells row) const {
    if (position >= row.count) [[unlikely]]
      return {bytes, bytes};
    const uint32_t* start = starts + row.first + position;
    return {bytes + start[0], start[1] - start[0] - 1};
  }
};

// For 1 to 8 bytes: each digit as its value, the last in the highest byte, with zeros before them.
uint64_t digit_values(std::string_view text) {
  return (load_word(text.data()) ^ '0' * kEachByte) << (0 - 8 * text.size()) % 64;
}

// Reads cells four at a time for as long as they hold only digits, and gives how many it read.
size_t read_digit_cells([[maybe_unused]] ColumnCells cells,
                        [[maybe_unused]] std::span<const RowCells> rows,
                        [[maybe_unused]] double* out) {
  size_t count = 0;
#ifdef __SSE2__
  for (; count + 4 <= rows.size(); count += 4) {
    size_t last_indices = 0;
    const auto digits_of = [&](size_t lane) __attribute__((always_inline)) {
      const std::string_view text = cells[rows[count + lane]];
      last_indices |= text.size() - 1;
      return static_cast<int64_t>(digit_values(text));
    };
    const __m128i low = _mm_set_epi64x(digits_of(1), digits_of(0));
    const __m128i high = _mm_set_epi64x(digits_of(3), digits_of(2));
    const __m128i above_nine = _mm_adds_epu8(_mm_max_epu8(low, high), _mm_set1_epi8(0x80 - 10));
    if (last_indices >= kWordBytes || _mm_movemask_epi8(above_nine) != 0) break;
    const auto join_fours = [](__m128i digits) {
      const __m128i twos = _mm_srli_epi16(_mm_mullo_epi16(digits, _mm_set1_epi16(10 << 8 | 1)), 8);
      return _mm_madd_epi16(twos, _mm_set1_epi32(1 << 16 | 100));
    };
    const __m128i numbers = _mm_madd_epi16(_mm_packs_epi32(join_fours(low), join_fours(high)),
                                           _mm_set1_epi32(1 << 16 | 10'000));
    _mm_storeu_pd(out + count, _mm_cvtepi32_pd(numbers));
    _mm_storeu_pd(out + count + 2, _mm_cvtepi32_pd(_mm_unpackhi_epi64(numbers, numbers)));
  }
#endif
  return count;
}

template <bool kPlain>
class QuickNumbers {
 public:
  QuickNumbers(ColumnReader& reader, size_t rows)
      : reader_(reader), out_(reader.items.numbers.room(rows)), mark_(reader.decimal_mark()) {}

  [[gnu::always_inline]] bool read(std::string_view text, size_t index) {
    const bool negative = text.front() == '-';
    text.remove_prefix(negative ? 1 : 0);
    double number = 0;
    Shows shows = Shows::Nothing;
    if (!(text.size() - 1 < kWordBytes ? read_short(text, number, shows)
                                       : read_long(text, mark_, number, shows))) {
      return false;
    }
    if (negative) number = 0 - number;
    if (!kPlain && reader_.rule().apply(number, false) != Flaw::None) return false;
    agree_ += shows == Shows::Mark ? 1 : 0;
    unsure_ += shows == Shows::EitherMark ? 1 : 0;
    out_[index] = number;
    return true;
  }

  size_t read_many(ColumnCells cells, std::span<const RowCells> rows, size_t index) {
    return reader_.rule().keeps_whole_numbers() && !reader_.has_blank_texts()
               ? read_digit_cells(cells, rows.subspan(index), out_ + index)
               : 0;
  }

  void finish(size_t count) {
    reader_.items.numbers.advance(count);
    reader_.evidence.add({.agree = agree_, .unsure = unsure_});
  }

 private:
  enum class Shows : uint8_t { Nothing, Mark, EitherMark };

  [[gnu::always_inline]] bool read_short(std::string_view text, double& number,
                                         Shows& shows) const {
    const uint64_t digits = digit_values(text);
    const uint64_t others = ((digits + (0x80 - 10) * kEachByte) | digits) & kHighBits;
    if (others == 0) {
      number = static_cast<double>(join_digits(digits));
      return true;
    }
    const size_t decimals = std::countl_zero(others) / 8;
    const size_t wholes = text.size() - 1 - decimals;
    if ((others & (others - 1)) != 0 || wholes == 0 || text[wholes] != mark_) return false;
    const uint64_t before_mark = (others >> 7) - 1;
    const uint64_t after_mark = ~(before_mark << 8 | 0xff);
    // Both sides are exact, so the quotient is rounded once, as the number's text would be.
    number = static_cast<double>(join_digits((digits & before_mark) << 8 | (digits & after_mark))) /
             kPowersOfTen[decimals];
    shows = decimals == 3 && wholes <= 3 && text.front() != '0' ? Shows::EitherMark : Shows::Mark;
    return true;
  }

  static bool read_long(std::string_view text, char mark, double& number, Shows& shows) {
    if (text.empty() || !is_digit(text.front())) return false;
    const char* end = text.data() + text.size();
    const fast_float::parse_options options(fast_float::chars_format::general, mark);
    if (fast_float::from_chars_advanced(text.data(), end, number, options).ptr != end) return false;
    if (text.find(mark) != std::string_view::npos) shows = Shows::Mark;
    return number < kLargestWhole;
  }

  ColumnReader& reader_;
  double* out_;
  char mark_;
  uint64_t agree_ = 0;
  uint64_t unsure_ = 0;
};

class QuickBools {
 public:
  QuickBools(ColumnReader& reader, size_t rows)
      : flags_(reader.items.flags), out_(flags_.room(rows)) {}

  [[gnu::always_inline]] bool read(std::string_view text, size_t index) {
    if (text.size() > kWordBytes) return false;
    constexpr uint64_t kTrue = word_of("true");
    constexpr uint64_t kFalse = word_of("false");
    constexpr uint64_t kYes = word_of("yes");
    constexpr uint64_t kNo = word_of("no");
    // This also turns control characters into digits, but no cell here starts with one.
    const uint64_t word = (load_word(text.data()) | 0x20 * kEachByte) & low_bytes(text.size());
    const int yes = int{word == kTrue} + int{word == kYes} + int{word == '1'};
    const int no = int{word == kFalse} + int{word == kNo} + int{word == '0'};
    out_[index] = yes;
    return yes + no != 0;
  }

  void finish(size_t count) { flags_.advance(count); }

 private:
  Pile<uint8_t>& flags_;
  uint8_t* out_;
};

bool has_plain_edges(std::string_view text) {
  return !text.empty() && static_cast<uint8_t>(text.front()) > '"' &&
         static_cast<uint8_t>(text.back()) > ' ';
}

// Takes off the space, the `\r` and the quotes that some programs put around every cell.
std::string_view unwrapped(std::string_view text) {
  if (text.starts_with(' ')) text.remove_prefix(1);
  if (text.ends_with('\r')) text.remove_suffix(1);
  const bool quoted = text.size() >= 2 && text.front() == '"' && text.back() == '"';
  return quoted ? text.substr(1, text.size() - 2) : text;
}

class ColumnPass {
 public:
  ColumnPass(const Records& records, std::span<const RowCells> rows, size_t position, Batch& batch,
             size_t column)
      : records_(records), rows_(rows), position_(position), batch_(batch), column_(column) {}

  template <class Quick>
  void read_quickly() {
    for (size_t row = 0; row < rows_.size(); ++row) {
      row += read_run<Quick>(rows_.subspan(row));
      if (row < rows_.size()) read_generally(row);
    }
  }

  void read_generally(size_t row) {
    const RowCells cells = rows_[row];
    batch_.read(column_, row,
                {position_ < cells.count ? records_.text(cells.first + position_, scratch_) : ""});
  }

 private:
  // Gives how many rows there were before the first that needs the general reader.
  template <class Quick>
  [[gnu::noinline]] size_t read_run(std::span<const RowCells> rows) {
    ColumnReader& reader = batch_.column(column_);
    Quick quick(reader, rows.size());
    const ColumnCells cells{records_.bytes(), records_.starts(), position_};
    const bool has_blank_texts = reader.has_blank_texts();
    size_t count = 0;
    for (size_t stop = 0; count == stop && count < rows.size();) {
      if constexpr (requires { &Quick::read_many; }) count += quick.read_many(cells, rows, count);
      for (stop = std::min(count + kRowsOneByOne, rows.size()); count < stop; ++count) {
        std::string_view text = cells[rows[count]];
        if (!has_plain_edges(text)) [[unlikely]] {
          text = unwrapped(text);
          if (!has_plain_edges(text)) break;
        }
        if ((has_blank_texts && reader.means_blank(text)) || !quick.read(text, count)) break;
      }
    }
    if constexpr (requires { &Quick::finish; }) quick.finish(count);
    if (reader.spec().optional) {
      std::fill_n(reader.items.missing.room(count), count, 0);
      reader.items.missing.advance(count);
    }
    return count;
  }

  const Records& records_;
  std::span<const RowCells> rows_;
  size_t position_;
  Batch& batch_;
  size_t column_;
  std::string scratch_;
};

}  // namespace

void read_column(const Records& records, std::span<const RowCells> rows, size_t position,
                 Batch& batch, size_t column) {
  ColumnPass pass(records, rows, position, batch, column);
  const ColumnReader& reader = batch.column(column);
  const ColumnSpec& spec = reader.spec();
  const CellKind kind = spec.kind;
  if (shares_texts(spec) && spec.list && !spec.optional_items) {
    pass.read_quickly<QuickTextLists>();
  } else if (spec.list || reader.asks_about_mark() || kind == CellKind::Choice ||
             kind == CellKind::Dice || (batch.notes_signs() && is_amount(kind))) {
    for (size_t row = 0; row < rows.size(); ++row) pass.read_generally(row);
  } else if (shares_texts(spec)) {
    pass.read_quickly<QuickTexts>();
  } else if (kind == CellKind::Text) {
    pass.read_quickly<QuickKeys>();
  } else if (kind == CellKind::Bool) {
    pass.read_quickly<QuickBools>();
  } else if (reader.rule().changes_nothing()) {
    pass.read_quickly<QuickNumbers<true>>();
  } else {
    pass.read_quickly<QuickNumbers<false>>();
  }
}

}  // namespace tare::io
