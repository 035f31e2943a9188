// Decodes the file, and hands it to the parser of its syntax.
#include "runtime/tables/tree/document.h"

#include <fmt/format.h>

#include "runtime/tables/encoding.h"
#include "runtime/tables/tree/parsers.h"
#include "support/diagnostics/diagnostic.h"
#include "support/text/strings.h"

namespace tare::io::tree {

const Node* Node::field(std::string_view wanted) const {
  for (const Node& item : items) {
    if (item.name != nullptr && item.name->first == wanted) return &item;
  }
  return nullptr;
}

Document::Document(FileBytes& file, const TableSpec& spec, Syntax written_in)
    : syntax(written_in), name(file.name()), title(file.title()), encoding(spec.options.encoding) {
  if (syntax == Syntax::Xml && !encoding) encoding = declared_xml_encoding(file);
  text = whole_text(file, {.declared = spec.declared, .options = {.encoding = encoding}});
  if (syntax != Syntax::JsonLines && text.find_first_not_of(" \t\r\n") == std::string::npos) {
    Diagnostic problem = error(fmt::format("{} is empty", title)).at(spec.declared);
    if (syntax == Syntax::Json) problem.suggest("a JSON file with no records holds `[]`");
    throw Error(std::move(problem));
  }
  Builder builder(*this);
  switch (syntax) {
    case Syntax::Json:
    case Syntax::JsonLines:
      root = parse_json(builder);
      break;
    case Syntax::CastleDb:
      root = parse_castle_db(builder);
      break;
    case Syntax::Yaml:
      root = parse_yaml(builder);
      break;
    case Syntax::Toml:
      root = parse_toml(builder);
      break;
    case Syntax::Xml:
      root = parse_xml(builder);
      break;
    case Syntax::Godot:
      root = parse_godot(builder);
      break;
  }
}

}  // namespace tare::io::tree
