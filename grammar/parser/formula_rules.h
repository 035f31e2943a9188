// The grammar of formulas, from the tightest binding to the loosest.
#pragma once

#include "grammar/parser/combinators.h"

namespace tare::parser::rules {

struct Formula;
struct Value : Expect<Formula, kNoValue> {};

template <typename... Rules>
using Operator = Make<Kind::Operator, Rules...>;

// `5 gold per s`
struct Per : Make<Kind::Per, Is<"per">> {};
struct MeasureName : Make<Kind::Name, Unless<starts_line>, Identifier> {};
struct Quantity : Make<Kind::Quantity, A<TokenKind::Number, TokenKind::Dice>,
                       opt<When<&In::at_measure_name>, MeasureName>,
                       star<Unless<starts_line>, Per, Expect<MeasureName, kNoMeasureOnLine>>,
                       Forbid<Is<"per">, kLoosePer>> {};

struct Atom : Make<Kind::Atom,
                   sor<seq<When<&In::at_operand_name>, Identifier>,
                       Is<"true", "false", "none", "self">, A<TokenKind::Text, TokenKind::Bad>>> {};

struct Template
    : Make<Kind::Template,
           Enclosed<kTemplateOpen,
                    star<sor<Make<Kind::Atom, A<TokenKind::Piece>>, Enclosed<kHoleOpen, Value>>>>> {
};

// `for u in units where u.hp > 0`
struct Clause : Make<Kind::Clause, Is<"for">, Expect<NewName, kNoVariable>, Expect<Is<"in">, kNoIn>,
                     Value, opt<Is<"where">, Value>> {};
struct Item : Fold<Kind::Comprehension, Formula, star<Clause>> {};
struct List : Make<Kind::List, Enclosed<"[", ListOf<Item, kNoValue>>> {};

struct Argument : sor<seq<When<names_argument>, Reject<kNamedArgument>>, Item> {};
struct Callee : seq<Identifier, When<opens_arguments>> {};
struct Call : Make<Kind::Call, When<&In::at_operand_name>,
                   opt<Make<Kind::Module, Identifier, at<Is<".">, Callee>>, Is<".">>,
                   Make<Kind::Name, Callee>, Enclosed<"(", ListOf<Argument, kNoValue>>> {};

struct Group : Make<Kind::Group, When<opens_arguments>, Enclosed<"(", Value>> {};

struct Case : FixedText<Kind::Name> {};
struct Arm : seq<Make<Kind::Arm, sor<Is<"else">, seq<Case, star<Is<"or">, Expect<Case, kNoCase>>>>,
                      Expect<Is<"=>">, kNoArrow>, Value>,
                 MemberEnd> {};
struct Match : Make<Kind::Match, Is<"match">, Nested<Value>,
                    Expect<Enclosed<"{", Members<Arm, kNoCase, &In::at_list_end>>, kNoArms>> {};

struct If : Make<Kind::If, Unless<starts_spreadsheet_if>, Is<"if">,
                 Nested<seq<Value, Expect<Is<"then">, kNoThen>, Value, Expect<Is<"else">, kNoElse>,
                            Value>>> {};
struct IfAsCall : Make<Kind::Invalid, When<starts_spreadsheet_if>, Tolerate<Is<"if">, kIfAsCall>,
                       Enclosed<"(", ListOf<Formula, kNoValue>>> {};
struct IfAfterOperator : Make<Kind::Invalid, at<Is<"if">>, Slip<kIfAfterOperator>, If> {};

struct Primary
    : sor<Quantity, Call, Atom, Group, List, Template, Match, IfAsCall, IfAfterOperator> {};

struct FieldName : sor<seq<When<&In::at_operand_name>, Identifier>,
                       seq<Unless<starts_line>, Tolerate<A<TokenKind::Reserved>, kReservedName>>> {
};
struct Field : Make<Kind::Field, Is<".">, Expect<FieldName, kNoField>> {};
struct Index
    : Make<Kind::Index, Enclosed<"[", seq<Forbid<Is<"]">, kNoValue>, ListOf<Formula, kNoValue>>>> {
};
struct Postfix : Fold<Kind::Postfix, Primary, star<sor<Field, Index>>> {};

// `operand operator operand operator ...`, kept flat so that its length costs no stack.
template <typename Operand, Spelling... Operators>
using Chain =
    Fold<Kind::Chain, Operand, star<Operator<Is<Operators...>>, Expect<Operand, kNoValue>>>;

struct Signed;
struct Power
    : Fold<Kind::Chain, Postfix, opt<Operator<Is<"^">>, Expect<Nested<Signed>, kNoValue>>> {};
struct Signed : sor<Make<Kind::Prefix, Is<"-">, Expect<Nested<Signed>, kNoValue>>, Power> {};
struct Product : Chain<Signed, "*", "/"> {};
struct Sum : Chain<Product, "+", "-"> {};
struct Range : Chain<Sum, ".."> {};
struct Fallback : Chain<Range, "??"> {};

struct Side : Expect<Fallback, kNoValue> {};
struct Comparator
    : Operator<sor<Is<"==", "!=", "<", "<=", ">", ">=", "in">, seq<Is<"not">, Is<"in">>,
                   seq<When<&In::equals_may_compare>, Tolerate<Is<"=">, kSingleEquals>>>> {};
struct Between : seq<Operator<Is<"between">>, Side, Expect<Is<"and">, kNoBetweenAnd>, Side> {};
struct Within : seq<Operator<Is<"within">>, Side, Expect<Is<"of">, kNoWithinOf>, Side> {};
struct Test : Make<Kind::Test, sor<seq<Comparator, Side>, Between, Within>> {};
struct Comparison : Fold<Kind::Comparison, Fallback, star<Test>> {};

struct Negation
    : sor<Make<Kind::Prefix, Is<"not">, Expect<Nested<Negation>, kNoValue>>, Comparison> {};
struct Conjunction : Chain<Negation, "and"> {};
struct Disjunction : Chain<Conjunction, "or"> {};

struct Formula : Make<Kind::Formula, sor<If, Disjunction>> {};

struct WholeFormula : seq<Expect<Formula, kNoFormula>, opt<Unless<&In::at_end>, Fail<kNoEnd>>> {};

}  // namespace tare::parser::rules
