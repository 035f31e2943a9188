// Godot's text resources: sections in `[ ]`, each followed by its `name = value` lines.
#pragma once

#include <cstdint>
#include <tao/pegtl.hpp>

namespace tare::io::godot::rules {

using namespace tao::pegtl;

// What the grammar needed where it could not go on.
enum class Lack : uint8_t { Section, Field, Value, Punctuation, ClosingQuote };

// Its action throws.
template <Lack>
struct Refuse : success {};
template <class Rule, Lack kLack>
struct Need : sor<Rule, Refuse<kLack>> {};
template <char kLetter>
struct Sign : Need<one<kLetter>, Lack::Punctuation> {};

struct Gap : star<sor<space, seq<one<';'>, star<not_one<'\r', '\n'>>>>> {};

struct Quoted
    : seq<one<'"'>, sor<until<one<'"'>, opt<one<'\\'>>, any>, Refuse<Lack::ClosingQuote>>> {};
// With the sign of a `StringName` or a `NodePath`.
struct Text : seq<opt<one<'&', '^', '@'>>, Quoted> {};
struct WordEnd : not_at<sor<identifier_other, one<'.'>>> {};
struct Digits : seq<sor<seq<plus<digit>, opt<one<'.'>, star<digit>>>, seq<one<'.'>, plus<digit>>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>> {};
struct Number : seq<opt<one<'-', '+'>>,
                    sor<Digits, TAO_PEGTL_STRING("inf_neg"), TAO_PEGTL_STRING("inf"),
                        TAO_PEGTL_STRING("nan")>,
                    WordEnd> {};
struct Bool : seq<sor<TAO_PEGTL_STRING("true"), TAO_PEGTL_STRING("false")>, WordEnd> {};
struct Null : seq<sor<TAO_PEGTL_STRING("null"), TAO_PEGTL_STRING("nil")>, WordEnd> {};

struct Value;
struct Close : any {};
template <class Opening, class Item, char kClose>
struct Items : seq<Opening, Gap,
                   until<at<one<kClose>>, Item, Gap,
                         Need<sor<one<','>, at<one<kClose>>>, Lack::Punctuation>, Gap>,
                   Close> {};

struct OpenList : one<'['> {};
struct OpenRecord : one<'{'> {};
// `Vector2(` or `Array[int](`.
struct OpenCall : seq<identifier, opt<one<'['>, until<one<']'>>>, star<blank>, one<'('>> {};
struct Key : seq<Value> {};
struct Entry : seq<Key, Gap, Sign<':'>, Gap, Value> {};
// `Object(InputEventKey, "pressed": true)` has a bare class, and names before its values.
struct ClassName : seq<at<identifier, Gap, one<','>>, not_at<sor<Number, Bool, Null>>, identifier> {
};
struct Argument : sor<ClassName, seq<Value, Gap, opt<one<':'>, Gap, Value>>> {};
struct Call : Items<OpenCall, Argument, ')'> {};
struct Value : Need<sor<Text, Number, Bool, Null, Items<OpenList, Value, ']'>,
                        Items<OpenRecord, Entry, '}'>, Call>,
                    Lack::Value> {};

struct FieldName : sor<Quoted, plus<not_one<'=', '[', ']', '"', ' ', '\t', '\r', '\n'>>> {};
struct Field : seq<Need<FieldName, Lack::Field>, star<blank>, Need<one<'='>, Lack::Field>,
                   star<blank>, Value> {};

struct OpenHeading : seq<one<'['>, star<blank>, identifier> {};
struct CloseHeading : one<']'> {};
struct Section : seq<Need<OpenHeading, Lack::Section>, Gap, until<CloseHeading, Field, Gap>, Gap,
                     until<at<sor<one<'['>, eof>>, Field, Gap>> {};
struct Whole : seq<Gap, until<eof, Section>> {};

}  // namespace tare::io::godot::rules
