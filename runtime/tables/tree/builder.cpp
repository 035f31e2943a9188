// Keeps the open lists and records on one stack, and copies their items out as each closes.
#include "runtime/tables/tree/builder.h"

#include <fmt/format.h>

#include <utility>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/layout/spelling.h"
#include "runtime/tables/reading_watch.h"
#include "support/diagnostics/limits.h"
#include "support/text/utf8.h"

namespace tare::io::tree {

const Name* Builder::name_for(std::string_view text) {
  if (const auto known = names_.find(text); known != names_.end()) return known->second;
  const Name& name = document.names.emplace_back(text, loose_name(text));
  names_.emplace(name.first, &name);
  return &name;
}

Node& Builder::add(Node::Kind kind, std::string_view written, std::string_view text) {
  return pending_.emplace_back(Node{.kind = kind,
                                    .line = line_at(written.data()),
                                    .name = std::exchange(name_, nullptr),
                                    .text = text,
                                    .written = written});
}

void Builder::repeat(const Node& value, std::string_view alias) {
  count_repeated(value, open_.size(), alias.data());
  Node& copy = add(value.kind, alias, value.text);
  copy.role = Node::Alias;
  copy.items = value.items;
}

void Builder::count_repeated(const Node& value, size_t depth, const char* alias) {
  constexpr size_t kPunctuation = 4;
  repeated_bytes_ +=
      kPunctuation + value.text.size() + (value.name == nullptr ? 0 : value.name->first.size());
  if (repeated_bytes_ > limits::kAliasBytes) {
    fail(error(fmt::format("the values that this file uses again would take more than {} MB if "
                           "they were written out at each use",
                           limits::kAliasBytes >> 20))
             .suggest("split the file, or use smaller parts again"),
         alias);
  }
  if (value.nested()) require_depth(depth + 1, alias);
  for (const Node& item : value.items) count_repeated(item, depth + 1, alias);
}

Node& Builder::open(Node::Kind kind, const char* start) {
  require_depth(open_.size() + 1, start);
  open_.push_back(pending_.size());
  return add(kind, stretch(start, start));
}

Node& Builder::close(const char* end) {
  constexpr ptrdiff_t kBytesBetweenReports = ptrdiff_t{1} << 18;
  if (const std::string_view text = document.text;
      !text.empty() && end - reported_ > kBytesBetweenReports) {
    reported_ = end;
    ReadingWatch::report(static_cast<double>(end - text.data()) / static_cast<double>(text.size()));
  }
  Node& node = innermost();
  node.items = kept<Node>(items());
  node.written = stretch(node.written.data(), end);
  pending_.resize(open_.back() + 1);
  open_.pop_back();
  return node;
}

void Builder::replace_items(std::span<const Node> others) {
  pending_.resize(pending_.size() - items().size());
  pending_.insert(pending_.end(), others.begin(), others.end());
}

void Builder::group_repeats() {
  if (items().size() < 2) return;
  std::unordered_map<const Name*, std::vector<Node>> namesakes;
  for (const Node& item : items()) {
    if (item.role == Node::Element) namesakes[item.name].push_back(item);
  }
  std::vector<Node> grouped;
  for (const Node& item : items()) {
    if (item.role != Node::Element || namesakes[item.name].size() == 1) {
      grouped.push_back(item);
    } else if (const auto all = std::exchange(namesakes[item.name], {}); !all.empty()) {
      document.repeated.insert(item.name);
      grouped.push_back({.kind = Node::Array,
                         .role = Node::Repeats,
                         .line = item.line,
                         .name = item.name,
                         .items = kept<Node>(all),
                         .written = stretch(item.written.data(), end_of(all.back().written))});
    }
  }
  replace_items(grouped);
}

Node Builder::take_last() {
  const Node last = pending_.back();
  pending_.pop_back();
  return last;
}

uint32_t Builder::line_at(const char* position) {
  const auto ends_line = [](const char* at) {
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
  };
  uint32_t line = line_;
  const char* at = counted_;
  for (; at < position; ++at) line += ends_line(at) ? 1 : 0;
  while (at > position) line -= ends_line(--at) ? 1 : 0;
  counted_ = at;
  return line_ = line;
}

std::string_view Builder::line_before(const char* position) const {
  const std::string_view before = stretch(document.text.data(), position);
  return before.substr(before.find_last_of("\r\n") + 1);
}

void Builder::fail(Diagnostic problem, const char* position) {
  const std::string_view before = line_before(position);
  const auto column = std::ssize(before) - std::ranges::count_if(before, utf8::is_continuation) + 1;
  throw Error(problem.in_data(fmt::format("{}:{}:{}", document.name, line_at(position), column)));
}

void Builder::require_depth(size_t depth, const char* position) {
  if (depth <= size_t{limits::kTreeDepth}) return;
  fail(error(fmt::format("lists and records are more than {} deep here", limits::kTreeDepth)),
       position);
}

void Builder::require_utf8() {
  std::string_view rest = document.text;
  if (utf8::is_text(rest)) return;
  while (utf8::first(rest).is_text()) rest.remove_prefix(utf8::first(rest).bytes);
  fail(rest.front() == '\0' ? error("this line has a zero byte, which is not text")
                            : error("this text is not UTF-8").suggest(kEncodingHelp),
       rest.data());
}

}  // namespace tare::io::tree
