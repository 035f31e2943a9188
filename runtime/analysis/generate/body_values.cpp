// Writes the operations on single values.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/analysis/generate/body.h"

namespace tare::generate {
namespace {

// The helper that does just what an operation does, or null.
const char* helper_for(Op op) {
  constexpr auto kHelpers = std::to_array<std::pair<Op, const char*>>({
      {Op::Add, "add"},
      {Op::Subtract, "subtract"},
      {Op::Multiply, "multiply"},
      {Op::Divide, "divide"},
      {Op::Power, "power"},
      {Op::Sign, "sign_of"},
      {Op::Min, "lesser"},
      {Op::Max, "greater"},
      {Op::Clamp, "clamped"},
      {Op::Mod, "modulo"},
      {Op::Sqrt, "square_root"},
      {Op::Exp, "exponential"},
      {Op::Log, "logarithm"},
      {Op::Sin, "sine"},
      {Op::Cos, "cosine"},
      {Op::Atan2, "angle_to"},
      {Op::Float32, "single_precision"},
      {Op::Floor, "round_down"},
      {Op::Ceil, "round_up"},
      {Op::Round, "round_nearest"},
      {Op::Trunc, "round_towards_zero"},
      {Op::RawFloor, "raw_floor"},
      {Op::RawCeil, "raw_ceil"},
      {Op::RoundEven, "round_even"},
      {Op::Equal, "is_equal"},
      {Op::Less, "is_less"},
      {Op::LessEqual, "is_at_most"},
      {Op::Greater, "is_greater"},
      {Op::GreaterEqual, "is_at_least"},
      {Op::Between, "is_between"},
      {Op::MakeDice, "make_dice"},
      {Op::DiceMean, "dice_mean"},
      {Op::DiceMin, "dice_least"},
      {Op::DiceMax, "dice_greatest"},
      {Op::DiceVariance, "dice_variance"},
      {Op::DicePercentile, "dice_percentile"},
      {Op::AtLeast, "chance_of_at_least"},
      {Op::ExactText, "exact_text"},
      {Op::Join, "joined"},
      {Op::Contains, "contains_text"},
      {Op::StartsWith, "starts_with"},
      {Op::EndsWith, "ends_with"},
      {Op::Lower, "lower_case"},
      {Op::Upper, "upper_case"},
      {Op::Trim, "trimmed"},
      {Op::TextLength, "text_length"},
      {Op::Split, "split_text"},
      {Op::Chance, "draw_chance"},
      {Op::Roll, "draw_roll"},
      {Op::Uniform, "draw_uniform"},
      {Op::Pick, "draw_place"},
  });
  const auto found = std::ranges::find(kHelpers, op, &std::pair<Op, const char*>::first);
  return found == kHelpers.end() ? nullptr : found->second;
}

std::string_view sign_of(Op op) {
  constexpr std::array kSigns = {"==", "!=", "<", "<=", ">", ">="};
  return kSigns.at(static_cast<size_t>(op) - static_cast<size_t>(Op::Equal));
}

// Whatever a game gave for its parts, it is a float and no integer.
bool is_surely_real(const Expr& formula) {
  return formula.op == Op::Constant || formula.op == Op::Multiply || formula.op == Op::Divide;
}

}  // namespace

void Body::refuse(const Expr& formula, std::string_view what) const {
  throw Error(error(fmt::format("`{}` cannot be generated, because generated code lacks {}",
                                routine_.name, what))
                  .at(formula.span ? formula.span : routine_.checked->span)
                  .suggest("name only the rest with `--only`"));
}

Code Body::call(const Expr& formula, const Routine& routine) {
  Operands given;
  if (routine.kind == Routine::Kind::Column) {
    given = operands(formula.operands);
    given.texts = {module_.read_column(routine, given[0], place_)};
  } else {
    const std::span<const ExprPtr> inputs = program_.parts(formula);
    for (size_t at = 0; at < inputs.size(); ++at)
      given.texts.push_back(stored(raw(*inputs[at]), routine.inputs[at]->type));
    if (routine.body && routine.body->draws) given.texts.push_back(random_);
    given.texts = {module_.call(routine, given.texts, place_)};
  }
  if (!routine.result.optional) return given.giving(given[0]);
  const std::string result = given.guards.empty()
                                 ? given[0]
                                 : language_.ternary(language_.all_of(given.guards), given[0],
                                                     module_.none(routine.result));
  return from_stored(declare("let", name_for(formula), routine.result, result), routine.result);
}

std::string Body::ordinal(const std::string& choice, const Type& type) {
  if (!language_.has("choices_are_text")) return language_.fill("ordinal", {choice});
  return helper("place_of_name", {module_.choice_names(type, place_), choice}) + " - " + number(1);
}

std::string Body::choice_at(const std::string& place, const Type& type, bool counts_from_one) {
  const std::string name = module_.type(type.never_missing(), place_);
  const bool is_text = language_.has("choices_are_text");
  const std::string at = is_text == counts_from_one ? place
                                                    : grouped(place, Precedence::Sum) +
                                                          (is_text ? " + " : " - ") + number(1);
  if (!is_text) return language_.fill("from_ordinal", {at, name});
  return language_.fill_or_keep(
      "from_text", {language_.fill("at", {module_.choice_names(type, place_), at}), name});
}

Code Body::converted(const Expr& formula) {
  const Type& from = formula[0].type;
  const Type& to = formula.type;
  if (from.is(TypeKind::None)) {
    if (program_.facts(formula[0]).raises) cheap(formula[0]);
    return {};
  }
  if (shape_of(from.never_missing()) == shape_of(to.never_missing())) return settled(formula[0]);
  const Operands given = operands(formula.operands);
  if (to.is(TypeKind::Dice))
    return given.giving(module_.helpers.use(
        "dice", {number(0), number(0), given[0], module_.global("Dice", place_)}));
  if (to.is(TypeKind::Number)) return given.giving(ordinal(given[0], from));
  if (from.is(TypeKind::Number)) return given.giving(choice_at(given[0], to, false));
  std::string words = given[0];
  if (from.is(TypeKind::Choice) && !language_.has("choices_are_text"))
    words = language_.fill(
        "at", {module_.choice_names(from, place_), ordinal(words, from) + " + " + number(1)});
  if (to.is(TypeKind::Text)) return given.giving(language_.fill_or_keep("as_text", {words}));
  const Code place =
      pinned(given.giving(helper("place_of_name", {module_.choice_names(to, place_), words})),
             Type::number(), "place");
  Pieces is_unlisted = place.guards;
  is_unlisted.push_back(language_.compared(place.text, "==", number(0)));
  fail_if(is_unlisted, module_.text("a text is not " + to.never_missing().description()));
  return {choice_at(place.text, to, true), place.guards};
}

Code Body::find(const Expr& formula) {
  if (const size_t position = program_.known_row(formula))
    return {module_.row_at(formula.table, position, place_)};
  const bool quotes_key = !formula.lenient && formula.operands.size() == 1 &&
                          formula[0].type.is(TypeKind::Text) && !formula[0].type.optional;
  Operands keys = operands(formula.operands, true, quotes_key);
  const std::string& table = module_.model.tables[formula.table].name;
  const std::string message =
      quotes_key ? joined(Pieces{module_.text(fmt::format("`{}` has no row `", table)), keys[0],
                                 module_.text("`")},
                          " " + language_["concat"] + " ")
                 : module_.text(fmt::format("`{}` has no row with that key", table));
  for (size_t at = 0; at < keys.texts.size(); ++at)
    keys.texts[at] =
        module_.index_key(keys[at], formula[at].type, program_.facts(formula[at]).whole);
  const Type held = formula.type.or_missing();
  Code found = keys.giving(module_.find(formula.table, keys.texts, place_));
  found = from_stored(declare("let", name_for(formula), held, stored(found, held)), held);
  if (formula.lenient) return found;
  Pieces is_absent = keys.guards;
  is_absent.push_back(language_.negated(found.guards.front()));
  fail_if(is_absent, message);
  return keys.guards.empty() ? from_stored(found.text, formula.type.never_missing()) : found;
}

Code Body::row(const Expr& formula) {
  if (formula.op == Op::Find) return find(formula);
  Code owner = raw(formula[0]);
  if (owner.text.empty()) return {};
  const int table = formula[0].type.table;
  const ColumnId column{table, static_cast<int>(formula.index)};
  const bool is_optional =
      formula.op != Op::Position && program_.data().field_type(column).optional;
  if (is_optional) owner = pinned(owner, formula[0].type, name_for(formula[0]));
  const TableNames& names = module_.table(table);
  const std::string field = module_.row_member(
      owner.text, formula.op == Op::Position ? names.position : names.fields[column.column]);
  Code cell = from_stored(field, formula.type.never_missing().or_missing(is_optional));
  cell.guards.insert(cell.guards.begin(), owner.guards.begin(), owner.guards.end());
  if (!owner.guards.empty()) cell.whole.clear();
  cell.is_cheap = owner.is_cheap;
  return cell;
}

Code Body::arithmetic(const Expr& formula) {
  Operands x = operands(formula.operands, false);
  if (formula.op == Op::Negate) return x.giving('-' + grouped(x[0], Precedence::Term));
  if (formula.op == Op::Abs) return x.giving(language_.fill("abs", x.texts));
  if (formula.op == Op::Log2 || formula.op == Op::Log10)
    return x.giving(helper("logarithm_to", {number(formula.op == Op::Log2 ? 2 : 10), x[0]}));
  const bool is_operator = trait_of(formula.op) == Trait::Operator && formula.op != Op::Power;
  if (!is_operator || !program_.is_plain(formula))
    return x.giving(helper(helper_for(formula.op), x.texts));
  const bool is_sum = formula.op == Op::Add || formula.op == Op::Subtract;
  std::string left = grouped(x[0], is_sum ? Precedence::Sum : Precedence::Product);
  if (formula.op == Op::Multiply && !is_surely_real(formula[0]) && !is_surely_real(formula[1]))
    left = language_.fill_or_keep("real_product", {left});
  const std::string right = x[1].starts_with('-')
                                ? '(' + x[1] + ')'
                                : grouped(x[1], is_sum ? Precedence::Product : Precedence::Unary);
  return x.giving(fmt::format("{} {} {}", left, operation(formula.op).name, right));
}

Code Body::comparison(const Expr& formula) {
  const Type& type = formula[0].type;
  const Op op = formula.op;
  if (op == Op::Within) {
    const bool is_share = formula.index != 0;
    Operands x = operands(formula.operands, true, is_share);
    if (is_share)
      x.texts[1] =
          fmt::format("{} * {}", grouped(x[1], Precedence::Product), language_.fill("abs", {x[2]}));
    return x.giving(helper("is_within", x.texts));
  }
  Operands x = operands(formula.operands, !type.is(TypeKind::Number));
  if (type.is(TypeKind::Dice) ||
      (type.is(TypeKind::Number) && (op == Op::Between || !program_.is_plain(formula)))) {
    const std::string test = helper(
        type.is(TypeKind::Dice) ? "are_same_dice" : helper_for(op == Op::NotEqual ? Op::Equal : op),
        x.texts);
    return x.giving(op == Op::NotEqual ? language_.negated(test) : test);
  }
  const bool orders = op != Op::Equal && op != Op::NotEqual;
  if (orders && type.is(TypeKind::Choice) && language_.has("choices_are_text")) {
    for (std::string& side : x.texts)
      side = helper("place_of_name", {module_.choice_names(type, place_), side});
  } else if (orders && type.is(TypeKind::Text) && language_.has("text_order")) {
    x.texts = {language_.fill("text_order", x.texts), "0"};
  }
  if (!orders && language_.has("widened")) {
    const bool is_new = compared_.emplace(x[0], x[1]).second;
    const bool is_narrowed = !is_new || narrowed_.contains(x[0]) || narrowed_.contains(x[1]);
    narrowed_.insert(x.texts.begin(), x.texts.end());
    for (size_t side = 0; side < 2; ++side) {
      if (formula[side].op == Op::Constant) narrowed_.erase(x[side]);
    }
    // A choice among constants has the type of just those.
    const auto has_few_values = [&](size_t side) {
      return formula[side].op == Op::Constant || x[side].find(" ? ") != std::string::npos;
    };
    if (is_narrowed || (has_few_values(0) && has_few_values(1)))
      x.texts[0] = language_.fill("widened", {x[0]});
  }
  return x.giving(language_.compared(x[0], sign_of(op), x[1]));
}

Code Body::dice(const Expr& formula) {
  if (formula.op == Op::Successes) refuse(formula, "`successes` of dice that are not written out");
  const Operands x = operands(formula.operands);
  const bool adds = formula.op == Op::Add;
  if (adds || formula.op == Op::Subtract) {
    if (formula[1].type.is(TypeKind::Dice))
      return x.giving(helper("dice_sum", {x[0], number(adds ? 1 : -1), x[1]}));
    return x.giving(
        helper("with_bonus", {x[0], adds ? x[1] : '-' + grouped(x[1], Precedence::Term)}));
  }
  if (formula.op != Op::DicePart) return x.giving(helper(helper_for(formula.op), x.texts));
  constexpr std::array kParts = {"count", "sides", "bonus"};
  return x.giving(
      module_.member(formula.index == 2 ? x[0] : helper("plain_dice", x.texts),
                     styled(language_, kParts.at(static_cast<size_t>(formula.index)), "member")));
}

Code Body::text(const Expr& formula) {
  if (formula.op == Op::Numbers) refuse(formula, "`numbers`");
  Operands x = operands(formula.operands);
  if (formula.op == Op::Concatenate) {
    for (std::string& piece : x.texts) piece = grouped(piece, Precedence::Sum);
    return x.giving(x.texts.empty() ? module_.text("")
                                    : joined(x.texts, " " + language_["concat"] + " "));
  }
  if (formula.op != Op::Show) return x.giving(helper(helper_for(formula.op), x.texts));
  if (formula[0].type.is(TypeKind::Dice)) return x.giving(helper("dice_text", x.texts));

  return x.giving(helper(formula.value.as<bool>() ? "percent_text" : "number_text",
                         {x[0], number(static_cast<double>(formula.index))}));
}

Code Body::draw(const Expr& formula) {
  Operands x = operands(program_.parts(formula));
  x.texts.push_back(random_);
  return x.giving(helper(helper_for(formula.op), x.texts));
}

}  // namespace tare::generate
