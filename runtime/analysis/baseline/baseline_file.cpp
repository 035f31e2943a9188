// Reads strictly, since an entry that was misread would excuse the wrong failure.
#include "runtime/analysis/baseline/baseline_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string_view>

#include "runtime/tables/tree/document.h"
#include "support/json/json.h"
#include "support/platform/file_bytes.h"
#include "support/platform/output_file.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::baseline {
namespace {

namespace fs = std::filesystem;
using io::tree::Document;
using io::tree::Node;

constexpr std::string_view kVersionField = "tare_baseline";
constexpr int kVersion = 1;

// Nothing unless exactly one has that name.
const Node* member(const Node& object, std::string_view name) {
  const auto is_it = [&](const Node& item) { return item.name->first == name; };
  if (!object.is_object() || std::ranges::count_if(object.items, is_it) != 1) return nullptr;
  return &*std::ranges::find_if(object.items, is_it);
}

// Null if it is not JSON; `problem` then says why.
std::unique_ptr<Document> parse(const io::DataFile& file, Diagnostic& problem) {
  try {
    io::FileBytes bytes(file, {});
    return std::make_unique<Document>(bytes, TableSpec{}, io::tree::Syntax::Json);
  } catch (const Error& failure) {
    problem = failure.diagnostics().front();
    return nullptr;
  }
}

// True also of one that a merge or a careless edit has left unreadable.
bool starts_as_baseline(const std::string& path) {
  std::array<char, 64> start{};
  std::ifstream(std::filesystem::path(path), std::ios::binary).read(start.data(), start.size());
  std::string text(start.begin(), start.end());
  std::erase_if(
      text, [](char c) { return std::string_view(" \t\r\n").find(c) != std::string_view::npos; });
  return text.starts_with(fmt::format("{{\"{}\":", kVersionField));
}

Error damaged(const std::string& path, std::string place, std::string cause) {
  return Error(error(fmt::format("the baseline `{}` is damaged", path))
                   .in_data(std::move(place))
                   .note(std::move(cause))
                   .suggest(fmt::format("mend it, or record today's failures in its place with "
                                        "`--save-baseline {}`",
                                        path)));
}

Error damaged(const std::string& path, const Node& node, std::string cause) {
  return damaged(path, fmt::format("{}:{}", path, node.line), std::move(cause));
}

void refuse_newer(const std::string& path, const Node& version) {
  if (version.kind != Node::Number ||
      std::strtod(std::string(version.text).c_str(), nullptr) <= kVersion)
    return;
  throw Error(error(fmt::format("the baseline `{}` was saved by a newer Tare", path))
                  .note(fmt::format("its format is version {}, and this Tare knows version {}",
                                    version.text, kVersion))
                  .suggest("update Tare"));
}

KnownFailure failure_in(const std::string& path, const Node& entry) {
  const auto is_text = [](const Node& node) {
    return node.kind == Node::Text && utf8::is_text(node.text);
  };
  const Node* check = member(entry, "check");
  const Node* key = member(entry, "key");
  if (check == nullptr || !is_text(*check) || key == nullptr || key->kind != Node::Array ||
      !std::ranges::all_of(key->items, is_text)) {
    throw damaged(path, entry, R"(a failure is written as `{"check": "NAME", "key": ["KEY"]}`)");
  }
  KnownFailure failure{std::string(check->text)};
  for (const Node& part : key->items) failure.key.emplace_back(part.text);
  return failure;
}

void refuse_to_replace_other_file(const std::string& path) {
  std::error_code problem;
  if (!fs::is_regular_file(path, problem) || fs::is_empty(path, problem)) return;
  Diagnostic ignored;
  const auto document = parse(path, ignored);
  if (const Node* version = document ? member(document->root, kVersionField) : nullptr)
    return refuse_newer(path, *version);
  if (starts_as_baseline(path)) return;
  throw Error(
      error(fmt::format("`{}` is not a baseline, so it will not be replaced with one", path))
          .suggest("save the baseline under another name"));
}

}  // namespace

Baseline read_baseline(const std::string& path, const FileAccess& files) {
  const io::DataFile file(path, files);
  const std::string how_to_make =
      fmt::format("record today's failures with `--save-baseline {}`", path);
  std::error_code unknown;
  if (!fs::exists(path, unknown) && !unknown)
    throw Error(error(fmt::format("there is no baseline `{}`", path)).suggest(how_to_make));

  Diagnostic problem;
  const auto document = parse(file, problem);
  if (!document && fs::is_regular_file(path, unknown) && starts_as_baseline(path))
    throw damaged(path, problem.data_place, problem.message);
  const Node* version = document ? member(document->root, kVersionField) : nullptr;
  if (version == nullptr) {
    Diagnostic refusal = error(fmt::format("`{}` cannot be read as a baseline", path));
    if (!document) refusal.note(problem.message);
    throw Error(refusal.suggest("name a file that `--save-baseline` wrote"));
  }
  refuse_newer(path, *version);
  if (version->kind != Node::Number || version->text != std::to_string(kVersion))
    throw damaged(path, *version, fmt::format("`{}` should be {}", kVersionField, kVersion));
  const Node* failures = member(document->root, "failures");
  if (failures == nullptr || failures->kind != Node::Array)
    throw damaged(path, document->root, "it should have one list called `failures`");

  Baseline baseline;
  for (const Node& entry : failures->items) baseline.push_back(failure_in(path, entry));
  return baseline;
}

void write_baseline(const std::string& path, const Baseline& baseline,
                    std::span<const std::string> inputs) {
  OutputFile file(path, inputs);
  refuse_to_replace_other_file(path);
  Record record{{std::string(kVersionField), double{kVersion}}};
  List failures;
  for (const KnownFailure& failure : baseline) failures.emplace_back(record_of(failure));
  record.push_back({"failures", std::move(failures)});
  file.write(to_json_lines(record));

  file.commit();
}

}  // namespace tare::baseline
