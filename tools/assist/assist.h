// What an editor or a prompt can learn about a rule file, even a half-typed one. Evaluates nothing.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/model.h"
#include "support/diagnostics/diagnostic.h"
#include "support/platform/file_access.h"

namespace tare::assist {

enum class SymbolKind : uint8_t {
  Measure,
  Param,
  Let,
  Function,
  Sim,
  Table,
  Column,
  Local,  // an input, a `for`'s variable, or a name inside a `fn` or a `sim`
  Unit,
  Check,
  Fit,
  Scenario,
  Show,
  Module,
  File,
  Builtin,
  Keyword,
  Type,
  Option,
  Choice,
  Header,  // of a data file
};

struct Completion {
  std::string label;
  SymbolKind kind = SymbolKind::Keyword;
  std::string detail;  // a type or a signature
  std::string doc;
  std::string insert;  // plain text, never empty
};

// Best first. They are not filtered by what is typed, which is `[begin, offset)`.
struct Completions {
  uint32_t begin = 0;  // an item replaces `[begin, end)`
  uint32_t end = 0;
  std::vector<Completion> items;
};

struct Hover {
  Span span;
  SymbolKind kind = SymbolKind::Keyword;
  std::string name;
  std::string table;      // of a column
  std::string signature;  // as Tare: "param budget: gold"
  std::string measure;    // a sentence about its measure, or empty
  std::string doc;        // Markdown
};

struct Edit {
  Span span;
  std::string replacement;
};

struct Renaming {
  std::string refusal;      // a sentence; empty if it can be done
  Span span;                // the name at the offset
  std::vector<Edit> edits;  // they do not overlap
  std::string notice;       // a sentence that the designer should see with the edits, or empty
};

struct OutlineItem {
  std::string name;  // never empty
  SymbolKind kind = SymbolKind::Let;
  std::string detail;
  Span span;
  Span name_span;  // within `span`
  std::vector<OutlineItem> children;
};

// A rule file with its imports. Offsets count bytes of `Source::text`, which has no byte-order mark
// and only "\n" as a line end. Spans live as long as this does; one in the standard library has a
// source named like "std.combat". A `file` is a path to one of `sources`; for any other, or at an
// offset where there is nothing, a query finds nothing. Use it from one thread at a time.
class Analysis {
 public:
  // `files` supplies unsaved text, and is kept for later queries. Mistakes are never thrown.
  Analysis(const std::string& path, std::string_view text, FileAccess files = {});
  ~Analysis();
  Analysis(const Analysis&) = delete;
  Analysis& operator=(const Analysis&) = delete;

  const Diagnostics& diagnostics() const;
  // Null if there are errors.
  std::shared_ptr<const Model> model() const;
  // The root first, then its imports, without the standard library.
  std::vector<std::shared_ptr<const Source>> sources() const;
  // Null unless it is one of `sources`.
  const Source* source(const std::string& file) const;

  Completions complete(const std::string& file, uint32_t offset) const;
  std::optional<Hover> hover(const std::string& file, uint32_t offset) const;
  // Several where a function's input stands for rows of several tables. For an `import`, the
  // start of that file.
  std::vector<Span> definition(const std::string& file, uint32_t offset) const;
  std::vector<Span> references(const std::string& file, uint32_t offset,
                               bool with_definition = true) const;
  // Gives no edits.
  Renaming prepare_rename(const std::string& file, uint32_t offset) const;
  // Sees only this root and its imports, so ask the analysis of each file that imports `file`.
  Renaming rename(const std::string& file, uint32_t offset, const std::string& name) const;
  std::vector<OutlineItem> outline(const std::string& file) const;

  // For a prompt: completes `entry`, a formula or declarations, as if it followed the root's text.
  // Offsets count bytes of `entry`.
  Completions complete_entry(std::string_view entry, uint32_t offset) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// The same for every path that leads to one file, even one that is not saved yet.
std::string identity_of(const std::string& path);

struct BuiltinHelp {
  std::string name;
  std::string signature;  // "clamp(x, low, high)"
  std::string description;
};

// Every built-in function, in name order.
std::span<const BuiltinHelp> builtin_help();

}  // namespace tare::assist
