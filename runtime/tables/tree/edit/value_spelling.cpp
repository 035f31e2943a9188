// Text stays text, and a number stays a number, to the game's own loader as well as to Tare.
#include "runtime/tables/tree/edit/value_spelling.h"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "runtime/tables/edit/cell_spelling.h"
#include "runtime/tables/edit/xml_text.h"
#include "runtime/tables/tree/scalars.h"
#include "support/json/json.h"
#include "support/text/strings.h"
#include "support/text/wording.h"
#include "support/values/tolerance.h"
#include "support/values/value_text.h"

namespace tare::io::tree {
namespace {

bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') ||
         (letter >= 'A' && letter <= 'Z');
}

// Whether every version of YAML takes it for that text, in brackets or outside them.
bool can_be_bare_yaml(std::string_view text) {
  constexpr auto kKeywords = std::to_array<std::string_view>(
      {"y", "n", "yes", "no", "on", "off", "true", "false", "null"});
  return !text.empty() && is_word_letter(text.front()) && !is_digit(text.front()) &&
         text.back() != ' ' && std::ranges::count(kKeywords, fold_case(text)) == 0 &&
         std::ranges::all_of(text, [](char letter) {
           // The first bytes of Latin, Greek and Cyrillic letters, and the rest of any.
           const auto byte = static_cast<unsigned char>(letter);
           return is_word_letter(letter) ||
                  std::string_view(" -./").find(letter) != std::string_view::npos ||
                  (byte >= 0x80 && byte < 0xd8 && byte != 0xc2);
         });
}

class ValueSpelling {
 public:
  ValueSpelling(const Document& document, const Node& old, const CellEdit& edit)
      : document_(document),
        syntax_(document.syntax),
        old_(old),
        edit_(edit),
        was_blank_(trim(old.text).empty() ||
                   std::ranges::count(edit.table->options.missing, trim(old.text)) > 0) {}

  std::string of(const Value& value) const {
    const bool was_text = old_.kind == Node::Text && old_.role != Node::Choice && !was_blank_;
    if (value.is<List>()) {
      if (const auto packed = packed_for_unity(value.as<List>())) return *packed;
      if (!was_text && syntax_ != Syntax::Xml) return list(value.as<List>());
    }
    if (value.is<Missing>() && edit_.table->options.missing.empty()) return nothing();
    std::string cell = spelled_like(was_blank_ ? "" : trim(old_.text), value, edit_);
    if (syntax_ == Syntax::Xml) return escaped_xml(cell, old_.role == Node::Attribute);
    if (value.is<Missing>() && old_.kind == Node::Number && kind_of_bare_yaml(cell) == Node::Number)
      return cell;
    if (value.is<double>() && !was_text)
      return number(stored_amount(value.as<double>(), edit_.column));
    if (value.is<bool>() && was_blank_ && document_.from_unity) return value.as<bool>() ? "1" : "0";
    if (value.is<bool>() && !was_text) return cell;
    // Such as `15%`, `2d6` and `yes`.
    const bool is_amount = value.is<double>() || value.is<bool>() || value.is<Dice>();
    if (is_amount && is_bare_yaml() && cell.find(',') == std::string::npos) return cell;
    return text(cell);
  }

 private:
  bool is_bare_yaml() const {
    return syntax_ == Syntax::Yaml && !old_.written.starts_with('"') &&
           !old_.written.starts_with('\'');
  }

  std::string nothing() const {
    if (syntax_ == Syntax::Toml)
      throw edit_.refusal("TOML has no way to say that a value is missing",
                          "take the field out by hand");
    return syntax_ == Syntax::Xml || document_.from_unity ? "" : "null";
  }

  std::string number(double amount) const {
    if (std::isinf(amount)) {
      const std::string sign = amount < 0 ? "-" : "";
      if (syntax_ == Syntax::Yaml) return sign + (document_.from_unity ? "Infinity" : ".inf");
      return sign + (syntax_ == Syntax::Toml || syntax_ == Syntax::Godot ? "inf" : "1e99999");
    }
    std::string digits = exact_number(amount);
    // YAML 1.1 takes `1e+21` for text.
    if (syntax_ == Syntax::Yaml && digits.find('.') == std::string::npos &&
        digits.find('e') != std::string::npos)
      digits.insert(digits.find('e'), ".0");
    // To TOML and Godot, `2` is not the float that `1.5` was.
    const bool tells_floats = syntax_ == Syntax::Toml || syntax_ == Syntax::Godot;
    const bool was_float =
        old_.kind == Node::Number &&
        (tells_floats ? old_.text.find('.') != std::string_view::npos : old_.text.ends_with(".0"));
    return was_float && digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits;
  }

  std::string text(const std::string& letters) const {
    if (is_bare_yaml() && can_be_bare_yaml(letters)) return letters;
    const bool is_one_line = printable(letters) == letters;
    if (syntax_ == Syntax::Yaml && is_one_line &&
        (old_.written.starts_with('\'') || document_.from_unity))
      return '\'' + with_replaced(letters, "'", "''") + '\'';
    if (syntax_ == Syntax::Toml && is_one_line && old_.written.starts_with('\'') &&
        letters.find('\'') == std::string::npos)
      return '\'' + letters + '\'';
    const size_t sign =
        syntax_ == Syntax::Godot && old_.kind == Node::Text && old_.written.find('"') == 1 ? 1 : 0;
    return std::string(old_.written.substr(0, sign)) +
           with_replaced(to_json(letters), "\x7f", "\\u007f");
  }

  std::string list(const List& items) const {
    std::string texts;
    for (const Value& item : items)
      texts += (texts.empty() ? "" : ", ") + spelled_in(document_, {}, item, edit_);
    return '[' + texts + ']';
  }

  std::optional<std::string> packed_for_unity(const List& items) const {
    const CellKind kind = edit_.column.kind;
    const bool packs = was_blank_ ? kind == CellKind::Int || kind == CellKind::Bool
                                  : packed_item_bytes(old_, kind) > 0;
    if (!document_.from_unity || !packs) return {};
    std::string run;
    for (const Value& item : items) {
      if (item.is<bool>()) {
        run += item.as<bool>() ? "01" : "00";
        continue;
      }
      const double amount =
          item.is<double>() ? stored_amount(item.as<double>(), edit_.column) : NAN;
      if (!(std::fabs(amount) <= INT32_MAX) || !nearly_whole(amount))
        throw edit_.refusal("Unity keeps this list as whole numbers of up to ten digits",
                            "give it whole numbers");
      const auto bits = static_cast<uint32_t>(std::llround(amount));
      for (int byte = 0; byte < 4; ++byte)
        run += fmt::format("{:02x}", (bits >> (8 * byte)) & 0xffU);
    }
    return run;
  }

  const Document& document_;
  Syntax syntax_;
  const Node& old_;
  const CellEdit& edit_;
  bool was_blank_;
};

}  // namespace

std::string spelled_in(const Document& document, const Node& old, const Value& value,
                       const CellEdit& edit) {
  return ValueSpelling(document, old, edit).of(value);
}

std::string spelled_name(const Document& document, std::string_view name) {
  const bool is_bare =
      document.syntax == Syntax::Yaml
          ? can_be_bare_yaml(name) || name == "y" || name == "n"
          : document.syntax == Syntax::Toml && std::ranges::all_of(name, is_word_letter);
  return is_bare ? std::string(name) : to_json(std::string(name));
}

}  // namespace tare::io::tree
