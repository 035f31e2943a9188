// Gives each place as lines and columns, so that the records need no source text kept alive.
#include "runtime/analysis/records/diagnostics.h"

#include <optional>
#include <string>

#include "runtime/analysis/records/fields.h"

namespace tare::records {
namespace {

Record place_with(const Span& span, const char* field, const std::string& text) {
  const LineColumn begin = span.source->locate(span.begin);
  const LineColumn end = span.source->locate(span.end);
  return {{"file", span.source->name()},     {"line", count(begin.line)},
          {"column", count(begin.column)},   {"end_line", count(end.line)},
          {"end_column", count(end.column)}, {field, text}};
}

Record label_record(const Label& label) { return place_with(label.span, "text", label.text); }

Record diagnostic_record(const Diagnostic& diagnostic) {
  const std::optional<Fix>& fix = diagnostic.fix;
  return {{"severity", std::string(diagnostic.severity == Severity::Error ? "error" : "warning")},
          {"message", diagnostic.message},
          {"help", or_missing(diagnostic.help)},
          {"notes", List(diagnostic.notes.begin(), diagnostic.notes.end())},
          {"data_place", or_missing(diagnostic.data_place)},
          {"labels", list_of(diagnostic.labels, label_record)},
          {"fix", fix && fix->span ? Value(place_with(fix->span, "replacement", fix->replacement))
                                   : Value()}};
}

}  // namespace

List diagnostics_list(const Diagnostics& diagnostics) {
  return list_of(diagnostics, diagnostic_record);
}

}  // namespace tare::records
