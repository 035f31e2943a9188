// Compares a row with the header, and with the first rows under it.
#include "runtime/tables/layout/row_judge.h"

#include <algorithm>
#include <array>
#include <atomic>

#include "runtime/tables/cells/number_text.h"
#include "runtime/tables/layout/sheet_rows.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io {
namespace {

std::vector<std::string> loose_texts(std::span<const Cell> row) {
  while (!row.empty() && row.back().blank()) row = row.first(row.size() - 1);
  std::vector<std::string> loose(row.size());
  std::ranges::transform(row, loose.begin(),
                         [](const Cell& cell) { return loose_name(cell.text); });
  return loose;
}

// A quick sign of a loose name: its first and last letters. It is 0 where loosening may change
// them.
size_t ends_of(std::string_view text) {
  const auto code = [](char letter) -> size_t {
    const int small = letter | ('a' - 'A');
    return small >= 'a' && small <= 'z' ? small - 'a' + 1 : (is_digit(letter) ? 27 : 0);
  };
  if (text.empty() || code(text.front()) == 0 || code(text.back()) == 0) return 0;
  return code(text.front()) * 32 + code(text.back());
}

bool is_all_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return static_cast<uint8_t>(byte) < 0x80; });
}

// False if its first letter beyond ASCII stays beyond it, as nearly all but `ß` and wide spaces do.
bool may_loosen_to_ascii(std::string_view text) {
  enum Answer : uint8_t { kNotAsked, kYes, kNo };
  // Loosening a letter takes longer than reading a row does.
  static std::array<std::atomic<Answer>, 0x10000> answers;
  while (!text.empty() && static_cast<uint8_t>(text.front()) < 0x80) text.remove_prefix(1);
  if (text.empty()) return true;
  const utf8::Character letter = utf8::first(text);
  if (!letter.valid() || letter.code >= std::ssize(answers)) return true;
  std::atomic<Answer>& answer = answers[letter.code];
  if (answer == kNotAsked)
    answer = is_all_ascii(loose_name(utf8::encode(letter.code) + '0')) ? kYes : kNo;
  return answer == kYes;
}

// Some programs end every row with a separator, so it is what more than half of them do.
size_t usual_width(const View& view, const Header& header, const FileOptions& options) {
  std::vector<size_t> widths;
  const size_t first = header.end_row + options.skip;
  for (size_t row = first; row < std::min(view.height(), first + kHeaderSearchRows); ++row) {
    if (!is_empty_or_comment(view, row, header.margin, options)) widths.push_back(view.width(row));
  }
  std::ranges::sort(widths);
  return std::max(header.names.size(), widths.size() < 2 ? 0 : widths[(widths.size() - 1) / 2]);
}

}  // namespace

RowJudge::RowJudge(const View& view, const Header& header, const TableSpec& spec,
                   const ColumnSources& sources)
    : header_width_(header.names.size()), knows_other_headers_(!spec.options.grid) {
  if (view.sheet().cells_can_shift) usual_width_ = usual_width(view, header, spec.options);
  for (size_t row = header.first_row; row < header.end_row; ++row) {
    header_rows_.push_back(loose_texts(view.row(row)));
    names_.insert(header_rows_.back().begin(), header_rows_.back().end());
  }
  names_.erase("");
  // Under a lone name, the same word may well be a value.
  if (names_.size() < 2) header_rows_.clear();

  for (size_t column = 0; column < sources.size(); ++column) {
    const ColumnSpec& declared = spec.columns[column];
    if (!sources[column] || !is_amount(declared.kind)) continue;
    number_columns_.push_back(*sources[column]);
  }
  const std::vector<Cell> first =
      view.row(std::min(header.end_row + spec.options.skip, view.height()));
  for (size_t column = std::min(first.size(), header_width_); column-- > 0;) {
    if (is_numeric(first[column]) && std::ranges::none_of(header.names[column], is_digit)) {
      telling_column_ = column;
    }
  }
  for (const std::string& name : names_) name_ends_.set(ends_of(name));
  names_are_ascii_ = std::ranges::all_of(names_, is_all_ascii);
}

RowJudge::Verdict RowJudge::judge(std::span<const Cell> row) const {
  // Cells that are merged down from the header only echo it.
  if (may_be_header(row) &&
      !(header_rows_.size() == 1 && std::ranges::any_of(row, &Cell::joins_above))) {
    const std::vector<std::string> loose = loose_texts(row);
    if (std::ranges::count(header_rows_, loose) > 0) return {.repeats_header = true};
    if (knows_other_headers_ && is_other_header(loose)) {
      const auto& names = header_rows_.back();
      const size_t odd = std::ranges::mismatch(loose, names).in1 - loose.begin();
      return {.flaw = Flaw::OtherHeader,
              .text = odd < row.size() ? std::string(row[odd].text) : ""};
    }
  }
  if (!usual_width_ || row.size() <= header_width_) return {};
  const auto extra = std::ranges::find_if_not(row.subspan(header_width_), &Cell::blank);
  if (extra != row.end()) return {.flaw = Flaw::ExtraCell, .text = std::string(extra->text)};
  return {.flaw = row.size() > *usual_width_ ? Flaw::LongerRow : Flaw::None};
}

// A header has no number, unless this table's own has it too.
bool RowJudge::may_be_header(std::span<const Cell> row) const {
  const auto may_be_name = [&](const Cell& cell) {
    const size_t ends = ends_of(cell.text);
    if (ends != 0) return name_ends_[ends];
    return !cell.blank() && (!names_are_ascii_ || may_loosen_to_ascii(cell.text));
  };
  return !header_rows_.empty() && std::ranges::any_of(row, may_be_name) &&
         std::ranges::none_of(row, [&](const Cell& cell) {
           return is_numeric(cell) && !names_.contains(loose_name(cell.text));
         });
}

bool RowJudge::is_other_header(const std::vector<std::string>& loose) const {
  const std::vector<std::string>& names = header_rows_.back();
  std::set<std::string_view> known;
  size_t filled = 0;
  size_t in_place = 0;
  for (size_t at = 0; at < loose.size(); ++at) {
    if (loose[at].empty()) continue;
    ++filled;
    if (is_digit(loose[at].front()) || !names_.contains(loose[at])) continue;
    known.insert(loose[at]);
    in_place += at < names.size() && names[at] == loose[at];
  }
  if (known.size() >= 2 && (in_place >= 2 || known.size() == filled)) return true;
  // Text alone could be a record. Words where numbers belong cannot.
  return filled >= 2 && (in_place > 0 || known.size() >= 2) &&
         std::ranges::any_of(number_columns_, [&](size_t at) {
           return at < loose.size() && !loose[at].empty() && !is_digit(loose[at].front()) &&
                  !is_placeholder(loose[at]);
         });
}

}  // namespace tare::io
