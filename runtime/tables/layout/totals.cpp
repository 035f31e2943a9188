// Keeps each column's running figures, and holds a labelled row's numbers against them.
#include "runtime/tables/layout/totals.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <set>
#include <utility>

#include "compiler/kernel/portable_math.h"
#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/cells/number_text.h"
#include "runtime/tables/layout/totals_labels.h"
#include "support/text/strings.h"

namespace tare::io {
namespace {

// The median of more rows than these is not looked for, so as not to hold them all twice.
constexpr size_t kMostRowsForMedian = 100'000;
constexpr double kFloatNoise = 1e-9;

// Half of the last digit that is shown, as a spreadsheet rounds an average when it saves text.
double rounding_of(const Cell& cell, char mark) {
  if (cell.is_number()) return 0;
  std::string_view fraction = cell.text.substr(std::min(cell.text.find(mark), cell.text.size()));
  take(fraction, {&mark, 1});
  const size_t places = take_digits(fraction).size() + (cell.text.ends_with('%') ? 2 : 0);
  return 0.5 * portable::pow(0.1, static_cast<double>(places));
}

class Figures {
 public:
  void add(double number) {
    sum_ += number;
    least_ = std::min(least_, number);
    greatest_ = std::max(greatest_, number);
    if (++count_ <= kMostRowsForMedian) numbers_.push_back(number);
  }

  // Those of the `wanted` that `number` is.
  int matches(double number, double rounding, int wanted) {
    if (count_ == 0) return 0;
    const auto is = [&](double figure, double slack) {
      return std::fabs(number - figure) <= slack + kFloatNoise * std::fabs(figure);
    };
    const auto count = static_cast<double>(count_);
    // The rows may have been rounded too, unless they are whole numbers.
    const double drift = rounding < 0.5 ? rounding * std::sqrt(count) : 0;
    int found = (is(sum_, rounding + drift) ? kSum : 0) | (is(sum_ / count, rounding) ? kMean : 0) |
                (is(least_, 0) ? kLeast : 0) | (is(greatest_, 0) ? kGreatest : 0) |
                (is(count, 0) ? kCount : 0);
    if (wanted == kMedian && count_ == numbers_.size() && is(median(), rounding)) found |= kMedian;
    return found;
  }

  // Whether it is too large for a record, and could be their sum from before some were changed.
  bool is_stale_sum(double number) const {
    constexpr double kMostDrift = 0.5;
    return count_ > 1 && number > greatest_ && std::fabs(number - sum_) <= kMostDrift * sum_;
  }

  bool spans(double number) const { return number >= least_ && number <= greatest_; }

 private:
  double median() {
    std::ranges::sort(numbers_);
    return (numbers_[(count_ - 1) / 2] + numbers_[count_ / 2]) / 2;
  }

  size_t count_ = 0;
  double sum_ = 0;
  double least_ = HUGE_VAL;
  double greatest_ = -HUGE_VAL;
  std::vector<double> numbers_;
};

// The decimal mark is not settled yet, so there are figures for each.
class Section {
 public:
  void add(std::span<const Cell> row) {
    ++rows_;
    columns_.resize(std::max(columns_.size(), row.size()));
    for (size_t column = 0; column < row.size(); ++column) {
      const std::optional<double> number = number_in(row[column]);
      if (!number) continue;
      const bool marked = row[column].text.find_first_of(".,") != std::string_view::npos;
      columns_[column][0].add(*number);
      columns_[column][1].add(marked ? number_in(row[column], ',').value_or(0) : *number);
    }
  }

  size_t rows() const { return rows_; }

  // Whether all or half of its numbers lie among those of their columns, as averages do.
  bool spans(std::span<const Cell> row, bool all) const {
    int balance = 0;
    for (size_t column = 0; column < std::min(row.size(), columns_.size()); ++column) {
      const std::optional<double> number = number_in(row[column]);
      if (!number) continue;
      const bool is_among =
          columns_[column][0].spans(*number) ||
          columns_[column][1].spans(number_in(row[column], ',').value_or(*number));
      if (all && !is_among) return false;
      balance += is_among ? 1 : -1;
    }
    return balance >= 0;
  }

  // Some numbers must be the `wanted` figure, and `share` of them a figure of any kind.
  bool is_summed_up_by(std::span<const Cell> row, int wanted, double share, bool may_be_stale) {
    const int allowed =
        share == 1 && (wanted & kSum) == 0 ? wanted : wanted | kSum | kMean | kCount;
    for (const char mark : {'.', ','}) {
      double numbers = 0;
      double explained = 0;
      int all_found = 0;
      for (size_t column = 0; column < std::min(row.size(), columns_.size()); ++column) {
        const std::optional<double> number = number_in(row[column], mark);
        if (!number) continue;
        Figures& figures = columns_[column][mark == ',' ? 1 : 0];
        const int found = figures.matches(*number, rounding_of(row[column], mark), wanted) |
                          (may_be_stale && figures.is_stale_sum(*number) ? kSum : 0);
        ++numbers;
        explained += (found & allowed) != 0 ? 1 : 0;
        // A column of zeros is summed up by any row.
        if (*number != 0) all_found |= found;
      }
      if ((all_found & wanted) != 0 && explained >= share * numbers) return true;
    }
    return false;
  }

 private:
  size_t rows_ = 0;
  std::vector<std::array<Figures, 2>> columns_;
};

// That may be its key, and a word such as `average` one of its values.
bool opens_with_number(std::span<const Cell> row) {
  const auto first = std::ranges::find_if_not(row, &Cell::blank);
  return first != row.end() && is_numeric(*first);
}

class TotalsSearch {
 public:
  bool take(uint64_t origin, std::span<const Cell> row) {
    if (filled_cells(row) == 0) {
      section_is_over_ = true;
    } else if (is_totals(row)) {
      found_.push_back(kept(origin, row));
      section_is_over_ = closed_ = true;
      return true;
    } else if (filled_cells(row) > 1 || label_of(row).empty()) {
      const std::string_view label = label_of(row);
      const bool is_named = mentions_totals(label);
      if (is_named && is_in_doubt(row)) {
        in_doubt_.emplace_back(kept(origin, row)).is_in_doubt = true;
      } else {
        in_doubt_.clear();
      }
      if (std::exchange(section_is_over_, false)) section_ = {};
      section_.add(row);
      all_.add(row);
      closed_ = false;
      all_are_labelled_ &= !label.empty();
      if (is_named && figure_plainly_named(label) != kSum) labels_of_records_.emplace(label);
      return !in_doubt_.empty();
    }
    return false;
  }

  std::vector<TotalsRow> finish() {
    if (!closed_ && in_doubt_.empty()) {
      std::erase_if(found_, [](const TotalsRow& row) {
        return std::ranges::none_of(row.cells, &Cell::in_totals_row);
      });
    }
    found_.insert(found_.end(), in_doubt_.begin(), in_doubt_.end());
    std::ranges::sort(found_, {}, &TotalsRow::origin);
    return std::move(found_);
  }

 private:
  bool is_totals(std::span<const Cell> row) {
    if (std::ranges::any_of(row, &Cell::in_totals_row)) return true;
    const std::string_view label = label_of(row);
    const int named = figures_named(label);
    const auto formulas = std::ranges::count_if(row, &Cell::aggregates);
    if (formulas > 0 && (named != 0 || label.empty())) return true;
    if (formulas > 1 && formulas == std::ranges::count_if(row, is_numeric)) return true;

    if (label.empty()) {
      return all_are_labelled_ && all_.rows() > 2 && is_summed_up_by(row, kSum, 1);
    }
    const double share = (named & kSum) == 0 && opens_with_number(row) ? 1 : 0.5;
    // Where `max` has named a record before, it is a value of that column.
    return named != 0 && !labels_of_records_.contains(label) && is_summed_up_by(row, named, share);
  }

  bool is_summed_up_by(std::span<const Cell> row, int wanted, double share) {
    // A typed total is not kept up to date, but no record is called just that.
    const std::string_view label = label_of(row);
    const size_t gap = label.rfind(' ');
    const bool may_be_stale =
        (figures_named(label.substr(gap == std::string_view::npos ? 0 : gap + 1)) & kSum) != 0;
    return section_.is_summed_up_by(row, wanted, share, may_be_stale) ||
           all_.is_summed_up_by(row, wanted, share, may_be_stale);
  }

  bool is_in_doubt(std::span<const Cell> row) const {
    const std::string_view label = label_of(row);
    if (all_.rows() < 2 || labels_of_records_.contains(label)) return false;
    const int figure = figure_plainly_named(label);
    return figure != 0 && std::ranges::any_of(row, is_numeric) &&
           (figure == kSum || closed_ || !in_doubt_.empty() ||
            all_.spans(row, opens_with_number(row)));
  }

  TotalsRow kept(uint64_t origin, std::span<const Cell> row) {
    TotalsRow copy{origin, {row.begin(), row.end()}, texts_};
    for (Cell& cell : copy.cells) cell.text = texts_->emplace_back(cell.text);
    return copy;
  }

  Section all_;
  Section section_;
  bool section_is_over_ = false;
  // No record has come since the last row of totals.
  bool closed_ = false;
  bool all_are_labelled_ = true;
  std::set<std::string, std::less<>> labels_of_records_;
  std::vector<TotalsRow> found_;
  std::vector<TotalsRow> in_doubt_;  // since the last plain record
  std::shared_ptr<std::deque<std::string>> texts_ = std::make_shared<std::deque<std::string>>();
};

}  // namespace

std::string_view label_of(std::span<const Cell> row) {
  const auto label = std::ranges::find_if(row, [](const Cell& cell) {
    return !cell.blank() && cell.type == CellType::Text && !is_numeric(cell) &&
           !is_placeholder(cell.text);
  });
  return label == row.end() ? std::string_view() : label->text;
}

bool mentions_totals(std::string_view label) { return figures_named(label) != 0; }

bool may_be_totals(std::span<const Cell> row) {
  if (std::ranges::any_of(row,
                          [](const Cell& cell) { return cell.aggregates || cell.in_totals_row; })) {
    return true;
  }
  const std::string_view label = label_of(row);
  return label.empty() ? filled_cells(row) > 0 && row.front().blank() : mentions_totals(label);
}

std::vector<TotalsRow> find_totals(const RowWalk& walk) {
  TotalsSearch search;
  walk([&](uint64_t origin, std::span<const Cell> row) { return search.take(origin, row); });
  return search.finish();
}

std::vector<TotalsRow> find_totals(size_t first, size_t end, const RowGetter& row_at) {
  size_t looked_at = 0;
  for (size_t last = end; last > first && looked_at < kClosingRows; --last) {
    const std::vector<Cell> closing = row_at(last - 1);
    looked_at += closing.empty() ? 0 : 1;
    if (!may_be_totals(closing)) continue;
    return find_totals([&](const RowVisitor& visit) {
      for (size_t row = first; row < end; ++row) visit(row, row_at(row));
    });
  }
  return {};
}

bool is_among(std::span<const TotalsRow> totals, uint64_t origin) {
  return std::ranges::binary_search(totals, origin, {}, &TotalsRow::origin);
}

}  // namespace tare::io
