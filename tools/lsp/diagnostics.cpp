// Places a document's findings in it, and offers the fixes that they carry.
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "grammar/parse.h"
#include "runtime/tables/data_place.h"
#include "support/platform/paths.h"
#include "tools/lsp/requests.h"
#include "tools/lsp/uri.h"

namespace tare::lsp {
namespace {

// The `import`s of the document and of the files that it brings in, read only if they are needed.
class ImportLines {
 public:
  explicit ImportLines(const Document& document) : document_(document) {}

  // The document's own `import` that leads to `source`, if there is one.
  Span leading_to(const Source& source) {
    if (via_.empty()) follow(document_.source(), {});
    return via_[&source];
  }

 private:
  void follow(const Source& source, Span first) {
    if (!via_.emplace(&source, first).second) return;
    Diagnostics ignored;
    const syntax::File file = parse_file(source.shared_from_this(), ignored);
    for (const syntax::Declaration& declaration : file.declarations) {
      const auto* import = std::get_if<syntax::Import>(&declaration.what);
      if (import == nullptr || !import->path) continue;
      const auto path = std::filesystem::path(source.name()).parent_path() / import->path->text;
      if (const Source* next = document_.analysis->source(path_text(path)))
        follow(*next, first ? first : import->path->span);
    }
  }

  const Document& document_;
  std::map<const Source*, Span> via_;
};

// Nothing for a place in a workbook.
std::optional<Location> data_location(const std::string& place) {
  if (!std::filesystem::path(place).is_absolute()) return std::nullopt;
  const std::optional<io::FileLine> found = io::file_line_of(place);
  if (!found || found->line == 0) return std::nullopt;
  const uint32_t line = found->line - 1;
  return Location{uri_of_path(found->file), {{line, 0}, {line, 0}}};
}

// Paths as they would be written in the document.
std::string without_folder(std::string text, const Document& document) {
  const std::string folder = document.path.substr(0, document.path.rfind('/') + 1);
  if (folder.size() <= 1) return text;
  for (size_t at = 0; (at = text.find(folder, at)) != std::string::npos;)
    text.erase(at, folder.size());
  return text;
}

// The `from` of the table whose file a data error is in.
Span table_reading(const Document& document, const std::string& data_place) {
  const auto model = document.analysis->model();
  if (!model) return {};
  for (const Table& table : model->tables) {
    const std::string_view fixed = std::string_view(table.path).substr(0, table.path.find('*'));
    if (table.path_span && data_place.starts_with(fixed)) return table.path_span;
  }
  return {};
}

class FindingPlacer {
 public:
  FindingPlacer(const Workspace& workspace, const EditorAbilities& editor, const Document& document)
      : workspace_(workspace),
        editor_(editor),
        document_(document),
        source_(&document.source()),
        imports_(document) {}

  // Null for one that belongs only to a file that imports the document.
  Json place(const Finding& finding) {
    const Diagnostic& diagnostic = finding.diagnostic;
    const Span main = diagnostic.labels.empty() ? table_reading(document_, diagnostic.data_place)
                                                : diagnostic.labels.front().span;
    const Span shown = span_here(main, diagnostic);
    if (main && !shown && std::filesystem::path(main.source->name()).is_absolute()) return nullptr;
    std::string message = full_message(diagnostic);
    if (main && shown != main) message = fmt::format("in {}: {}", main.place(), message);
    Json placed = {{"range", range_in(document_, shown ? shown : Span{source_})},
                   {"severity", diagnostic.severity == Severity::Error ? 1 : 2},
                   {"source", "tare"},
                   {"message", without_folder(std::move(message), document_)}};
    if (editor_.related_places) placed["relatedInformation"] = related(finding, shown);
    return placed;
  }

 private:
  Span span_here(Span main, const Diagnostic& diagnostic) {
    if (!main || main.source == source_) return main;
    for (const Label& label : diagnostic.labels) {
      if (label.span.source == source_) return label.span;
    }
    return imports_.leading_to(*main.source);
  }

  Json related(const Finding& finding, Span shown) const {
    Json places = Json::array();
    const auto add = [&](const std::optional<Location>& location, const std::string& text) {
      if (location)
        places.push_back({{"location", *location}, {"message", without_folder(text, document_)}});
    };
    for (const Label& label : finding.diagnostic.labels) {
      if (label.span != shown)
        add(workspace_.locate(label.span), label.text.empty() ? "here" : label.text);
    }
    for (const DataLink& link : finding.links) add(data_location(link.place), link.text);
    return places;
  }

  const Workspace& workspace_;
  const EditorAbilities& editor_;
  const Document& document_;
  const Source* source_;
  ImportLines imports_;
};

Findings all_findings(const Document& document) {
  Findings findings = findings_of(document.analysis->diagnostics());
  if (const auto& more = document.run_findings)
    findings.insert(findings.end(), more->begin(), more->end());
  return findings;
}

std::string fix_title(const Fix& fix) {
  if (fix.replacement.empty()) return fmt::format("Remove `{}`", fix.span.one_line());
  if (fix.span.begin == fix.span.end)
    return fmt::format("Add `{}`", fix.replacement.substr(0, fix.replacement.find('\n')));
  return fmt::format("Change to `{}`", fix.replacement);
}

}  // namespace

Json diagnostics_of(const Workspace& workspace, const EditorAbilities& editor,
                    const Document& document) {
  FindingPlacer placer(workspace, editor, document);
  Json list = Json::array();
  for (const Finding& finding : all_findings(document)) {
    if (Json placed = placer.place(finding); !placed.is_null()) list.push_back(std::move(placed));
  }
  return list;
}

Json quick_fixes(const Request& request) {
  const Document& document = request.document;
  const auto asked = request.params.at("range").get<Range>();
  Json actions = Json::array();
  const Json::json_pointer only("/context/only");
  if (request.params.contains(only) && std::ranges::count(request.params[only], "quickfix") == 0)
    return actions;
  FindingPlacer placer(request.workspace, request.editor, document);
  for (const Finding& finding : all_findings(document)) {
    const std::optional<Fix>& fix = finding.diagnostic.fix;
    if (!fix || fix->span.source != &document.source()) continue;
    const Json placed = placer.place(finding);
    if (placed.is_null()) continue;
    // Anywhere on its lines will do.
    const auto range = placed["range"].get<Range>();
    if (range.end.line < asked.start.line || range.start.line > asked.end.line) continue;
    const Json edit = {{"range", range_in(document, fix->span)}, {"newText", fix->replacement}};
    Json action = {{"title", fix_title(*fix)}, {"kind", "quickfix"}, {"isPreferred", true}};
    action["diagnostics"].push_back(placed);
    action["edit"]["changes"][document.uri].push_back(edit);
    actions.push_back(std::move(action));
  }
  return actions;
}

}  // namespace tare::lsp
