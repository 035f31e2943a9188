// Puts a document's tree together as a parser meets its values, and holds it to the limits.
#pragma once

#include <memory>
#include <vector>

#include "runtime/tables/tree/document.h"
#include "support/diagnostics/diagnostic.h"

namespace tare::io::tree {

// Every stretch of text and every position lies in the document's text.
class Builder {
 public:
  explicit Builder(Document& into)
      : document(into), counted_(into.text.data()), reported_(counted_) {}

  Document& document;

  const Name* name_for(std::string_view text);
  // Names the value that is added or opened next.
  void name_next(std::string_view text) { name_ = name_for(text); }

  // The result is valid until the next value is added.
  Node& add(Node::Kind kind, std::string_view written, std::string_view text = {});
  // Adds a value once more, where `alias` stands for it.
  void repeat(const Node& value, std::string_view alias);
  // The values that follow are its items, until it is closed.
  Node& open(Node::Kind kind, const char* start);
  Node& close(const char* end);

  bool is_open() const { return !open_.empty(); }
  // The innermost list or record that is open, and what it has so far.
  Node& innermost() { return pending_[open_.back()]; }
  std::span<Node> items() { return std::span(pending_).subspan(is_open() ? open_.back() + 1 : 0); }
  void replace_items(std::span<const Node> items);
  // Makes one list of each set of its elements that share a name.
  void group_repeats();
  Node take_last();

  // A copy that lives as long as the document.
  template <class T>
  std::span<const T> kept(std::span<const T> items) {
    if (items.empty()) return {};
    T* const copy = std::pmr::polymorphic_allocator<T>(&document.memory).allocate(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return {copy, items.size()};
  }
  std::string_view kept_text(std::string_view text) {
    return {kept<char>(text).data(), text.size()};
  }

  // Quick for a position near the last one.
  uint32_t line_at(const char* position);
  std::string_view line_before(const char* position) const;
  [[noreturn]] void fail(Diagnostic problem, const char* position);
  void require_depth(size_t depth, const char* position);
  // For a parser that takes nothing else.
  void require_utf8();

 private:
  void count_repeated(const Node& value, size_t depth, const char* alias);

  const char* counted_;
  const char* reported_;
  uint32_t line_ = 1;
  const Name* name_ = nullptr;
  std::unordered_map<std::string_view, const Name*> names_;
  // Each list or record that is still open, followed by its items so far.
  std::vector<Node> pending_;
  std::vector<size_t> open_;
  size_t repeated_bytes_ = 0;
};

// From one position up to another.
inline std::string_view stretch(const char* start, const char* end) {
  return {start, static_cast<size_t>(std::max(start, end) - start)};
}
inline const char* end_of(std::string_view text) { return text.data() + text.size(); }

}  // namespace tare::io::tree
