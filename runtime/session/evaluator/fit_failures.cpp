// Words each way in which a fit can fail, with what to do about it.
#include "runtime/session/evaluator/fit_failures.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/text/wording.h"

namespace tare {
namespace {

constexpr size_t kMostUnknownsNamed = 12;
constexpr size_t kMostTanglesNamed = 5;

std::string listed_unknowns(const FitUnknowns& unknowns, std::span<const size_t> some) {
  std::vector<std::string> names;
  names.reserve(some.size());
  for (const size_t at : some) names.push_back(printable(unknowns.name(at)));
  return list_names(names, "and", kMostUnknownsNamed);
}

Diagnostic tangled(const Fit& fit, const FitUnknowns& unknowns,
                   std::span<const std::vector<size_t>> tangles) {
  const std::vector<size_t>& first = tangles.front();
  Diagnostic problem =
      error(fmt::format("the rows cannot tell {} apart", listed_unknowns(unknowns, first)))
          .at(fit.span)
          .note(
              "a change to one can be undone by the others, as when two keywords always come "
              "together, or every row has both a base and a category");
  const size_t named = std::min(tangles.size(), kMostTanglesNamed);
  for (const std::vector<size_t>& tangle : tangles.subspan(1, named - 1))
    problem.note(fmt::format("the same goes for {}", listed_unknowns(unknowns, tangle)));
  if (named < tangles.size())
    problem.note(fmt::format("and for {}",
                             counted(static_cast<int64_t>(tangles.size() - named), "more set")));
  const auto row = std::ranges::find_if(first, [&](size_t at) { return unknowns.is_of_a_row(at); });
  return problem.offer(Hint::Kind::PinOne,
                       unknowns.name(row == first.end() ? first.front() : *row));
}

}  // namespace

Diagnostic fit_failure(const Fit& fit, const FitUnknowns& unknowns, const fit::Solution& solution) {
  const std::string listed = listed_unknowns(unknowns, solution.blamed);
  if (solution.status == fit::Status::NotConverged) {
    return error(fmt::format("the search for {} did not settle", listed))
        .at(fit.span)
        .suggest("give each a value nearer the answer to start from, or a `range:`");
  }
  std::vector<std::vector<size_t>> tangles = solution.tangles;
  std::erase_if(tangles, [](const std::vector<size_t>& tangle) { return tangle.size() == 1; });
  if (!tangles.empty()) return tangled(fit, unknowns, tangles);
  Diagnostic problem = error(fmt::format("the rows cannot determine {}", listed)).at(fit.span);
  if (solution.residuals.size() < unknowns.size()) {
    return problem.suggest(fmt::format("{} cannot fix {}; add rows, or fit fewer params",
                                       counted(std::ssize(solution.residuals), "equation"),
                                       counted(static_cast<int64_t>(unknowns.size()), "unknown")));
  }
  return problem.suggest(solution.blamed.size() == 1 || !solution.tangles.empty()
                             ? "a small change to it changes no equation; it may be unused, "
                               "hidden by `round`, `floor` or `if`, or need another value to "
                               "start from"
                             : "a change to one can be undone by the others, as when two columns "
                               "are in proportion, or is hidden by rounding; fit fewer of them");
}

Diagnostic fit_of_zeros(const Fit& fit, const FitUnknowns& unknowns) {
  std::vector<size_t> all(unknowns.size());
  std::iota(all.begin(), all.end(), 0);
  return error(fmt::format("the rows cannot determine {}: the equations hold only if {} 0",
                           listed_unknowns(unknowns, all), all.size() == 1 ? "it is" : "all are"))
      .at(fit.span)
      .suggest(
          "nothing says how large the answer is; compare with a known amount, such as a "
          "cost, or give one param a value and fit the others");
}

Diagnostic unusable_row(const Fit& fit, const FitMiss& row) {
  std::string reason = fmt::format("a {} loss divides by the right side, which is 0", fit.loss);
  const char* otherwise = "use another `loss:`";
  if (!std::isfinite(row.left - row.right)) {
    reason = "a side is infinite at the starting values";
    otherwise = "give the params other values to start from";
  } else if (row.right != 0) {
    reason = fmt::format(
        "a ratio loss needs both sides {} 0, and no values were found that bring the left side "
        "there",
        row.right > 0 ? "above" : "below");
  }
  const std::string called = row.name.empty() ? "" : fmt::format(" ({})", printable(row.name));
  return error(fmt::format("this fit cannot use {}: {}",
                           row.key.empty() ? "its equation" : "`" + row.key + "`" + called, reason))
      .in_data(row.place)
      .at(fit.span)
      .suggest(fmt::format("leave the row out with `where`, or {}", otherwise));
}

}  // namespace tare
