// An edit only marks what is out of date, so a burst of them costs one analysis.
#include "tools/lsp/workspace.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <utility>

#include "support/platform/paths.h"
#include "tools/lsp/importers.h"
#include "tools/lsp/uri.h"

namespace tare::lsp {
namespace {

constexpr std::chrono::milliseconds kPauseBeforeRun{150};
constexpr std::chrono::milliseconds kBetweenLooks{250};
constexpr std::chrono::milliseconds kWhileRunning{20};
// Some work, such as reading a large file, is slow to stop. Runs must not pile up behind it.
constexpr std::chrono::seconds kLongestWaitForOldRun{5};

void forget_run(Document& document) {
  if (document.run) document.run->cancel();
  document.run_findings.reset();
  document.run_due.reset();
  document.needs_publishing = true;
}

void mark_outdated(Document& document) {
  forget_run(document);
  document.needs_analysis = true;
}

void advance_run(Document& document, const FileAccess& allowed) {
  if (document.run_due) {
    const bool old_run_lingers = document.run && !document.run->is_finished();
    const auto delay = old_run_lingers ? kLongestWaitForOldRun : std::chrono::seconds(0);
    if (Clock::now() < *document.run_due + delay) return;
    document.run_due.reset();
    document.run = std::make_unique<BackgroundRun>(document.analysis->model(), allowed);
  } else if (document.run && !document.run_findings) {
    document.run_findings = document.run->findings();
    if (document.run_findings && !document.run_findings->empty()) document.needs_publishing = true;
  }
}

std::unique_ptr<assist::Analysis> analysis_of(const std::string& path, const FileAccess& files) {
  return std::make_unique<assist::Analysis>(path, current_text(path, files), files);
}

int64_t errors_in(const assist::Analysis& analysis, const std::string& file) {
  const Source* source = analysis.source(file);
  return std::ranges::count_if(analysis.diagnostics(), [&](const Diagnostic& diagnostic) {
    return diagnostic.severity == Severity::Error && !diagnostic.labels.empty() &&
           diagnostic.labels.front().span.source == source;
  });
}

Range range_of(Span span) {
  return {position_at(*span.source, span.begin), position_at(*span.source, span.end)};
}

}  // namespace

uint32_t offset_in(const Document& document, Position position) {
  if (position.line == 0 && position.character > 0 && document.has_byte_order_mark())
    --position.character;
  return static_cast<uint32_t>(offset_at(document.source().text(), position));
}

Range range_in(const Document& document, Span span) {
  Range range = range_of(span);
  for (Position* end : {&range.start, &range.end}) {
    if (end->line == 0 && document.has_byte_order_mark()) ++end->character;
  }
  return range;
}

void Workspace::open(const std::string& uri, int64_t version, std::string text) {
  Document document{.uri = uri, .version = version};
  document.text = std::make_shared<const std::string>(std::move(text));
  if (const auto path = path_of_uri(uri)) {
    document.path = *path;
    document.neighbours = neighbours_of(*path);
  } else {
    // Its imports and data are looked for in the workspace.
    std::string name = uri;
    std::ranges::replace(name, '/', '_');
    std::error_code ignored;
    const std::filesystem::path folder =
        folders.empty() ? std::filesystem::current_path(ignored).string() : folders.front();
    document.path = path_text(folder / name);
  }
  document.identity = assist::identity_of(document.path);
  documents_.insert_or_assign(uri, std::move(document));
  edited_ = true;
}

void Workspace::edit(const std::string& uri, int64_t version, std::optional<Range> range,
                     std::string_view text) {
  const auto found = documents_.find(uri);
  if (found == documents_.end()) return;
  Document& document = found->second;
  std::string edited = *document.text;
  const size_t start = range ? offset_at(edited, range->start) : 0;
  const size_t end = range ? offset_at(edited, range->end) : edited.size();
  edited.replace(std::min(start, end), std::max(start, end) - std::min(start, end), text);
  document.text = std::make_shared<const std::string>(std::move(edited));
  document.version = version;
  mark_outdated(document);
  edited_ = true;
}

void Workspace::close(const std::string& uri) {
  documents_.erase(uri);
  edited_ = true;
}

std::vector<std::string> Workspace::neighbours_of(const std::string& path) const {
  std::set<std::string> near;
  add_rule_files_near(path, near);
  for (const auto& [uri, document] : documents_) near.insert(document.path);
  return possible_importers(path, near, unsaved_text());
}

void Workspace::note_save() {
  for (auto& [uri, document] : documents_) {
    std::vector<std::string> neighbours = neighbours_of(document.path);
    if (neighbours != document.neighbours) mark_outdated(document);
    document.neighbours = std::move(neighbours);
  }
}

void Workspace::look_at_files() {
  for (auto& [uri, document] : documents_) {
    if (document.needs_analysis) continue;
    if (document.rule_files.any_changed()) {
      mark_outdated(document);
    } else if (document.run && document.run->data_has_changed()) {
      forget_run(document);
      document.run_due = Clock::now() + kPauseBeforeRun;
    }
  }
  edited_ = false;
  next_look_ = Clock::now() + kBetweenLooks;
}

const Document* Workspace::open_at(const std::string& path) const {
  for (const auto& [uri, document] : documents_) {
    if (document.path == path) return &document;
  }
  const std::string identity = assist::identity_of(path);
  for (const auto& [uri, document] : documents_) {
    if (document.identity == identity) return &document;
  }
  return nullptr;
}

FileAccess Workspace::unsaved_text() const {
  return [this](const std::string& path) {
    if (FileAnswer answer = allowed ? allowed(path) : FileAnswer(); answer.refusal) return answer;
    const Document* document = open_at(path);
    return FileAnswer{.contents = document != nullptr ? document->text : nullptr};
  };
}

void Workspace::analyse(Document& document) {
  document.rule_files = FileStamps(unsaved_text());
  const FileAccess files = document.rule_files.recorder();
  auto best = std::make_unique<assist::Analysis>(document.path, *document.text, files);
  int64_t fewest = errors_in(*best, document.path);
  for (size_t next = 0; fewest > 0 && next < document.neighbours.size(); ++next) {
    auto wider = analysis_of(document.neighbours[next], files);
    if (wider->source(document.path) == nullptr || errors_in(*wider, document.path) >= fewest)
      continue;
    fewest = errors_in(*wider, document.path);
    best = std::move(wider);
  }
  outdated_.push_back(std::exchange(document.analysis, std::move(best)));
  document.needs_analysis = false;
  document.needs_publishing = true;
  if (document.analysis->model()) document.run_due = Clock::now() + kPauseBeforeRun;
}

const Document* Workspace::analysed(const std::string& uri) {
  const auto found = documents_.find(uri);
  if (found == documents_.end()) return nullptr;
  look_at_files();
  if (found->second.needs_analysis) analyse(found->second);
  return &found->second;
}

void Workspace::advance(const std::function<void(const Document&)>& publish) {
  if (edited_ || Clock::now() >= next_look_) look_at_files();
  for (auto& [uri, document] : documents_) {
    if (document.needs_analysis) analyse(document);
    advance_run(document, allowed);
    if (std::exchange(document.needs_publishing, false)) publish(document);
  }
  outdated_.clear();
}

std::chrono::milliseconds Workspace::patience() const {
  const bool awaits_run = std::ranges::any_of(documents_, [](const auto& entry) {
    const Document& document = entry.second;
    return document.run_due ||
           (document.run && !document.run->is_cancelled() && !document.run_findings);
  });
  return awaits_run ? kWhileRunning : kBetweenLooks;
}

std::set<std::string> Workspace::rule_files() const {
  std::set<std::string> found;
  for (const std::string& folder : folders) add_rule_files_under(folder, found);
  for (const auto& [uri, document] : documents_) found.insert(document.path);
  return found;
}

void Workspace::for_each_importer(const std::string& file, std::set<std::string> candidates,
                                  const std::function<void(const assist::Analysis&)>& visit) const {
  add_rule_files_near(file, candidates);
  const FileAccess files = unsaved_text();
  for (const std::string& path : possible_importers(file, candidates, files)) {
    const auto analysis = analysis_of(path, files);
    if (analysis->source(file) != nullptr) visit(*analysis);
  }
}

std::optional<Location> Workspace::locate(Span span) const {
  if (!span || !std::filesystem::path(span.source->name()).is_absolute()) return std::nullopt;
  if (const Document* document = open_at(span.source->name()))
    return Location{document->uri, range_in(*document, span)};
  return Location{uri_of_path(span.source->name()), range_of(span)};
}

}  // namespace tare::lsp
