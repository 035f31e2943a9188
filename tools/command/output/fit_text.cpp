// The results of fits as a person reads them.
#include <fmt/format.h>

#include <cmath>
#include <string>

#include "runtime/analysis/explain/explain.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"
#include "tools/command/output/fit_report.h"

namespace tare::cli {
namespace {

constexpr size_t kMostParamsInBrief = 24;
constexpr size_t kMostUnread = 100;

std::string amount(double value, const Format& format, bool with_measure = true) {
  return printable(show_value(value, format, with_measure));
}

std::string heading(const FitResult& fit, Style style) {
  std::string about = counted(fit.rows, "row");
  if (fit.skipped > 0) about += fmt::format(", {} skipped", with_commas(fit.skipped));
  if (fit.loss != "squared") about += fmt::format(", {} loss", fit.loss);
  if (fit.exact) about += ", exact";
  return fmt::format("{} at {} ({})\n", style.paint(Tone::Strong, "fit"),
                     printable(fit.span.place()), about);
}

std::string param_text(const FittedParam& param, bool exact, Style style) {
  std::string text = fmt::format("  {} = {}", style.paint(Tone::Strong, printable(param.name)),
                                 amount(param.value, param.format));
  if (param.pinned) return text + " (set, not fitted)\n";
  if (param.at_bound) return text + style.paint(Tone::Caution, " (at the end of its range)") + '\n';
  if (!param.error || exact) return text + '\n';
  text += " " + standard_error_text(*param.error, param.format);
  if (*param.error > std::abs(param.value))
    text += style.paint(Tone::Caution, " (the rows cannot tell this from 0)");
  return text + '\n';
}

std::string brief_text(const FitResult& fit, size_t most_params, Style style) {
  std::string text = heading(fit, style);
  const size_t listed = fit.params.size() > most_params + 1 ? most_params : fit.params.size();
  for (const FittedParam& param : std::span(fit.params).first(listed))
    text += param_text(param, fit.exact, style);
  if (listed < fit.params.size())
    text += fmt::format("  and {} more, which `tare fit` lists\n",
                        with_commas(static_cast<int64_t>(fit.params.size() - listed)));
  if (!fit.unread.empty()) {
    text +=
        fmt::format("  no equation reads {}, so {}\n",
                    printable(list_names(fit.unread, "and", std::min(most_params, kMostUnread))),
                    fit.unread.size() == 1 ? "it keeps its value" : "they keep their values");
  }
  if (fit.exact) return text;
  text += "  typical error " + amount(fit.rmse, fit.error_format);
  if (fit.r2) text += fmt::format(", R² {:.4f}", *fit.r2);
  return text + '\n';
}

std::string miss_text(const FitMiss& miss, bool as_share, Style style) {
  std::string label = miss.key.empty() ? "" : style.paint(Tone::Strong, printable(miss.key));
  if (!miss.name.empty()) label += fmt::format(" ({})", printable(miss.name));
  if (!miss.place.empty()) label += (label.empty() ? "at " : " at ") + printable(miss.place);
  return fmt::format(
      "    {}{}{} against {}, {} too {}\n", label, label.empty() ? "" : ": ",
      amount(miss.left, miss.format), amount(miss.right, miss.format),
      as_share ? amount(std::abs((miss.left - miss.right) / miss.right), {.percent = true})
               : amount(std::abs(miss.left - miss.right), miss.format),
      miss.left > miss.right ? "high" : "low");
}

std::string full_text(const FitResult& fit, Style style) {
  std::string text = brief_text(fit, fit.params.size() + fit.unread.size(), style);
  if (!fit.leave_one_out_rmse) {
    text += "  too few rows to tell how well it predicts a new one\n";
  } else if (!fit.exact) {
    text += fmt::format("  typical error {} on a row left out of the fit\n",
                        amount(*fit.leave_one_out_rmse, fit.error_format));
  }
  if (!fit.worst.empty()) text += "  furthest off:\n";
  for (const FitMiss& miss : fit.worst) text += miss_text(miss, fit.loss == "ratio", style);
  return text;
}

}  // namespace

std::string fits_text(FitResults fits, Style style) {
  if (fits.empty())
    return "no fits to run; one looks like `fit rate for u in units: rate * u.hp == u.cost`\n";
  std::string text;
  for (const FitResult& fit : fits) text += (text.empty() ? "" : "\n") + full_text(fit, style);
  return text;
}

std::string fits_summary(FitResults fits, Style style) {
  std::string text;
  for (const FitResult& fit : fits) text += brief_text(fit, kMostParamsInBrief, style);
  return text;
}

}  // namespace tare::cli
