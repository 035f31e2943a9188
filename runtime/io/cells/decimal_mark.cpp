// Weighs the evidence for each decimal mark.
#include "runtime/io/cells/decimal_mark.h"

#include "runtime/io/cells/number_text.h"

namespace tare::io {

std::optional<DecimalMark> corrected_mark(DecimalMark guess, const DecimalEvidence& evidence,
                                          bool point_if_unsure) {
  if (guess.standing != DecimalMark::Guessed) return {};
  const bool guess_mattered = evidence.unsure + evidence.swayed > 0;
  if (evidence.disagree > 0) {
    if (evidence.agree == 0 && !guess_mattered) return {};
    return DecimalMark{evidence.disagree > evidence.agree ? other_mark(guess.mark) : guess.mark};
  }
  if (evidence.agree > 0 || !guess_mattered) return {};
  if (evidence.unsure > 0 && !point_if_unsure) return DecimalMark{'.', DecimalMark::Unknown};
  if (guess.mark == '.') return {};
  return DecimalMark{'.'};
}

}  // namespace tare::io
