// JSON as games write it: with comments, trailing commas, and any bytes in its strings.
#pragma once

#include <cstdint>
#include <tao/pegtl.hpp>
#include <tao/pegtl/contrib/uint8.hpp>

namespace tare::io::json::rules {

using namespace tao::pegtl;

// What the grammar needed where it could not go on.
enum class Lack : uint8_t { Value, Name, Punctuation, End, ClosingQuote };

// Its action throws.
template <Lack>
struct Refuse : success {};
template <class Rule, Lack kLack>
struct Need : sor<Rule, Refuse<kLack>> {};

struct Comment
    : seq<one<'/'>,
          sor<seq<one<'/'>, star<not_one<'\r', '\n'>>>, seq<one<'*'>, until<string<'*', '/'>>>>> {};
struct Gap : star<sor<one<' ', '\n', '\t', '\r'>, Comment>> {};

struct Escape
    : seq<one<'\\'>,
          sor<one<'"', '\\', '/', 'b', 'f', 'n', 'r', 't'>, seq<one<'u'>, rep<4, xdigit>>>> {};
struct Unescaped : uint8::ranges<']', 0xff, '#', '[', ' ', '!'> {};
struct Quoted : seq<one<'"'>, star<sor<Unescaped, Escape>>, Need<one<'"'>, Lack::ClosingQuote>> {};

struct WordEnd : not_at<sor<identifier_other, one<'.'>>> {};
struct Text : Quoted {};
struct Number : seq<opt<one<'-'>>, sor<one<'0'>, plus<digit>>, opt<one<'.'>, plus<digit>>,
                    opt<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>>, WordEnd> {};
struct Bool : seq<sor<TAO_PEGTL_STRING("true"), TAO_PEGTL_STRING("false")>, WordEnd> {};
struct Null : seq<TAO_PEGTL_STRING("null"), WordEnd> {};

template <char kBracket>
struct Open : one<kBracket> {};
template <char kBracket>
struct Close : one<kBracket> {};
template <char kOpen, class Item, char kClose>
struct Items : seq<Open<kOpen>, Gap,
                   until<Close<kClose>, Item, Gap,
                         Need<sor<one<','>, at<one<kClose>>>, Lack::Punctuation>, Gap>> {};

struct Value;
struct Key : Quoted {};
struct Member : seq<Need<Key, Lack::Name>, Gap, Need<one<':'>, Lack::Punctuation>, Gap, Value> {};
struct Value : Need<sor<Text, Number, Items<'{', Member, '}'>, Items<'[', Value, ']'>, Bool, Null>,
                    Lack::Value> {};

// Files that were joined into JSON Lines may each have brought a byte-order mark.
struct Whole : seq<opt<tao::pegtl::utf8::bom>, Gap, Value, Gap, Need<eof, Lack::End>> {};

}  // namespace tare::io::json::rules
