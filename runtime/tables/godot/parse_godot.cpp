// Builds the tree as the grammar matches, and follows a resource's references to its other
// sections.
#include <fmt/format.h>

#include "runtime/tables/godot/grammar.h"
#include "runtime/tables/tree/parsers.h"
#include "runtime/tables/tree/scalars.h"
#include "support/text/strings.h"

namespace tare::io::tree {
namespace {

namespace tres = godot::rules;

Diagnostic explain_tres(tres::Lack lack, std::string_view rest) {
  if (rest.empty() || lack == tres::Lack::ClosingQuote) {
    return error("the file stops before it is complete")
        .suggest("look for a `\"` or a bracket that is never closed");
  }
  Diagnostic problem =
      error(fmt::format("this is not a valid Godot resource at `{}`",
                        excerpt(trim(rest.substr(0, rest.find_first_of("\r\n", 1))))));
  switch (lack) {
    case tres::Lack::Section:
      return problem.suggest("a section starts with a line such as `[resource]`");
    case tres::Lack::Field:
      return problem.suggest("write each field as `name = value`");
    case tres::Lack::Value:
      return problem.suggest("text goes in double quotes, and a number has a decimal point");
    default:
      return problem.suggest("look for a missing `,`, `:` or bracket just before it");
  }
}

struct TresParse {
  Builder& tree;
  std::string_view section;
  Node heading;
  // By their `id`.
  std::unordered_map<std::string_view, Node> inner;
  std::unordered_map<std::string_view, Node> outer;
  std::optional<Node> resource;

  std::string_view unquoted(std::string_view written) {
    const size_t quote = written.find('"');
    if (quote == std::string_view::npos) return written;
    const std::string_view text = written.substr(quote + 1, written.size() - quote - 2);
    return text.find('\\') == std::string_view::npos ? text : tree.kept_text(unescaped(text));
  }

  void end_section() {
    const std::span<const Node> fields = tree.items();
    tree.close(end_of(fields.empty() ? heading.written : fields.back().written));
    const Node body = tree.take_last();
    const Node* id = heading.field("id");
    const Node* path = heading.field("path");
    if (section == "resource" && resource) {
      tree.fail(error("this file has a second `[resource]` section")
                    .suggest("keep each resource in a file of its own"),
                heading.written.data());
    }
    if (section == "resource") resource = body;
    if (section == "sub_resource" && id != nullptr) inner[id->text] = body;
    if (section == "ext_resource" && id != nullptr && path != nullptr) outer[id->text] = *path;
  }

  // Any other call, such as `Vector2(1, 2)`, stays the list of its arguments.
  void end_call(std::string_view call) {
    Node& node = tree.items().back();
    if (node.items.size() != 1) return;
    const Node argument = node.items.front();
    const std::string_view type = call.substr(0, call.find_first_of("[( \t"));
    if (type == "Array" || type == "Dictionary" || type == "NodePath" || type == "StringName") {
      const Name* name = node.name;
      node = argument;
      node.name = name;
    } else if (type == "SubResource" || type == "ExtResource") {
      const auto& sections = type == "SubResource" ? inner : outer;
      const auto found = sections.find(argument.text);
      if (found == sections.end()) {
        tree.fail(error(fmt::format("no section above has the `id` of `{}`", excerpt(call))),
                  call.data());
      }
      if (const Name* name = tree.take_last().name) tree.name_next(name->first);
      tree.repeat(found->second, call);
    }
  }
};

template <class Rule>
struct BuildTres : tao::pegtl::nothing<Rule> {};

template <Node::Kind kKind>
struct AddTresWord {
  static void apply(const auto& in, TresParse& parse) {
    parse.tree.add(kKind, in.string_view(), kKind == Node::Null ? "" : in.string_view());
  }
};
template <Node::Kind kKind>
struct OpenTres {
  static void apply(const auto& in, TresParse& parse) { parse.tree.open(kKind, in.begin()); }
};
template <>
struct BuildTres<tres::Null> : AddTresWord<Node::Null> {};
template <>
struct BuildTres<tres::Bool> : AddTresWord<Node::Bool> {};
template <>
struct BuildTres<tres::Number> : AddTresWord<Node::Number> {};
template <>
struct BuildTres<tres::ClassName> : AddTresWord<Node::Text> {};
template <>
struct BuildTres<tres::OpenList> : OpenTres<Node::Array> {};
template <>
struct BuildTres<tres::OpenCall> : OpenTres<Node::Array> {};
template <>
struct BuildTres<tres::OpenRecord> : OpenTres<Node::Object> {};
template <>
struct BuildTres<tres::Text> {
  static void apply(const auto& in, TresParse& parse) {
    parse.tree.add(Node::Text, in.string_view(), parse.unquoted(in.string_view()));
  }
};
template <>
struct BuildTres<tres::Close> {
  static void apply(const auto& in, TresParse& parse) { parse.tree.close(in.end()); }
};
template <>
struct BuildTres<tres::Call> {
  static void apply(const auto& in, TresParse& parse) { parse.end_call(in.string_view()); }
};
template <>
struct BuildTres<tres::Key> {
  static void apply(const auto& in, TresParse& parse) {
    const Node key = parse.tree.take_last();
    parse.tree.name_next(key.nested() ? in.string_view() : key.text);
  }
};
template <>
struct BuildTres<tres::FieldName> {
  static void apply(const auto& in, TresParse& parse) {
    parse.tree.name_next(parse.unquoted(in.string_view()));
  }
};
template <>
struct BuildTres<tres::OpenHeading> {
  static void apply(const auto& in, TresParse& parse) {
    parse.section = trim_ascii(in.string_view().substr(1));
    parse.tree.open(Node::Object, in.begin());
  }
};
template <>
struct BuildTres<tres::CloseHeading> {
  static void apply(const auto& in, TresParse& parse) {
    parse.tree.close(in.end());
    parse.heading = parse.tree.take_last();
    parse.tree.open(Node::Object, parse.heading.written.data());
  }
};
template <>
struct BuildTres<tres::Section> {
  static void apply0(TresParse& parse) { parse.end_section(); }
};
template <tres::Lack kLack>
struct BuildTres<tres::Refuse<kLack>> {
  static void apply(const auto& in, TresParse& parse) {
    const std::string_view rest = stretch(in.begin(), end_of(parse.tree.document.text));
    parse.tree.fail(explain_tres(kLack, rest), in.begin());
  }
};

}  // namespace

Node parse_godot(Builder& builder) {
  builder.require_utf8();
  const std::string_view text = builder.document.text;
  TresParse parse{builder};
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(text.data(), text.size(), "");
  tao::pegtl::parse<tres::Whole, BuildTres>(input, parse);
  if (parse.resource) return *parse.resource;
  builder.fail(error("this file has no `[resource]` section")
                   .suggest("Tare reads the resources that Godot saves as `.tres`, but not scenes"),
               text.data());
}

}  // namespace tare::io::tree
