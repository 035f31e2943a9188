// The page that shows a rule file's results: as one file, or live, as the answers to a browser.
//
// The live page makes these requests, at addresses relative to its own:
//
//   GET  ./              `LivePage::html`
//   POST state           `LivePage::state`    {"set": {"KNOB": "VALUE", ...}}
//   POST explain         `LivePage::explain`  {"set": {...}, "name": "TABLE.KEY.COLUMN"}
//   GET  analyses        `analyses_json`
//   POST analyze         `analysis_json`      {"set": {...}, "name": "solve", "options": {...}}
//   POST stop            ends the analysis that is running
//   POST stop-all        ends all work; what it cuts short is answered with {"stopped": true}
//   GET  progress        {"fraction": F} of the step in hand, or null
//   GET  wait?version=N  {"version": M, "dropped": [PATH, ...]}, once `LivePage::version` is not N,
//                        or after a while
//
// Each request carries every what-if, so tabs do not disturb each other. A state request may add
// "version" and "since", the "version" and "serial" of the last answer, to be sent only what has
// changed, and "views", which says how tables are sorted and filtered. Answers are JSON. One
// that could not be worked out has "problem", a diagnostic as text, in place of results. If the
// cause is a what-if that cannot be set, it also has "refused": {"knob": ..., "problem": ...}.
//
// `editing.h` lists the requests about files.
//
// For tests, the page marks its parts:
//
//   input[data-slider=PARAM], [data-knob=PARAM]  a slider; its box, list or tick box
//   [data-cell="TABLE.KEY.COLUMN"], [data-let=NAME]  its text is the value
//   select[data-scenario]  the menu of scenarios
//   [data-check=NAME][data-status=passed|failed|empty]
//   [data-problem], [data-arguments], [data-explain]  the banner, the `--set`s, the explanation
//   [data-analysis=NAME], [data-option=NAME], [data-analysis-result]  a tab, a box, the result
//   body[data-busy=true|false]  whether an answer is awaited
//   body[data-results=current|working|stale]  whether the results on show can be trusted
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace tare {
class Evaluation;
class LiveEvaluation;
}  // namespace tare

namespace tare::page {

// Knobs with their values, both as `--set` takes them.
using WhatIfs = std::map<std::string, std::string>;
// Among them, in place of a knob, it names the scenario that the others are set over.
inline constexpr const char* kScenarioKey = "--scenario";

// One file that needs no other. Sets the what-ifs, and names them on the page. Throws `Error`.
std::string report_html(Evaluation& evaluation, const WhatIfs& what_ifs = {});

// One thread at a time. It alone sets the evaluation's knobs, and reloads it.
class LivePage {
 public:
  // A newly opened page starts from `what_ifs`. Throws `Error` if one cannot be set.
  explicit LivePage(LiveEvaluation& live, WhatIfs what_ifs = {}, int64_t first_version = 1);
  ~LivePage();

  // Reads the files again if one was saved, and says whether `version` has moved on. A broken file
  // moves it too: answers then have a "problem" until it is mended.
  bool reload();
  int64_t version() const;
  bool has_broken_files() const;

  // The last that worked, with whatever knobs it was last given.
  Evaluation& evaluation();
  // Throws `Error` if one cannot be set.
  Evaluation& under(const WhatIfs& what_ifs);

  // None of these throws `Error`. `request` is a request's body.
  std::string html();
  // With no results, which the page then asks for. Safe from any thread.
  std::string waiting_html(int64_t version) const;
  std::string state(std::string_view request);
  std::string explain(std::string_view request);

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tare::page
