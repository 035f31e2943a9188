// The grammar of types and of the measures in them.
#pragma once

#include "grammar/parser/combinators.h"

namespace tare::parser::rules {

struct Type;
struct SomeType : Expect<Type, kNoType> {};
struct TypeName : seq<When<&In::at_type_name>, Identifier> {};

// `number` and `(list of text)` are read as measures of one factor, and told apart afterwards.
struct Exponent : Make<Kind::Power, opt<Is<"-">>, Expect<A<TokenKind::Number>, kNoPower>> {};
struct Factor
    : Make<Kind::Factor,
           sor<Make<Kind::Name, TypeName>, seq<When<opens_arguments>, Enclosed<"(", SomeType>>>,
           opt<Is<"^">, Exponent>> {};
struct Divisor : seq<Make<Kind::Per, Is<"per">>, Expect<Factor, kNoMeasure>> {};
struct Measure
    : Make<Kind::Measure, sor<Divisor, seq<Factor, star<Is<"*">, Expect<Factor, kNoMeasure>>>>,
           star<Divisor>, Forbid<Is<"*">, kProductAfterPer>, Forbid<Is<"/">, kSlashInMeasure>> {};

struct Choices
    : Enclosed<"[", seq<Forbid<Is<"]">, kNoChoice>, ListOf<FixedText<Kind::Name>, kNoChoice>>> {};

struct Type
    : Make<Kind::Type,
           sor<Make<Kind::ListOf, Is<"list">, Is<"of">, Nested<SomeType>>,
               Make<Kind::RowOf, Is<"row">, Is<"of">,
                    Expect<Make<Kind::Name, TypeName>, kNoTableName>>,
               Make<Kind::OneOf, Is<"one">, Is<"of">, Expect<Choices, kNoChoices>>,
               Make<Kind::MeasuredType, Is<"int", "dice">, Is<"of">, Expect<Measure, kNoMeasure>>,
               Measure>,
           opt<Is<"?">>> {};

}  // namespace tare::parser::rules
