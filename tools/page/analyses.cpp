// Runs an analysis under a page's what-ifs, and cuts its result to a size that a browser can show.
#include "tools/page/analyses.h"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/analysis/records/fields.h"
#include "runtime/analysis/records/sections.h"
#include "runtime/analysis/registry/registry.h"
#include "runtime/session/evaluation.h"
#include "support/json/json.h"
#include "tools/page/request.h"
#include "tools/page/what_ifs.h"

namespace tare::page {
namespace {

constexpr size_t kMostResultRows = 500;
constexpr size_t kMostResultTables = 100;

void refuse_file_options(const registry::Analysis& analysis, const registry::Request& request) {
  const auto writes = [&](const registry::Option& option) {
    return option.writes_files && request.has(option.name);
  };
  if (analysis.writes_files || std::ranges::any_of(analysis.options, writes)) {
    throw Error(error("the page cannot write to files")
                    .suggest(fmt::format("run `tare {}` for that", analysis.name)));
  }
  for (const registry::Option& option : analysis.options) {
    if (!option.reads_files || !request.has(option.name)) continue;
    throw Error(error(fmt::format("the page cannot use `{}`, which reads other files", option.name))
                    .suggest(fmt::format("run `tare {}` for that", analysis.name)));
  }
}

List text_list(const std::vector<std::string>& texts) { return {texts.begin(), texts.end()}; }

Record section_record(const records::Section& section) {
  const size_t shown = std::min(section.rows.size(), kMostResultRows);
  return {{"title", section.title},
          {"headings", text_list(section.headings)},
          {"rows", records::list_of(std::span(section.rows).first(shown), text_list)},
          {"more", records::count(section.rows.size() - shown)}};
}

}  // namespace

std::string analyses_json() {
  List offered;
  for (size_t at = 0; const Value& description : registry::descriptions()) {
    if (!registry::analyses()[at++]->writes_files) offered.push_back(description);
  }
  return to_json(offered);
}

std::string analysis_json(Evaluation& evaluation, std::string_view request) {
  const Request asked = read_request(request);
  const registry::Analysis& analysis = registry::analysis_named(asked.name);
  registry::Request options(analysis, registry::request_from_json(asked.options));
  refuse_file_options(analysis, options);
  options.most_listed = kMostResultRows;

  Applied applied;
  apply_what_ifs(evaluation, asked.what_ifs, applied);
  const Record result = analysis.run(evaluation, options);
  const std::vector<records::Section> sections = records::sections_of(result);
  const size_t shown = std::min(sections.size(), kMostResultTables);
  return to_json(
      Record{{"sections", records::list_of(std::span(sections).first(shown), section_record)},
             {"more", records::count(sections.size() - shown)},
             {"record", result}});
}

}  // namespace tare::page
