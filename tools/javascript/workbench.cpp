// The engine of the workbench: answers the page as `tare serve` does, from files in memory.
#include <memory>

#include "runtime/analysis/records/fields.h"
#include "runtime/session/live/live_evaluation.h"
#include "support/json/json.h"
#include "support/platform/web/exports.h"
#include "support/platform/web/host.h"
#include "tools/command/output/patch_note.h"
#include "tools/page/analyses.h"
#include "tools/page/editing.h"
#include "tools/page/starter.h"

namespace tare::workbench {
namespace {

Value as_value(const std::string& text) { return text; }

// The rules for the data file `asked.name`, to be kept at `asked.text`.
Record starter_for(const page::Request& asked) {
  return page::starter_record({.data_path = asked.name, .rule_path = asked.text});
}

bool report_progress(std::string_view /*stage*/, double fraction) {
  web::host().call<void>("progress", fraction);
  return true;
}

class Project {
 public:
  Project(const std::string& rule_path, int64_t first_version)
      : rule_path_(rule_path),
        first_version_(first_version),
        editing_(rule_path, {}, cli::patch_note, true) {}

  std::string answer(const std::string& route, const std::string& request) {
    // These need no results, which may be what takes too long.
    if (route == "sources" || route == "edit" || route == "assist")
      return editing_.answer(route, request, nullptr);
    try {
      bring_up_to_date();
    } catch (const Error&) {
      if (!page::Editing::answers(route)) throw;
    }
    if (page::Editing::answers(route)) return editing_.answer(route, request, page_.get());
    if (route == "state") return page_->state(request);
    if (route == "explain") return page_->explain(request);
    if (route == "inputs")
      return to_json(
          Record{Field{"files", records::list_of(page_->evaluation().input_files(), as_value)}});
    return page::analysis_json(*unset_copy(), request);
  }

 private:
  void bring_up_to_date() {
    if (page_) {
      page_->reload();
      return;
    }
    live_ = std::make_unique<LiveEvaluation>(
        load_rules({.path = rule_path_, .files = editing_.files()}),
        EvaluationOptions{.controls = Controls::Host, .progress = report_progress});
    page_ = std::make_unique<page::LivePage>(*live_, page::WhatIfs(), first_version_);
  }

  std::unique_ptr<Evaluation> unset_copy() {
    std::unique_ptr<Evaluation> copy = page_->evaluation().copy();
    copy->unset_all();
    return copy;
  }

  std::string rule_path_;
  int64_t first_version_;
  page::Editing editing_;
  std::unique_ptr<LiveEvaluation> live_;
  std::unique_ptr<page::LivePage> page_;  // null until the rules have been read without a mistake
};

std::string answer_page(const std::string& route, const std::string& request) {
  static std::unique_ptr<Project> project;
  try {
    if (route == "analyses") return page::analyses_json();
    if (route == "init") return to_json(starter_for(page::read_request(request)));
    if (route == "open") {
      const page::Request asked = page::read_request(request);
      project = std::make_unique<Project>(asked.name, asked.version);
      return "{}";
    }
    if (!project) throw Error(error("no rules are open"));
    return project->answer(route, request);
  } catch (const Error& problem) {
    return page::problem_json(problem);
  } catch (const std::bad_alloc&) {
    return page::problem_json(Error(error("there is not enough memory to finish")));
  }
}

}  // namespace

EMSCRIPTEN_BINDINGS(workbench) { emscripten::function("answerPage", &answer_page); }

}  // namespace tare::workbench
