// Builds the tree from libyaml's events.
#include <fmt/format.h>
#include <yaml.h>

#include "runtime/tables/tree/parsers.h"
#include "runtime/tables/tree/scalars.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io::tree {
namespace {

constexpr std::string_view kUnityHeader = "--- !u!";

// Unity's `--- !u!114 &1 stripped` is not YAML, so all but its dashes is blanked.
std::string without_unity_headers(std::string text) {
  for (size_t at = text.find(kUnityHeader); at != std::string::npos;
       at = text.find(kUnityHeader, at + 1)) {
    if (at > 0 && text[at - 1] != '\n' && text[at - 1] != '\r') continue;
    for (at += 3; at < text.size() && text[at] >= ' ' && text[at] <= '~'; ++at) text[at] = ' ';
  }
  return text;
}

std::string_view yaml_text(const yaml_char_t* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

struct YamlEvent : yaml_event_t {
  YamlEvent() : yaml_event_t{} {}
  YamlEvent(const YamlEvent&) = delete;
  YamlEvent& operator=(const YamlEvent&) = delete;
  ~YamlEvent() { yaml_event_delete(this); }
};

class YamlParse {
 public:
  explicit YamlParse(Builder& builder)
      : tree_(builder),
        text_(builder.document.text),
        input_(without_unity_headers(builder.document.text)) {
    tree_.document.from_unity = input_ != text_;
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    yaml_parser_set_encoding(&parser_, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser_, reinterpret_cast<const yaml_char_t*>(input_.data()),
                                 input_.size());
  }
  YamlParse(const YamlParse&) = delete;
  YamlParse& operator=(const YamlParse&) = delete;
  ~YamlParse() { yaml_parser_delete(&parser_); }

  Node run() {
    while (take_event()) {
    }
    std::vector<Node> documents;
    for (const Node& one : tree_.items()) {
      if (!tree_.document.from_unity) {
        if (one.kind != Node::Null) documents.push_back(one);
      } else if (one.is_object()) {
        for (const Node& object : one.items) documents.emplace_back(object).role = Node::Element;
      }
    }
    if (documents.size() == 1 && !tree_.document.from_unity) return documents.front();
    tree_.replace_items(documents);
    tree_.group_repeats();
    return {.kind = tree_.document.from_unity ? Node::Object : Node::Array,
            .items = tree_.kept<Node>(tree_.items()),
            .written = text_};
  }

 private:
  struct Open {
    std::string anchor;
    bool in_brackets = false;
    bool wants_name = false;
  };

  // A mark counts letters, not bytes.
  const char* at(const yaml_mark_t& mark) {
    for (; letters_ < mark.index && bytes_ < text_.size(); ++letters_) {
      while (++bytes_ < text_.size() && utf8::is_continuation(text_[bytes_])) {
      }
    }
    for (; letters_ > mark.index; --letters_) {
      while (utf8::is_continuation(text_[--bytes_])) {
      }
    }
    return text_.data() + bytes_;
  }

  std::string_view written(const yaml_event_t& event) {
    const char* start = at(event.start_mark);
    return stretch(start, at(event.end_mark));
  }

  bool wants_name() const { return !open_.empty() && open_.back().wants_name; }

  bool take_event() {
    YamlEvent event;
    if (yaml_parser_parse(&parser_, &event) == 0) refuse();
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        take_scalar(event);
        break;
      case YAML_ALIAS_EVENT:
        take_alias(event);
        break;
      case YAML_SEQUENCE_START_EVENT:
        open(Node::Array, event, event.data.sequence_start.anchor,
             event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
        break;
      case YAML_MAPPING_START_EVENT:
        open(Node::Object, event, event.data.mapping_start.anchor,
             event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
        break;
      case YAML_SEQUENCE_END_EVENT:
      case YAML_MAPPING_END_EVENT:
        close(event);
        break;
      default:
        break;
    }
    return event.type != YAML_STREAM_END_EVENT;
  }

  // Without the `&anchor` and `!tag` before it, and the line breaks that end a block of text.
  static std::string_view value_alone(std::string_view all) {
    constexpr std::string_view kGaps = " \t\r\n";
    while (all.starts_with('&') || all.starts_with('!')) {
      all.remove_prefix(
          std::min(all.find_first_not_of(kGaps, all.find_first_of(kGaps)), all.size()));
    }
    return all.substr(0, all.find_last_not_of(kGaps) + 1);
  }

  void take_scalar(const yaml_event_t& event) {
    const auto& scalar = event.data.scalar;
    const std::string_view value(reinterpret_cast<const char*>(scalar.value), scalar.length);
    Node node{.kind = Node::Text, .written = value_alone(written(event))};
    node.text = value == node.written ? node.written : tree_.kept_text(value);
    if (scalar.style == YAML_PLAIN_SCALAR_STYLE && !yaml_text(scalar.tag).ends_with(":str")) {
      node.kind = kind_of_bare_yaml(value);
      // Unity puts no quotes around a text such as `null`.
      if (node.kind == Node::Null && tree_.document.from_unity && !value.empty())
        node.kind = Node::Text;
      if (node.kind == Node::Null) node.text = {};
    }
    if (scalar.anchor != nullptr) anchors_[std::string(yaml_text(scalar.anchor))] = node;
    if (wants_name()) return take_name(value);
    tree_.add(node.kind, node.written, node.text);
    value_done();
  }

  void take_alias(const yaml_event_t& event) {
    const std::string name(yaml_text(event.data.alias.anchor));
    const std::string_view alias = written(event);
    const auto anchor = anchors_.find(name);
    if (anchor == anchors_.end()) {
      tree_.fail(
          error(fmt::format("`*{0}` stands for a value marked `&{0}`, but none ends before it",
                            excerpt(name)))
              .suggest("put the marked value first; if this is text, put quotes around it"),
          alias.data());
    }
    if (wants_name() && anchor->second.nested()) refuse_as_name(alias.data());
    tree_.repeat(anchor->second, alias);
    if (!wants_name()) return value_done();
    take_name(tree_.take_last().text);
  }

  void take_name(std::string_view name) {
    tree_.name_next(name);
    open_.back().wants_name = false;
  }

  void value_done() {
    if (!open_.empty()) open_.back().wants_name = tree_.innermost().is_object();
  }

  void open(Node::Kind kind, const yaml_event_t& event, const yaml_char_t* anchor,
            bool in_brackets) {
    if (wants_name()) refuse_as_name(at(event.start_mark));
    // The event ends with the bracket or an unindented dash, or else where the first item starts.
    const char* start = at(event.end_mark);
    const bool has_bracket = in_brackets && event.end_mark.index > event.start_mark.index &&
                             start[-1] == (kind == Node::Array ? '[' : '{');
    const bool has_dash = kind == Node::Array && !in_brackets && *start != '-';
    tree_.open(kind, has_bracket || has_dash ? start - 1 : start);
    open_.push_back({std::string(yaml_text(anchor)), has_bracket, kind == Node::Object});
    anchors_.erase(open_.back().anchor);
  }

  void close(const yaml_event_t& event) {
    const char* end = open_.back().in_brackets || tree_.items().empty()
                          ? at(event.end_mark)
                          : end_of(tree_.items().back().written);
    if (tree_.innermost().is_object()) merge_fields();
    const Node& node = tree_.close(end);
    if (!open_.back().anchor.empty()) anchors_[open_.back().anchor] = node;
    open_.pop_back();
    value_done();
  }

  // A record's own fields come before those of `<<`, and of those the first.
  void merge_fields() {
    const auto merges = [](const Node& field) { return field.name->first == "<<"; };
    if (std::ranges::none_of(tree_.items(), merges)) return;
    std::unordered_set<const Name*> taken;
    for (const Node& field : tree_.items()) taken.insert(field.name);
    std::vector<Node> fields;
    for (const Node& field : tree_.items()) {
      if (!merges(field)) {
        fields.push_back(field);
        continue;
      }
      for (const Node& other : field.kind == Node::Array ? field.items : std::span(&field, 1)) {
        if (!other.is_object()) {
          tree_.fail(error("`<<` takes the fields of another record, but this is not a record")
                         .suggest("write it as in `<<: *base`"),
                     field.written.data());
        }
        for (const Node& brought : other.items) {
          if (taken.insert(brought.name).second) fields.emplace_back(brought).role = Node::Merged;
        }
      }
    }
    tree_.replace_items(fields);
  }

  [[noreturn]] void refuse_as_name(const char* position) {
    tree_.fail(error("a list or a record stands here, where the name of a field was expected")
                   .suggest("if it is text, put quotes around it"),
               position);
  }

  [[noreturn]] void refuse() {
    if (parser_.error == YAML_MEMORY_ERROR) throw std::bad_alloc();
    if (parser_.error == YAML_READER_ERROR) {
      tree_.fail(error("this line has a control character, which YAML does not allow"),
                 text_.data() + std::min(parser_.problem_offset, text_.size()));
    }
    const char* position = at(parser_.problem_mark);
    const std::string_view problem = parser_.problem;
    if (*position == '\t') {
      tree_.fail(error("YAML does not allow a tab here").suggest("indent with spaces"), position);
    }
    if (*position == '\0' && parser_.context != nullptr) {
      tree_.fail(
          error("what starts here is never finished")
              .suggest("look for a quote, `[` or `{` that is never closed, or a missing `:`"),
          at(parser_.context_mark));
    }
    if (problem == "could not find expected ':'") position = at(parser_.context_mark);
    tree_.fail(error(fmt::format("this is not valid YAML: {}", problem))
                   .suggest("line up the fields of a record, write `: ` after each name, and put "
                            "quotes around text that has `: ` in it or starts with a sign"),
               position);
  }

  Builder& tree_;
  std::string_view text_;
  std::string input_;
  yaml_parser_t parser_{};
  size_t letters_ = 0;
  size_t bytes_ = 0;
  std::vector<Open> open_;
  std::unordered_map<std::string, Node> anchors_;
};

}  // namespace

Node parse_yaml(Builder& builder) {
  builder.require_utf8();
  return YamlParse(builder).run();
}

}  // namespace tare::io::tree
