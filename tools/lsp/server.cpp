// Reads messages in order, answers each request at once, and publishes whenever none is waiting.
#include "tools/lsp/server.h"

#include <fmt/format.h>

#include <cstdlib>
#include <map>

#include "support/platform/background.h"
#include "tools/lsp/channel.h"
#include "tools/lsp/requests.h"
#include "tools/lsp/uri.h"

namespace tare::lsp {
namespace {

constexpr std::string_view kCapabilities = R"({
  "positionEncoding": "utf-16",
  "textDocumentSync": {"openClose": true, "change": 2, "save": true},
  "completionProvider": {"triggerCharacters": [".", "\""]},
  "hoverProvider": true,
  "definitionProvider": true,
  "referencesProvider": true,
  "renameProvider": {"prepareProvider": true},
  "documentSymbolProvider": true,
  "documentFormattingProvider": true,
  "codeActionProvider": {"codeActionKinds": ["quickfix"]},
  "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}}
})";

using Feature = Json (*)(const Request&);

Feature feature_named(const std::string& method) {
  static const std::map<std::string, Feature> kFeatures = {
      {"textDocument/codeAction", quick_fixes},       {"textDocument/completion", completion},
      {"textDocument/definition", definition},        {"textDocument/documentSymbol", outline},
      {"textDocument/formatting", formatting},        {"textDocument/hover", hover},
      {"textDocument/prepareRename", prepare_rename}, {"textDocument/references", references},
      {"textDocument/rename", rename_everywhere},
  };
  const auto found = kFeatures.find(method);
  return found == kFeatures.end() ? nullptr : found->second;
}

// Null where any part of the way is absent.
const Json& optional_part(const Json& json, const char* pointer) {
  static const Json kAbsent;
  const Json::json_pointer way(pointer);
  return json.contains(way) ? json[way] : kAbsent;
}

class Server {
 public:
  [[noreturn]] void run(FileAccess allowed) {
    workspace_.allowed = std::move(allowed);
    while (true) {
      attend(workspace_.patience());
      lend_thread([this] { attend({}); });
    }
  }

 private:
  enum class Phase : uint8_t { Starting, Serving, ShutDown };

  // An evaluation may still be running, so no destructor may.
  [[noreturn]] void leave() const { std::_Exit(phase_ == Phase::ShutDown ? 0 : 1); }

  void attend(std::chrono::milliseconds patience) {
    for (auto body = channel_.receive(patience); body; body = channel_.receive({}))
      take(parse_message(*body));
    if (channel_.is_closed()) leave();
    if (phase_ != Phase::Serving) return;
    logging_failure("checking the rules", [&] {
      workspace_.advance([&](const Document& document) { publish(document); });
    });
  }

  void send(Json message) {
    message["jsonrpc"] = "2.0";
    channel_.send(message.dump(-1, ' ', false, Json::error_handler_t::replace));
  }

  void notify(const char* method, Json params) {
    send({{"method", method}, {"params", std::move(params)}});
  }

  void refuse(const Json& id, ErrorCode code, const std::string& message) {
    send({{"id", id}, {"error", {{"code", code}, {"message", message}}}});
  }

  void publish(const Document& document) {
    notify("textDocument/publishDiagnostics",
           {{"uri", document.uri},
            {"version", document.version},
            {"diagnostics", diagnostics_of(workspace_, editor_, document)}});
  }

  // For work that has no request to refuse.
  void logging_failure(std::string_view doing, const std::function<void()>& work) {
    try {
      work();
    } catch (const std::exception& failure) {
      notify("window/logMessage",
             {{"type", 1}, {"message", fmt::format("{} failed: {}", doing, failure.what())}});
    }
  }

  void take(const Json& message) {
    if (message.is_discarded())
      return refuse(nullptr, ErrorCode::ParseError, "the message is not JSON");
    const Json& id = optional_part(message, "/id");
    const Json& method = optional_part(message, "/method");
    const Json& params = optional_part(message, "/params");
    const bool has_id = id.is_number() || id.is_string();
    if (method.is_null() && (message.contains("result") || message.contains("error"))) return;
    if (!method.is_string() || (!has_id && message.contains("id"))) {
      return refuse(has_id ? id : Json(), ErrorCode::InvalidRequest,
                    "a request needs a `method`, and an `id` that is a number or text");
    }
    const auto& name = method.get_ref<const std::string&>();
    if (has_id) return respond(id, name, params);
    if (name == "exit") leave();
    if (phase_ == Phase::Serving) logging_failure(name, [&] { heed(name, params); });
  }

  void respond(const Json& id, const std::string& method, const Json& params) {
    try {
      Json result = answer(method, params);
      send({{"id", id}, {"result", std::move(result)}});
    } catch (const Refusal& refusal) {
      refuse(id, refusal.code, refusal.message);
    } catch (const Json::exception& failure) {
      refuse(id, ErrorCode::InvalidParams, failure.what());
    } catch (const std::exception& failure) {
      refuse(id, ErrorCode::InternalError, failure.what());
    }
  }

  Json answer(const std::string& method, const Json& params) {
    if (phase_ == Phase::ShutDown)
      throw Refusal{ErrorCode::InvalidRequest, "the server has been shut down"};
    if (method == "initialize") return initialize(params);
    if (phase_ == Phase::Starting)
      throw Refusal{ErrorCode::ServerNotInitialized, "`initialize` must come first"};
    if (method == "shutdown") {
      phase_ = Phase::ShutDown;
      return nullptr;
    }
    const Feature feature = feature_named(method);
    if (feature == nullptr)
      throw Refusal{ErrorCode::MethodNotFound, fmt::format("there is no method `{}`", method)};
    const Document* document = workspace_.analysed(document_uri(params));
    if (document == nullptr) return nullptr;
    std::set<std::string> notices;
    Json answer = feature({workspace_, editor_, *document, params, notices});
    constexpr int kInformation = 3;
    for (const std::string& notice : notices)
      notify("window/showMessage", {{"type", kInformation}, {"message", notice}});
    return answer;
  }

  Json initialize(const Json& params) {
    if (phase_ != Phase::Starting)
      throw Refusal{ErrorCode::InvalidRequest, "`initialize` was already sent"};
    const Json& can = optional_part(params, "/capabilities/textDocument");
    for (const Json& format : optional_part(can, "/hover/contentFormat"))
      editor_.markdown |= format == "markdown";
    editor_.nested_outline =
        optional_part(can, "/documentSymbol/hierarchicalDocumentSymbolSupport") == true;
    editor_.related_places = optional_part(can, "/publishDiagnostics/relatedInformation") == true;
    for (const Json& folder : optional_part(params, "/workspaceFolders"))
      set_folder(optional_part(folder, "/uri"), true);
    if (workspace_.folders.empty()) set_folder(optional_part(params, "/rootUri"), true);
    phase_ = Phase::Serving;
    return {{"capabilities", Json::parse(kCapabilities)},
            {"serverInfo", {{"name", "tare"}, {"version", TARE_VERSION}}}};
  }

  void set_folder(const Json& uri, bool is_included) {
    const auto path = uri.is_string() ? path_of_uri(uri.get<std::string>()) : std::nullopt;
    if (!path) return;
    std::erase(workspace_.folders, *path);
    if (is_included) workspace_.folders.push_back(*path);
  }

  void heed(const std::string& method, const Json& params) {
    const Json& given = optional_part(params, "/textDocument/version");
    const int64_t version = given.is_number() ? given.get<int64_t>() : 0;
    if (method == "textDocument/didOpen") {
      workspace_.open(document_uri(params), version, params.at("textDocument").at("text"));
    } else if (method == "textDocument/didChange") {
      for (const Json& change : params.at("contentChanges")) {
        const Json& range = optional_part(change, "/range");
        workspace_.edit(document_uri(params), version,
                        range.is_null() ? std::nullopt : std::optional(range.get<Range>()),
                        change.at("text").get_ref<const std::string&>());
      }
    } else if (method == "textDocument/didClose") {
      workspace_.close(document_uri(params));
      notify("textDocument/publishDiagnostics",
             {{"uri", document_uri(params)}, {"diagnostics", Json::array()}});
    } else if (method == "textDocument/didSave") {
      workspace_.note_save();
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      for (const Json& folder : params.at("event").at("removed"))
        set_folder(folder.at("uri"), false);
      for (const Json& folder : params.at("event").at("added")) set_folder(folder.at("uri"), true);
    }
  }

  Channel channel_;
  Workspace workspace_;
  EditorAbilities editor_;
  Phase phase_ = Phase::Starting;
};

}  // namespace

void serve_editor(FileAccess allowed) { Server().run(std::move(allowed)); }

}  // namespace tare::lsp
