// Keeps an evaluation's knobs in step with each request, and answers with what has changed.
#include "tools/page/page.h"

#include <optional>
#include <utility>

#include "runtime/analysis/explain/explain.h"
#include "runtime/analysis/records/fields.h"
#include "runtime/session/live/live_evaluation.h"
#include "support/json/json.h"
#include "tools/page/drawings.h"
#include "tools/page/html.h"
#include "tools/page/request.h"
#include "tools/page/results.h"
#include "tools/page/what_ifs.h"

namespace tare::page {
namespace {

// As an object, leaving out the pieces that the browser holds.
JsonText changes_of(const overview::State& state, const overview::State& held) {
  JsonObject changes;
  for (const auto& [name, piece] : state) {
    if (const auto known = held.find(name); known == held.end() || known->second != piece)
      changes.add(name, piece);
  }
  return changes.written();
}

}  // namespace

std::string report_html(Evaluation& evaluation, const WhatIfs& what_ifs) {
  Applied applied;
  apply_what_ifs(evaluation, what_ifs, applied);
  Results results(evaluation, overview::kReportSizes);
  JsonObject answer;
  answer.add("layout", results.layout()).add("state", changes_of(results.state({}), {}));
  return html_around(answer.written(), what_ifs, false);
}

struct LivePage::Parts {
  LiveEvaluation& live;
  WhatIfs first_what_ifs;
  Applied applied;
  std::optional<Results> results;
  int64_t version = 1;
  std::string file_problem;
  // The latest state that was sent, and its number.
  overview::State sent;
  int64_t serial = 0;

  JsonObject new_answer() const {
    JsonObject answer;
    answer.add("version", records::count(version));
    return answer;
  }

  JsonText failure(const Error& problem) const { return with_problem(new_answer(), problem); }

  JsonText refusal(const RefusedWhatIf& refused) const {
    const Record about{{"knob", refused.knob()}, {"problem", std::string(refused.what())}};
    return with_problem(new_answer().add("refused", about), refused);
  }

  JsonText with_problem(JsonObject answer, const Error& problem) const {
    return answer.add("problem", file_problem.empty() ? problem.what() : file_problem).written();
  }

  JsonText answer(const Request& request) {
    apply_what_ifs(live.current(), request.what_ifs, applied);
    overview::State state = results->state(request.views);
    const bool has_layout = request.version == version;
    if (!has_layout || request.since != serial) sent.clear();
    JsonObject answer = new_answer();
    answer.add("serial", records::count(++serial));
    if (!file_problem.empty()) answer.add("problem", file_problem);
    if (!has_layout) answer.add("layout", results->layout());
    answer.add("state", changes_of(state, sent));
    sent = std::move(state);
    return answer.written();
  }
};

LivePage::LivePage(LiveEvaluation& live, WhatIfs what_ifs, int64_t first_version)
    : parts_(std::make_unique<Parts>(live, std::move(what_ifs))) {
  parts_->version = first_version;
  apply_what_ifs(live.current(), parts_->first_what_ifs, parts_->applied);
  parts_->results.emplace(live.current(), overview::kLiveSizes);
}

LivePage::~LivePage() = default;

bool LivePage::reload() {
  Parts& parts = *parts_;
  if (!parts.live.is_stale()) return false;
  parts.results.reset();
  try {
    // The next request sets them again, so a what-if that has lost its knob cannot block a save.
    apply_what_ifs(parts.live.current(), {}, parts.applied);
    parts.applied.scenario.clear();
    parts.live.reload();
    parts.file_problem.clear();
  } catch (const Error& problem) {
    parts.file_problem = problem.what();
  }
  parts.results.emplace(parts.live.current(), overview::kLiveSizes);
  ++parts.version;
  return true;
}

int64_t LivePage::version() const { return parts_->version; }

bool LivePage::has_broken_files() const { return !parts_->file_problem.empty(); }

Evaluation& LivePage::evaluation() { return parts_->live.current(); }

Evaluation& LivePage::under(const WhatIfs& what_ifs) {
  apply_what_ifs(evaluation(), what_ifs, parts_->applied);
  return evaluation();
}

std::string LivePage::html() {
  JsonText answer;
  try {
    answer = parts_->answer({.what_ifs = parts_->first_what_ifs});
  } catch (const Error& problem) {
    answer = parts_->failure(problem);
  }
  return html_around(answer, parts_->first_what_ifs, true);
}

std::string LivePage::waiting_html(int64_t version) const {
  return html_around(JsonObject().add("version", records::count(version)).written(),
                     parts_->first_what_ifs, true);
}

std::string LivePage::state(std::string_view request) {
  try {
    return parts_->answer(read_request(request)).text();
  } catch (const RefusedWhatIf& refused) {
    return parts_->refusal(refused).text();
  } catch (const Error& problem) {
    return parts_->failure(problem).text();
  }
}

std::string LivePage::explain(std::string_view request) {
  try {
    const Request asked = read_request(request);
    apply_what_ifs(parts_->live.current(), asked.what_ifs, parts_->applied);
    // On a copy, since explaining holds the fits still for good.
    Explanation explanation = tare::explain(*parts_->live.current().copy(), asked.name);
    credit_what_ifs(parts_->live.current(), parts_->applied.knobs, explanation.tree);
    return to_json(explanation_drawing(explanation));
  } catch (const Error& problem) {
    return parts_->failure(problem).text();
  }
}

}  // namespace tare::page
