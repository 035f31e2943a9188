// Counts lines and columns from 0, as the editor does.
#include "tools/page/assistance.h"

#include "runtime/analysis/records/fields.h"

namespace tare::page {
namespace {

Record editor_place(const Source& source, uint32_t offset) {
  const LineColumn place = source.locate(offset);
  return {{"line", records::count(place.line - 1)}, {"ch", records::count(place.utf16_column - 1)}};
}

Record editor_range(const Span& span) {
  return {{"from", editor_place(*span.source, span.begin)},
          {"to", editor_place(*span.source, span.end)}};
}

Record mistake_entry(const Diagnostic& mistake, const Source* source) {
  Record entry{{"message", mistake.message},
               {"help", mistake.help},
               {"isError", mistake.severity == Severity::Error}};
  if (!mistake.labels.empty()) {
    const Span& span = mistake.labels.front().span;
    entry.push_back({"place", span.place()});
    if (span.source == source) entry.push_back({"range", editor_range(span)});
  }
  if (const auto& fix = mistake.fix; fix && fix->span.source == source) {
    entry.push_back(
        {"fix", Record{{"range", editor_range(fix->span)}, {"text", fix->replacement}}});
  }
  return entry;
}

Record completion_entry(const assist::Completion& item) {
  return {{"label", item.label}, {"detail", item.detail}, {"text", item.insert}};
}

}  // namespace

Record assistance(const assist::Analysis& analysis, const Request& asked) {
  const Source* const source = analysis.source(asked.name);
  Record answer{Field{
      "mistakes",
      records::list_of(worded_for(Controls::Host, analysis.diagnostics()),
                       [&](const Diagnostic& mistake) { return mistake_entry(mistake, source); })}};
  if (source == nullptr || asked.offset < 0 || asked.offset > std::ssize(source->text()))
    return answer;
  const auto offset = static_cast<uint32_t>(asked.offset);
  const assist::Completions offered = analysis.complete(asked.name, offset);
  if (!offered.items.empty()) {
    answer.push_back({"replaces", editor_range({source, offered.begin, offered.end})});
    answer.push_back({"completions", records::list_of(offered.items, completion_entry)});
  }
  if (const auto hover = analysis.hover(asked.name, offset)) {
    answer.push_back({"hover", Record{{"signature", hover->signature},
                                      {"measure", hover->measure},
                                      {"doc", hover->doc}}});
  }
  return answer;
}

}  // namespace tare::page
