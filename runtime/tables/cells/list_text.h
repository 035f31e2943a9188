// Splits a cell into the items of a list.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tare::io {

inline constexpr std::string_view kListSeparators = ",;|";

// The items of a cell such as `["a, b", "c"]` or Unreal's `("a, b","c")`, which is how an item can
// hold a separator. `null` is an empty item, and so is `none` if items are optional.
std::optional<std::vector<std::string>> parse_text_array(std::string_view text,
                                                         bool optional_items = false);

// Whether the cell is items without quotes in one pair of round brackets: `(10,20)`, `(Fire)` or
// `()`, but not `(old) sword` or `(very old)`.
bool is_unreal_array(std::string_view text);

// Trimmed items. A separator at the very end starts no item.
std::vector<std::string_view> split_list(std::string_view text, std::string_view separators);
void split_list(std::string_view text, std::string_view separators,
                std::vector<std::string_view>& items);

// What the commas in a list of numbers may be.
enum class ListCommas : uint8_t {
  Separators,  // `1, 2` and `1,2,3`
  Lone,        // `1,5`: a decimal comma, in a file that has those
  Mixed,       // `1,5;2,5`: probably decimal commas
};
ListCommas commas_in_list(std::string_view text);

// Whether a comma between two digits may well be part of a number: the list also has another kind
// of separator, as in `1,5, 2,5`, or the item after it would start with a spare zero, as in
// `1,000`.
bool has_unclear_comma(std::string_view text);

// Whether spaces between digits are all that could separate items, as in `100 200 400`. The spare
// zero of `1 000` shows that it is one number.
bool has_unclear_space(std::string_view text);

}  // namespace tare::io
