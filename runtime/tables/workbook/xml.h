// Reads XML as it arrives. Names lose their namespace prefixes, since every writer picks its own.
// Of `mc:AlternateContent` only the fallback is read, as by any program without the extensions.
#pragma once

#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

struct XML_ParserStruct;

namespace tare::io {

// `name == wanted`, but surely without a call where `wanted` is a literal.
[[gnu::always_inline]] inline bool is_name(std::string_view name, std::string_view wanted) {
  return name.size() == wanted.size() &&
         std::memcmp(name.data(), wanted.data(), wanted.size()) == 0;
}

struct XmlAttribute {
  std::string_view full_name;
  std::string_view name;
  std::string_view value;
};

class XmlAttributes {
 public:
  explicit XmlAttributes(std::span<const XmlAttribute> all) : all_(all) {}

  std::span<const XmlAttribute> all() const { return all_; }
  // Empty if it is absent.
  [[gnu::always_inline]] std::string_view operator[](std::string_view name) const {
    for (const XmlAttribute& attribute : all_) {
      if (is_name(attribute.name, name) &&
          !(attribute.full_name.size() > name.size() && attribute.full_name.starts_with("xmlns:")))
        return attribute.value;
    }
    return {};
  }
  // Whether any of that name has the value, as attributes of two namespaces may share a name.
  bool has(std::string_view name, std::string_view value) const;
  // Neither holds if it is absent.
  bool is_true(std::string_view name) const;
  bool is_false(std::string_view name) const;

 private:
  std::span<const XmlAttribute> all_;
};

// Any of them may be left out, and may throw.
struct XmlEvents {
  std::function<void(std::string_view name, const XmlAttributes& attributes)> open;
  std::function<void(std::string_view text)> text;
  std::function<void(std::string_view name)> close;
};

class XmlParser {
 public:
  explicit XmlParser(const XmlEvents& events);
  XmlParser(const XmlParser&) = delete;
  XmlParser& operator=(const XmlParser&) = delete;

  // False if the XML is broken or has a document type, in which entities could be declared.
  bool feed(std::string_view piece, bool last);
  // Before it is fed, as if it had already told of `count` tags that are still open.
  void resume_after(std::string_view tags, size_t count);
  // During an event, its stretch of all that was fed. The end of `<a/>` is empty, and lies after
  // it.
  std::string_view event_in(std::string_view whole) const;

 private:
  template <class Call>
  static void relay(void* parser, Call call);

  const XmlEvents& events_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_ParserStruct*)> expat_;
  std::exception_ptr failure_;
  // How many elements are open in an `mc:Choice`, with itself.
  size_t skipped_depth_ = 0;
  size_t tags_already_told_ = 0;
  std::vector<XmlAttribute> attributes_;
};

}  // namespace tare::io
