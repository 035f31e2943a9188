// Puts the rules together, with blanks where a declaration has been replaced.
#include "tools/command/repl/typed_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <set>
#include <span>

#include "grammar/parse.h"
#include "runtime/session/evaluation.h"
#include "support/diagnostics/limits.h"

namespace tare::cli {
namespace {

// What a declaration claims for itself. Two that claim the same cannot both stay.
struct Claims {
  using Names = std::vector<std::string>;

  Names operator()(const syntax::Import& /*import*/) const { return {}; }
  Names operator()(const syntax::Show& /*show*/) const { return {}; }
  Names operator()(const syntax::MeasureDecl& one) const { return {"measure " + one.name.text}; }
  Names operator()(const syntax::Let& one) const { return {"value " + one.binding.name.text}; }
  Names operator()(const syntax::Param& one) const { return {"value " + one.binding.name.text}; }
  Names operator()(const syntax::Table& one) const { return {"value " + one.name.text}; }
  Names operator()(const syntax::Function& one) const { return {"fn " + one.name.text}; }
  Names operator()(const syntax::Sim& one) const { return {"fn " + one.name.text}; }
  Names operator()(const syntax::Scenario& one) const { return {"scenario " + one.name.text}; }
  Names operator()(const syntax::Check& one) const { return {"check " + one.name.text}; }
  Names operator()(const syntax::Unit& one) const {
    return {fmt::format("unit {} {}", one.table.text, one.name.text)};
  }
  Names operator()(const syntax::Fit& one) const {
    Names names;
    for (const syntax::Name& param : one.params) names.push_back("fit " + param.text);
    return names;
  }
};

// Line ends stay, so that everything else keeps its place.
std::string without_replaced(const syntax::File& file,
                             std::span<const std::shared_ptr<const syntax::File>> later,
                             bool keeps_shows) {
  std::set<std::string> claimed;
  for (const auto& entry : later) {
    for (const syntax::Declaration& declaration : entry->declarations) {
      for (const std::string& name : std::visit(Claims{}, declaration.what)) claimed.insert(name);
    }
  }
  std::string text = file.source->text();
  for (const syntax::Declaration& declaration : file.declarations) {
    const bool goes =
        std::holds_alternative<syntax::Show>(declaration.what)
            ? !keeps_shows
            : std::ranges::any_of(std::visit(Claims{}, declaration.what),
                                  [&](const auto& name) { return claimed.contains(name); });
    if (!goes || declaration.broken) continue;
    std::replace_if(
        text.begin() + declaration.span.begin, text.begin() + declaration.span.end,
        [](char byte) { return byte != '\n'; }, ' ');
  }
  return text;
}

std::string import_line(std::string_view path) {
  std::string line = "import \"";
  for (const char byte : path) {
    if (byte == '"' || byte == '\\' || byte == '\n') line += '\\';
    if (byte == '{' || byte == '}') line += byte;
    line += byte == '\n' ? 'n' : byte;
  }
  return line + "\"\n";
}

}  // namespace

std::shared_ptr<const syntax::File> TypedRules::add(std::string name, std::string_view text) {
  Diagnostics mistakes;
  auto entry = std::make_shared<const syntax::File>(
      parse_file(Source::make(std::move(name), text), mistakes));
  if (has_errors(mistakes)) throw Error(std::move(mistakes));
  return entries_.emplace_back(std::move(entry));
}

std::string TypedRules::root_text() const {
  std::string text = file_ ? import_line(*file_) : "";
  for (const auto& entry : entries_) text += import_line(entry->source->name());
  return text;
}

// Nothing if it cannot be read, which the checker then reports.
std::optional<std::string> TypedRules::file_text(const std::string& path) {
  if (const auto known = file_texts_.find(path); known != file_texts_.end()) return known->second;
  std::error_code problem;
  if (std::filesystem::file_size(path, problem) > limits::kSourceBytes || problem) return {};
  std::ifstream stream(path, std::ios::binary);
  if (!stream) return {};
  return file_texts_[path] = std::string(std::istreambuf_iterator<char>(stream), {});
}

FileAccess TypedRules::access() {
  const auto contents = [](std::string text) {
    return FileAnswer{.contents = std::make_shared<const std::string>(std::move(text))};
  };
  return [this, contents](const std::string& path) {
    for (size_t at = 0; at < entries_.size(); ++at) {
      if (entries_[at]->source->name() != path) continue;
      const std::span later = std::span(entries_).subspan(at + 1);
      return contents(without_replaced(*entries_[at], later, later.empty()));
    }
    if (FileAnswer answer = allowed_ ? allowed_(path) : FileAnswer(); answer.refusal) return answer;
    const std::optional<std::string> text = file_text(path);
    if (!text) return FileAnswer{};
    Diagnostics mistakes;
    const syntax::File file = parse_file(Source::make(path, *text), mistakes);
    return contents(has_errors(mistakes) ? *text : without_replaced(file, entries_, false));
  };
}

std::shared_ptr<const Model> TypedRules::compile() {
  try {
    return compile_model(std::string(kRootName), root_text(), access());
  } catch (const Error& failure) {
    Diagnostics mistakes = failure.diagnostics();
    for (Diagnostic& mistake : mistakes) {
      std::erase_if(mistake.labels,
                    [](const Label& label) { return label.span.source->name() == kRootName; });
    }
    throw Error(std::move(mistakes));
  }
}

}  // namespace tare::cli
