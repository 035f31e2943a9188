// Definition, references and rename: following a name through every file that can see it.
#include <fmt/format.h>

#include <filesystem>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "tools/lsp/importers.h"
#include "tools/lsp/requests.h"

namespace tare::lsp {
namespace {

using AskAboutName =
    std::function<void(const assist::Analysis&, const std::string& file, uint32_t offset)>;

// Asks at the cursor, then in each importer of a file that has the name, and so on: a shared
// function that reads `u.hp` ties together the columns of files that never see each other.
void ask_all_users(const Request& request, const AskAboutName& ask) {
  std::set<std::string> seen;
  std::vector<std::pair<std::string, uint32_t>> waiting;
  const auto follow = [&](const assist::Analysis& analysis, const std::string& file,
                          uint32_t offset) {
    const std::vector<Span> mentions = analysis.references(file, offset);
    for (const Span& span : mentions) {
      const std::string& name = span.source->name();
      if (request.workspace.locate(span) && seen.insert(assist::identity_of(name)).second)
        waiting.emplace_back(name, span.begin);
    }
    return !mentions.empty();
  };
  const Document& document = request.document;
  ask(*document.analysis, document.path, request.offset());
  if (!follow(*document.analysis, document.path, request.offset())) return;
  const std::set<std::string> candidates = request.workspace.rule_files();
  while (!waiting.empty()) {
    const auto next = std::move(waiting.back());
    waiting.pop_back();
    request.workspace.for_each_importer(next.first, candidates, [&](const assist::Analysis& root) {
      if (follow(root, next.first, next.second)) ask(root, next.first, next.second);
    });
  }
}

// Several analyses find the same place, perhaps by different paths.
class DistinctPlaces {
 public:
  explicit DistinctPlaces(const Workspace& workspace) : workspace_(workspace) {}

  // Nothing if it has been seen, or is not in a file.
  std::optional<Location> add(Span span) {
    std::optional<Location> location = workspace_.locate(span);
    if (!location) return std::nullopt;
    location->uri =
        uris_.emplace(assist::identity_of(span.source->name()), location->uri).first->second;
    return seen_.emplace(location->uri, span.begin, span.end).second ? location : std::nullopt;
  }

 private:
  const Workspace& workspace_;
  std::map<std::string, std::string> uris_;
  std::set<std::tuple<std::string, uint32_t, uint32_t>> seen_;
};

}  // namespace

Json definition(const Request& request) {
  const Document& document = request.document;
  Json list = Json::array();
  for (const Span& span : document.analysis->definition(document.path, request.offset())) {
    if (const auto location = request.workspace.locate(span)) list.push_back(*location);
  }
  return list;
}

Json references(const Request& request) {
  const bool with_definition =
      request.params.value(Json::json_pointer("/context/includeDeclaration"), true);
  DistinctPlaces places(request.workspace);
  Json list = Json::array();
  ask_all_users(request,
                [&](const assist::Analysis& analysis, const std::string& file, uint32_t offset) {
                  for (const Span& span : analysis.references(file, offset, with_definition)) {
                    if (const auto location = places.add(span)) list.push_back(*location);
                  }
                });
  return list;
}

Json prepare_rename(const Request& request) {
  const Document& document = request.document;
  const assist::Renaming found = document.analysis->prepare_rename(document.path, request.offset());
  if (!found.refusal.empty()) throw Refusal{ErrorCode::RequestFailed, found.refusal};
  if (!found.span) return nullptr;
  return range_in(document, found.span);
}

Json rename_everywhere(const Request& request) {
  const std::string name = request.params.at("newName");
  DistinctPlaces places(request.workspace);
  Json changes = Json::object();
  ask_all_users(request, [&](const assist::Analysis& analysis, const std::string& file,
                             uint32_t offset) {
    const assist::Renaming renaming = analysis.rename(file, offset, name);
    if (!renaming.refusal.empty()) {
      const std::filesystem::path root = analysis.sources().front()->name();
      const bool is_here = &analysis == request.document.analysis.get();
      throw Refusal{ErrorCode::RequestFailed,
                    is_here ? renaming.refusal
                            : fmt::format("in {}: {}", root.filename().string(), renaming.refusal)};
    }
    if (!renaming.notice.empty()) request.notices.insert(renaming.notice);
    for (const assist::Edit& edit : renaming.edits) {
      if (const auto at = places.add(edit.span))
        changes[at->uri].push_back({{"range", at->range}, {"newText", edit.replacement}});
    }
  });
  return {{"changes", std::move(changes)}};
}

}  // namespace tare::lsp
