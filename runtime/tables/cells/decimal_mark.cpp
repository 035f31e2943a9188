// Weighs the evidence for each decimal mark, so that no slip of the finger can decide it.
#include "runtime/tables/cells/decimal_mark.h"

#include "runtime/tables/cells/number_text.h"

namespace tare::io {
namespace {

// Of numbers with three decimals about one in ten ends in 0 and so shows its mark. Slips are rarer.
constexpr uint64_t kMostUnsureForEachSure = 20;

}  // namespace

DecimalBallot::DecimalBallot(char guess, bool usually_point,
                             std::span<const DecimalEvidence> columns)
    : guess_(guess), usually_point_(usually_point), columns_(columns) {
  for (const DecimalEvidence& column : columns) all_.add(column);
}

DecimalMark DecimalBallot::winner() const {
  if (all_.agree + all_.disagree == 0) {
    return {'.', all_.unsure > 0 && !usually_point_ ? DecimalMark::Unknown : DecimalMark::Settled};
  }
  const char leader = all_.disagree > all_.agree ? other_mark(guess_) : guess_;
  const bool contested = all_.agree > 0 && all_.disagree > 0;
  if (contested || has_enough_for(leader)) return {leader};
  return {other_mark(leader), DecimalMark::Doubted};
}

bool DecimalBallot::has_enough_for(char mark) const {
  if (all_.unsure == 0 || (mark == '.' && usually_point_)) return true;
  uint64_t support = 0;
  uint64_t thousands = 0;
  for (const DecimalEvidence& column : columns_) {
    const uint64_t sure = mark == guess_ ? column.agree : column.disagree;
    const uint64_t grouped = mark == guess_ ? column.grouped : column.unsure - column.grouped;
    // A few `1,5` among many `1.250` in one column look like slips.
    if (sure >= grouped && sure * kMostUnsureForEachSure >= column.unsure) support += sure;
    thousands += grouped;
  }
  return support > 1 || (support == 1 && all_.unsure == 1 && thousands == 0 && !usually_point_);
}

bool DecimalBallot::guess_stands_for(DecimalMark mark) const {
  if (mark.standing != DecimalMark::Settled) return false;
  return mark.mark == guess_ ? all_.disagree == 0 : all_.agree + all_.unsure + all_.swayed == 0;
}

bool DecimalBallot::is_open() const {
  const uint64_t for_comma = guess_ == ',' ? all_.agree : all_.disagree;
  if (for_comma == 0 && (usually_point_ || all_.agree + all_.disagree == 0)) return false;
  return all_.unsure + all_.swayed > 0 || (all_.agree > 0 && all_.disagree > 0);
}

DecimalMark DecimalBallot::winner_within(const DecimalBallot& all_rows) const {
  const uint64_t with_comma = guess_ == '.' ? all_.grouped : all_.unsure - all_.grouped;
  const DecimalMark of_all = all_rows.winner();
  if (all_.agree + all_.disagree == 0 && with_comma + all_.swayed > 0 && of_all.mark == ',' &&
      of_all.standing == DecimalMark::Settled) {
    return {'.', DecimalMark::Unknown};
  }
  return winner();
}

}  // namespace tare::io
