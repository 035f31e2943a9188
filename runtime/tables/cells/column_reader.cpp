// The rules for blank cells, lists and each kind of value.
#include "runtime/tables/cells/column_reader.h"

#include <algorithm>
#include <cmath>

#include "runtime/tables/cells/dice_text.h"
#include "runtime/tables/cells/list_text.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"
#include "support/values/tolerance.h"

namespace tare::io {
namespace {

Flaw parse_bool(const Cell& cell, bool& flag) {
  if (cell.type == CellType::Number) {
    flag = cell.number == 1;
    return flag || cell.number == 0 ? Flaw::None : Flaw::WrongKind;
  }
  const std::string folded = fold_case(cell.text);
  const std::string_view word = folded;
  flag = word == "true" || word == "yes" || word == "y" || word == "1";
  const bool denies = word == "false" || word == "no" || word == "n" || word == "0";
  return flag || denies ? Flaw::None : Flaw::WrongKind;
}

SpelledNumber stored_number(const Cell& cell) {
  SpelledNumber number{.value = cell.number, .percent = cell.type == CellType::Percentage};
  // Only its digits show whether it was rounded down to the largest whole number.
  if (std::fabs(cell.number) == kLargestWhole) {
    number.beyond_whole = parse_number(cell.text, '.').value_or(number).beyond_whole;
  }
  return number;
}

bool holds_numbers(CellKind kind) {
  return kind != CellKind::Text && kind != CellKind::Choice && kind != CellKind::Bool;
}

}  // namespace

ColumnReader::ColumnReader(const ColumnSpec& spec, std::span<const std::string> blank_texts,
                           DecimalMark decimal)
    : spec_(spec),
      blank_texts_(blank_texts),
      decimal_(decimal),
      rule_(spec),
      keeps_counts_(is_amount(spec.kind) && !spec.list && blank_texts.empty() &&
                    rule_.keeps_whole_numbers()) {
  for (const std::string& text : blank_texts) {
    if (const auto number = parse_number(text, '.')) blank_numbers_.push_back(number->value);
  }
  for (int64_t position = 0; position < std::ssize(spec.choices); ++position) {
    choices_.emplace(spec.choices[position], position);
    const auto [folded, is_new] =
        folded_choices_.emplace(fold_case(spec.choices[position]), position);
    if (!is_new) folded->second.reset();
  }
}

bool ColumnReader::means_blank(std::string_view text) const {
  if (std::ranges::find(blank_texts_, text) != blank_texts_.end()) return true;
  // A program may write the placeholder `-1` as `-1.0`.
  if (!is_amount(spec_.kind) || blank_numbers_.empty()) return false;
  const std::optional<SpelledNumber> number = parse_number(text, decimal_.mark);
  return number && !number->percent && std::ranges::count(blank_numbers_, number->value) > 0;
}

bool ColumnReader::is_blank(const Cell& cell) const {
  if (cell.blank() || means_blank(cell.text)) return true;
  // A format may show the placeholder `-1` as `-1.00`.
  return cell.is_number() && std::ranges::count(blank_numbers_, cell.number) > 0;
}

bool ColumnReader::is_missing_item(const Cell& cell) const {
  if (!spec_.optional_items) return false;
  if (is_blank(cell)) return true;
  // As a rule file and JSON spell it, unless that could be the item itself.
  return (cell.text == "none" || cell.text == "null") && spec_.kind != CellKind::Text &&
         !folded_choices_.contains(std::string(cell.text));
}

void ColumnReader::clear() {
  for_each_array(spec_, [](Per, auto& pile) { pile.clear(); }, items);
  items.texts.forget();
  evidence = {};
}

Flaw ColumnReader::read(const Cell& cell) {
  const bool is_plain = cell.type == CellType::Text || cell.type == CellType::Number;
  const std::optional<double> count =
      keeps_counts_ && is_plain ? short_count(cell.text) : std::nullopt;
  // A workbook's number may have more digits than it shows.
  if (!count || (cell.type == CellType::Number && cell.number != *count)) return read_any(cell);
  items.numbers.push(*count);
  if (spec_.optional) items.missing.push(0);
  return Flaw::None;
}

Flaw ColumnReader::read_any(const Cell& cell) {
  culprit_ = cell.text;
  const size_t before = items.item_count();
  bool missing = false;
  const Flaw flaw = is_blank(cell) ? read_blank(missing) : read_filled(cell);
  if (spec_.list) {
    items.list_ends.push(items.item_count());
  } else if (items.item_count() == before) {
    add({});
  }
  if (spec_.optional) items.missing.push(missing ? 1 : 0);
  return flaw;
}

Flaw ColumnReader::read_cells(std::span<const Cell> cells) {
  Flaw flaw = Flaw::None;
  for (const Cell& cell : cells) {
    culprit_ = cell.text;
    flaw = utf8::is_text(cell.text) ? read_item(cell) : Flaw::NotUtf8;
    if (flaw != Flaw::None) break;
  }
  items.list_ends.push(items.item_count());
  if (spec_.optional) items.missing.push(0);
  return flaw;
}

Flaw ColumnReader::read_blank(bool& missing) {
  if (spec_.fallback && !spec_.fallback->is<Missing>()) {
    const bool blank =
        spec_.fallback->is<std::string>() && spec_.fallback->as<std::string>().empty();
    return spec_.key && blank ? Flaw::BlankKey : add_default(*spec_.fallback);
  }
  missing = spec_.optional;
  if (spec_.key) return Flaw::BlankKey;
  const bool may_be_empty = spec_.list || (spec_.kind == CellKind::Text && !spec_.reference);
  return missing || may_be_empty ? Flaw::None : Flaw::Blank;
}

Flaw ColumnReader::read_filled(const Cell& cell) {
  if (cell.type == CellType::Date) return Flaw::Date;
  if (cell.type == CellType::Error) return Flaw::SpreadsheetError;
  if (cell.type == CellType::Uncalculated) return Flaw::Uncalculated;
  // A spreadsheet takes a typed `100,200,300` for one number, and keeps the commas as its format.
  if (spec_.list && cell.grouped && std::fabs(cell.number) >= 1000) return Flaw::GroupedNumber;
  const Flaw flaw =
      spec_.list && cell.type == CellType::Text ? read_list(cell.text) : read_item(cell);
  // Any other kind that was read has proved itself to be text.
  const bool unproven = flaw != Flaw::None || spec_.kind == CellKind::Text;
  return unproven && !utf8::is_text(cell.text) ? Flaw::NotUtf8 : flaw;
}

Flaw ColumnReader::read_list(std::string_view text) {
  if (auto quoted = parse_text_array(text, spec_.optional_items)) {
    quoted_items_ = std::move(*quoted);
    return read_items({quoted_items_.begin(), quoted_items_.end()});
  }
  const bool bracketed = is_unreal_array(text) || (spec_.kind != CellKind::Text &&
                                                   text.starts_with('[') && text.ends_with(']'));
  if (bracketed) text = trim(text.substr(1, text.size() - 2));
  if (holds_numbers(spec_.kind) && has_unclear_space(text)) return Flaw::UnclearSpace;
  const ListCommas commas =
      holds_numbers(spec_.kind) ? commas_in_list(text) : ListCommas::Separators;
  // `[1,5]` is a JSON array, whatever the file's mark.
  if (commas == ListCommas::Separators || (commas == ListCommas::Lone && bracketed)) {
    return read_split_at_commas(text);
  }
  // `1,5` is most often a pair, but `0,5` may as well be a half.
  const bool is_unsure =
      commas == ListCommas::Mixed || (text.starts_with("0,") && spec_.kind != CellKind::Int);
  if (is_unsure && asks_about_mark()) return Flaw::UnsureDecimalMark;
  const DecimalEvidence before = evidence;
  const Flaw flaw =
      decimal_.mark == ',' ? read_items(split_list(text, ";|")) : read_split_at_commas(text);
  // The guessed mark made these items, so they cannot speak for it.
  evidence = before;
  ++(is_unsure ? evidence.unsure : evidence.swayed);
  return flaw;
}

Flaw ColumnReader::read_split_at_commas(std::string_view text) {
  const bool amounts = holds_numbers(spec_.kind) && spec_.kind != CellKind::Dice;
  if (amounts && has_unclear_comma(text)) return Flaw::UnclearComma;
  split_list(text, kListSeparators, parts_);
  if (spec_.kind == CellKind::Text && !spec_.optional_items) std::erase(parts_, "");
  return read_items(parts_);
}

Flaw ColumnReader::read_items(const std::vector<std::string_view>& parts) {
  for (const std::string_view part : parts) {
    if (part.empty() && spec_.kind != CellKind::Text && !spec_.optional_items)
      return Flaw::BlankItem;
    if (const Flaw flaw = read_item({part}); flaw != Flaw::None) return flaw;
  }
  return Flaw::None;
}

Flaw ColumnReader::read_item(const Cell& cell) {
  Item item{.missing = is_missing_item(cell)};
  const Flaw flaw = item.missing ? Flaw::None : parse(cell, item);
  if (flaw == Flaw::None) {
    add(item);
  } else {
    culprit_ = cell.text;
  }
  return flaw;
}

Flaw ColumnReader::add_default(const Value& value) {
  Item item{.missing = value.is<Missing>()};
  if (value.is<List>()) {
    for (const Value& part : value.as<List>()) {
      if (const Flaw flaw = add_default(part); flaw != Flaw::None) return flaw;
    }
    return Flaw::None;
  }
  if (value.is<std::string>()) return read_item({value.as<std::string>()});
  if (value.is<bool>()) item.flag = value.as<bool>();
  if (value.is<double>()) item.number = spec_.size.to_base(value.as<double>());
  if (value.is<Dice>()) {
    const Dice& dice = value.as<Dice>();
    item = {dice.bonus, dice.count, dice.sides};
  }
  add(item);
  return Flaw::None;
}

void ColumnReader::add(const Item& item) {
  if (spec_.optional_items) items.missing_items.push(item.missing ? 1 : 0);
  switch (spec_.kind) {
    case CellKind::Bool:
      return items.flags.push(item.flag ? 1 : 0);
    case CellKind::Choice:
      return items.choices.push(item.choice);
    case CellKind::Text:
      return shares_texts(spec_) ? items.texts.share(item.text) : items.texts.store(item.text);
    case CellKind::Dice:
      items.dice_counts.push(item.dice_count);
      items.dice_sides.push(item.dice_sides);
      [[fallthrough]];
    default:
      return items.numbers.push(item.number);
  }
}

Flaw ColumnReader::parse(const Cell& cell, Item& item) {
  switch (spec_.kind) {
    case CellKind::Text:
      item.text = cell.text;
      return Flaw::None;
    case CellKind::Bool:
      return parse_bool(cell, item.flag);
    case CellKind::Choice:
      return parse_choice(cell.text, item.choice);
    case CellKind::Dice:
      return parse_roll(cell, item);
    default:
      return parse_amount(cell, item.number);
  }
}

Flaw ColumnReader::parse_amount(const Cell& cell, double& number) {
  SpelledNumber spelled = stored_number(cell);
  if (cell.type == CellType::Text) {
    std::string_view text = cell.text;
    if (const Flaw flaw = take_measure(text); flaw != Flaw::None) return flaw;
    if (const Flaw flaw = parse_spelling(text, spelled); flaw != Flaw::None) return flaw;
  }
  if (spelled.percent && spec_.scale) return Flaw::ScaledTwice;
  if (cell.percent_label && spec_.kind == CellKind::Percent && !spec_.scale) {
    return Flaw::PercentLabel;
  }
  if (spelled.beyond_whole && spec_.kind == CellKind::Int) return Flaw::BeyondWhole;
  number = spelled.value;
  return rule_.apply(number, spelled.percent);
}

Flaw ColumnReader::parse_roll(const Cell& cell, Item& item) {
  std::string_view text = cell.text;
  if (const Flaw flaw = take_measure(text); flaw != Flaw::None) return flaw;
  const std::optional<SpelledDice> dice = parse_dice(text);
  if (!dice) return Flaw::WrongKind;
  double total = 0;
  for (const SpelledDice::Bonus& spelled : dice->bonuses) {
    SpelledNumber bonus = stored_number(cell);
    if (!cell.is_number() && !spelled.text.empty()) {
      if (const Flaw flaw = parse_spelling(spelled.text, bonus); flaw != Flaw::None) return flaw;
    }
    total = paper_sum(total, spelled.subtracted ? -bonus.value : bonus.value);
    if (bonus.percent || std::isnan(total)) return Flaw::WrongKind;
  }
  const bool has_sides = std::ranges::all_of(dice->terms, [](const DiceTerm& term) {
    return term.sides <= limits::kDiceSides && (term.sides > 0 || term.count == 0);
  });
  const std::optional<Dice> rolled = has_sides ? dice_of(dice->terms) : std::nullopt;
  if (!rolled) return Flaw::DiceLimit;
  item = {total, rolled->count, rolled->sides};
  return rule_.apply(item.number, false);
}

Flaw ColumnReader::parse_choice(std::string_view text, int64_t& choice) const {
  if (const auto exact = choices_.find(text); exact != choices_.end()) {
    choice = exact->second;
    return Flaw::None;
  }
  const auto folded = folded_choices_.find(fold_case(text));
  // Choices that differ only in case must be spelled exactly.
  const std::optional<int64_t> position =
      folded == folded_choices_.end() ? std::nullopt : folded->second;
  choice = position.value_or(0);
  return position ? Flaw::None : Flaw::WrongKind;
}

Flaw ColumnReader::parse_spelling(std::string_view text, SpelledNumber& number) {
  std::optional<SpelledNumber> reading = parse_number(text, decimal_.mark);
  const bool mark_in_doubt = (decimal_.standing != DecimalMark::Settled || !reading) &&
                             std::ranges::any_of(text, [](char c) { return c == '.' || c == ','; });
  if (mark_in_doubt) {
    const std::optional<SpelledNumber> other = parse_number(text, other_mark(decimal_.mark));
    if (other && reading) {
      if (asks_about_mark()) return Flaw::UnsureDecimalMark;
      ++evidence.unsure;
      evidence.grouped += std::fabs(reading->value) > std::fabs(other->value) ? 1 : 0;
    } else if (other) {
      if (decimal_.standing != DecimalMark::Guessed) return Flaw::OtherDecimalMark;
      ++evidence.disagree;
      reading = other;
    } else if (reading) {
      ++evidence.agree;
    }
  }
  if (!reading) return Flaw::WrongKind;
  number = *reading;
  return number.overflows ? Flaw::Overflow : Flaw::None;
}

Flaw ColumnReader::take_measure(std::string_view& text) const {
  const std::string& measure = spec_.measure;
  if (measure.empty() || text.size() <= measure.size() || !text.ends_with(measure)) {
    return Flaw::None;
  }
  const std::string_view rest = text.substr(0, text.size() - measure.size());
  // The `s` of `5 ms` is no measure.
  if (!is_digit(rest.back()) && trim(rest).size() == rest.size()) return Flaw::None;
  text = trim(rest);
  return spec_.scale ? Flaw::ScaledTwice : Flaw::None;
}

}  // namespace tare::io
