// Builds the tree from expat's events. Nothing is read but the file itself.
#include <expat.h>
#include <fmt/format.h>

#include <exception>

#include "runtime/tables/tree/parsers.h"
#include "support/text/strings.h"

namespace tare::io::tree {
namespace {

constexpr std::string_view kXmlSpaces = " \t\r\n";

// Takes all up to the end of the next text in quotes off `tag`, and gives that with its quotes.
std::string_view take_in_quotes(std::string_view& tag) {
  const size_t start = tag.find_first_of("\"'");
  const size_t end = start == std::string_view::npos ? start : tag.find(tag[start], start + 1);
  if (end == std::string_view::npos) return {};
  const std::string_view quoted = tag.substr(start, end + 1 - start);
  tag.remove_prefix(end + 1);
  return quoted;
}

class XmlParse {
 public:
  explicit XmlParse(Builder& builder)
      : tree_(builder),
        text_(builder.document.text),
        expat_(XML_ParserCreate("UTF-8"), XML_ParserFree) {
    if (!expat_) throw std::bad_alloc();
    text_.remove_prefix(text_.find_first_not_of(kXmlSpaces));
    XML_Parser expat = expat_.get();
    XML_SetUserData(expat, this);
    XML_SetElementHandler(expat, relay<&XmlParse::open>, relay<&XmlParse::close>);
    XML_SetCharacterDataHandler(expat, relay<&XmlParse::take_text>);
    XML_SetCdataSectionHandler(expat, relay<&XmlParse::cover_event>, relay<&XmlParse::cover_event>);
    XML_SetSkippedEntityHandler(expat, relay<&XmlParse::skip_entity>);
    XML_SetEntityDeclHandler(expat, relay<&XmlParse::declare_entity>);
    XML_SetAttlistDeclHandler(expat, relay<&XmlParse::declare_attribute>);
  }

  Node run() {
    constexpr size_t kPiece = size_t{1} << 29;
    for (size_t at = 0; at < text_.size(); at += kPiece) {
      const std::string_view piece = text_.substr(at, kPiece);
      const XML_Status status =
          XML_Parse(expat_.get(), piece.data(), static_cast<int>(piece.size()),
                    text_.size() - at <= kPiece ? 1 : 0);
      if (failure_) std::rethrow_exception(failure_);
      if (status != XML_STATUS_OK) refuse(XML_GetErrorCode(expat_.get()));
    }
    return {.kind = Node::Object, .items = tree_.kept<Node>(tree_.items()), .written = text_};
  }

 private:
  struct Content {
    std::string text;
    std::string_view written;
  };

  // An exception must not pass through expat.
  template <auto kHandler, class... Arguments>
  static void relay(void* parse, Arguments... arguments) {
    auto& self = *static_cast<XmlParse*>(parse);
    if (self.failure_) return;
    try {
      (self.*kHandler)(arguments...);
    } catch (...) {
      self.failure_ = std::current_exception();
      XML_StopParser(self.expat_.get(), XML_FALSE);
    }
  }

  const char* position() const {
    const auto index = std::max<XML_Index>(XML_GetCurrentByteIndex(expat_.get()), 0);
    return text_.data() + std::min(static_cast<size_t>(index), text_.size());
  }
  std::string_view event() const {
    return {position(), static_cast<size_t>(XML_GetCurrentByteCount(expat_.get()))};
  }

  void open(const char* name, const char** attributes) {
    std::string_view tag = event();
    tree_.name_next(name);
    tree_.open(Node::Object, tag.data()).role = Node::Element;
    contents_.emplace_back();
    for (; *attributes != nullptr; attributes += 2) {
      const std::string_view attribute = attributes[0];
      const std::string_view written = take_in_quotes(tag);
      require_known_entities(written);
      if (attribute == "xmlns" || attribute.starts_with("xmlns:") || attribute == "xsi:nil")
        continue;
      tree_.name_next(attribute);
      Node& node = tree_.add(Node::Text, written, tree_.kept_text(attributes[1]));
      node.role = Node::Attribute;
      tree_.document.attributes.insert(node.name->second);
    }
  }

  void take_text(const char* text, int size) {
    contents_.back().text.append(text, static_cast<size_t>(size));
    cover_event();
  }

  void cover_event() {
    const std::string_view piece = trim_ascii(event());
    std::string_view& written = contents_.back().written;
    if (!piece.empty())
      written = stretch((written.empty() ? piece : written).data(), end_of(piece));
  }

  // A plain value is written as its text alone, or as the whole element if it has none.
  void close(const char* /*name*/) {
    const Content content = std::move(contents_.back());
    contents_.pop_back();
    const std::string_view trimmed = trim_ascii(content.text);
    const std::string_view text =
        trimmed == content.written ? content.written : tree_.kept_text(trimmed);
    const bool has_fields = !tree_.items().empty();
    tell_attributes_apart();
    tree_.group_repeats();
    if (has_fields && !text.empty()) {
      tree_.name_next(kValueField);
      tree_.add(Node::Text, content.written, text).role = Node::OwnText;
    }
    Node& element = tree_.close(end_of(event()));
    if (has_fields) return;
    element.kind = Node::Text;
    element.text = text;
    if (!text.empty()) element.written = content.written;
  }

  // Beside an element of the same name, an attribute is `@name`.
  void tell_attributes_apart() {
    const std::span<Node> fields = tree_.items();
    if (fields.empty() || fields.front().role != Node::Attribute) return;
    std::unordered_set<const Name*> elements;
    for (const Node& field : fields) {
      if (field.role == Node::Element) elements.insert(field.name);
    }
    for (Node& field : fields) {
      if (field.role == Node::Attribute && elements.contains(field.name))
        field.name = tree_.name_for('@' + field.name->first);
    }
  }

  // Where the file has an outside DTD, expat drops those that it does not know from an attribute.
  void require_known_entities(std::string_view written) {
    for (size_t at = written.find('&'); at != std::string_view::npos;
         at = written.find('&', at + 1)) {
      const std::string_view name = written.substr(at + 1, written.find(';', at) - at - 1);
      if (!name.starts_with('#') && name != "amp" && name != "lt" && name != "gt" &&
          name != "quot" && name != "apos") {
        refuse_entity(&written[at]);
      }
    }
  }

  void skip_entity(const char* /*name*/, int /*is_parameter*/) { refuse_entity(position()); }

  [[noreturn]] void refuse_entity(const char* at) {
    tree_.fail(error("an `&` here starts a name that XML itself does not know")
                   .suggest("write the letter or text itself, or `&amp;` for an `&`"),
               at);
  }

  void declare_entity(const char* name, int, const char*, int, const char*, const char*,
                      const char*, const char*) {
    tree_.fail(error(fmt::format("this declares the entity `{}`, and Tare reads no entities",
                                 excerpt(name)))
                   .suggest("write its text wherever it is used, and take the declaration out"),
               position());
  }

  void declare_attribute(const char*, const char* name, const char*, const char* fallback, int) {
    if (fallback == nullptr) return;
    tree_.fail(error(fmt::format("this gives `{}` a default, which Tare does not read from XML",
                                 excerpt(name)))
                   .suggest("take it out, and give the column a `default:`"),
               position());
  }

  [[noreturn]] void refuse(XML_Error cause) {
    if (cause == XML_ERROR_NO_MEMORY) throw std::bad_alloc();
    if (cause == XML_ERROR_UNDEFINED_ENTITY) refuse_entity(position());
    if (tree_.is_open() && (cause == XML_ERROR_TAG_MISMATCH || cause == XML_ERROR_NO_ELEMENTS)) {
      const Node& element = tree_.innermost();
      const std::string name = excerpt(element.name->first);
      tree_.fail(error(fmt::format("`<{}>` on line {} is not closed", name, element.line))
                     .suggest(fmt::format("end it with `</{}>`, in the same capitals", name)),
                 position());
    }
    if (cause == XML_ERROR_JUNK_AFTER_DOC_ELEMENT) {
      tree_.fail(error("there is more here, after the XML has ended")
                     .suggest("put one element around all the others"),
                 position());
    }
    tree_.fail(error(fmt::format("this is not valid XML: {}", XML_ErrorString(cause)))
                   .suggest("put quotes around each attribute's value, and write `&amp;` for `&` "
                            "and `&lt;` for `<` in text"),
               position());
  }

  Builder& tree_;
  std::string_view text_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> expat_;
  std::exception_ptr failure_;
  // Of each element that is open.
  std::vector<Content> contents_;
};

}  // namespace

std::optional<std::string> declared_xml_encoding(const FileBytes& file) {
  constexpr size_t kDeclarationBytes = 200;
  const std::string start = file.text(0, kDeclarationBytes);
  std::string_view declaration = trim_ascii(start);
  if (!declaration.starts_with("<?xml")) return {};
  declaration = declaration.substr(0, declaration.find("?>"));
  declaration.remove_prefix(std::min(declaration.find("encoding"), declaration.size()));
  const std::string_view quoted = take_in_quotes(declaration);
  if (quoted.size() <= 2) return {};
  const std::string_view name = quoted.substr(1, quoted.size() - 2);
  // .NET says `utf-16` of any text that it has held in memory, but that could not have been read.
  if (fold_case(name).starts_with("utf")) return {};
  return std::string(name);
}

Node parse_xml(Builder& builder) {
  builder.require_utf8();
  return XmlParse(builder).run();
}

}  // namespace tare::io::tree
