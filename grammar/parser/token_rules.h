// The grammar of characters: how a source is cut into tokens. It matches any text.
#pragma once

#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/rules.hpp>

#include "grammar/parser/characters.h"
#include "grammar/parser/spelling.h"
#include "grammar/parser/token_writer.h"

namespace tare::parser::token_rules {

using namespace tao::pegtl;

template <bool (*Test)(utf8::Character)>
struct CharacterThat : any {
  template <typename Input>
  static bool match(Input& in) {
    if (in.empty()) return false;
    const utf8::Character c = utf8::first({in.current(), in.size()});
    if (!Test(c)) return false;
    in.bump(c.bytes);
    return true;
  }
};

template <Spelling... Choices>
struct OneOf : any {
  template <typename Input>
  static bool match(Input& in) {
    const std::string_view rest(in.current(), in.size());
    for (const std::string_view choice : {Choices.view()...}) {
      if (!rest.starts_with(choice)) continue;
      in.bump(choice.size());
      return true;
    }
    return false;
  }
};

// Hands the text that `Rule` matches to a method of the writer.
template <auto Method, typename Rule>
struct Write : seq<Rule> {
  template <apply_mode A, rewind_mode, template <typename...> class Action,
            template <typename...> class Control, typename Input>
  static bool match(Input& in, TokenWriter& writer) {
    const char* begin = in.current();
    if (!Control<Rule>::template match<A, rewind_mode::required, Action, Control>(in, writer)) {
      return false;
    }
    (writer.*Method)(writer.span_of({begin, in.current()}));
    return true;
  }
};

// Matches `Rule` one level deeper, and takes back what it wrote if it fails.
template <typename Rule>
struct Attempt : seq<Rule> {
  template <apply_mode A, rewind_mode, template <typename...> class Action,
            template <typename...> class Control, typename Input>
  static bool match(Input& in, TokenWriter& writer) {
    return writer.attempt([&] {
      return Control<Rule>::template match<A, rewind_mode::required, Action, Control>(in, writer);
    });
  }
};

template <bool (TokenWriter::*Test)() const>
struct When : success {
  template <apply_mode, rewind_mode, template <typename...> class, template <typename...> class,
            typename Input>
  static bool match(Input& /*in*/, TokenWriter& writer) {
    return (writer.*Test)();
  }
};

using W = TokenWriter;

struct Blank : CharacterThat<is_blank> {};
struct Letter : CharacterThat<is_letter> {};
struct NamePart : CharacterThat<is_name_part> {};
struct LineEnd : sor<one<'\n'>, eof> {};
struct RestOfLine : star<not_one<'\n'>> {};

struct Word : Write<&W::word, seq<Letter, star<NamePart>>> {};

struct Digits : seq<plus<digit>, star<one<'_'>, plus<digit>>> {};
struct Exponent : seq<one<'e', 'E'>, opt<one<'+', '-'>>, plus<digit>> {};
struct Decimal : seq<Digits, opt<one<'.'>, Digits>, opt<Exponent>> {};
struct Glue : sor<NamePart, seq<one<'.'>, digit>> {};
struct Group : seq<one<','>, rep<3, digit>, not_at<digit>> {};
// `[100,200]` is two numbers, but nobody writes `000` or `050` for one.
struct ZeroGroup : seq<at<string<',', '0'>>, Group> {};
struct Thousands : seq<rep_min_max<1, 3, digit>, rep_opt<3, not_at<ZeroGroup>, Group>, ZeroGroup,
                       star<Group>, opt<one<'.'>, Digits>> {};
struct Keeping : seq<one<'k'>, one<'h', 'l'>, opt<Digits>> {};
// `3d6!=x` compares, as it would with spaces.
struct Exploding : seq<one<'!'>, not_at<one<'='>, not_at<one<'='>>>> {};
struct Number
    : sor<Write<&W::thousands, Thousands>,
          Write<&W::dice,
                seq<Digits, one<'d'>, Digits, opt<sor<Keeping, Exploding>>, not_at<Glue>>>,
          Write<&W::trailing_point, seq<Digits, one<'.'>, not_at<sor<one<'.'>, NamePart>>>>,
          Write<&W::number, seq<Decimal, sor<seq<one<'%'>, not_at<NamePart>>, not_at<Glue>>>>,
          Write<&W::glued_number, seq<Decimal, plus<Glue>>>,
          Write<&W::leading_point, seq<one<'.'>, Digits, opt<one<'%'>>>>> {};

struct ForeignSign
    : Write<&W::foreign_sign, sor<OneOf<"===", "!==", "...", "&&", "||", "<>", "=<", "~=", "**">,
                                  seq<one<'!'>, not_at<one<'='>>>, one<'|', ';'>>> {};
struct Symbol
    : Write<&W::symbol,
            sor<OneOf<"==", "!=", "<=", ">=", "=>", "->", "??", "..", "+=", "-=", "*=", "/=">,
                one<'+', '-', '*', '/', '^', '%', '<', '>', '=', '?', '.', ',', ':', '(', ')', '[',
                    ']'>>> {};
template <char C>
struct Brace : Write<&W::symbol, one<C>> {};
struct Stray
    : Write<&W::stray, sor<plus<CharacterThat<is_foreign>>, not_one<'"', '{', '}', '\n'>>> {};

template <typename Open, typename Close>
struct Quoted : seq<Open, until<Close, not_at<Open>, not_one<'\n'>>> {};
struct ForeignText
    : Write<&W::foreign_text, sor<Quoted<one<'\''>, one<'\''>>, Quoted<one<'`'>, one<'`'>>,
                                  Quoted<OneOf<"“", "”", "„", "«">, OneOf<"”", "“", "»", "\"">>,
                                  Quoted<OneOf<"‘", "’">, OneOf<"’", "'">>>> {};

struct Text;
struct InlineToken : sor<plus<Blank>, Word, Number, Text, ForeignText, ForeignSign, Symbol, Stray> {
};

struct Braces;
struct HoleContent : star<sor<InlineToken, Braces>> {};
struct Braces : seq<at<one<'{'>>, Attempt<seq<Brace<'{'>, HoleContent, Brace<'}'>>>> {};
struct Hole : seq<Write<&W::open_hole, one<'{'>>, HoleContent, Write<&W::close_hole, one<'}'>>> {};
struct Escape : seq<one<'\\'>, not_one<'\n'>> {};
struct Piece : Write<&W::piece, plus<sor<Escape, two<'{'>, not_one<'"', '{', '\\', '\n'>>>> {};
struct Text : seq<at<one<'"'>>, Attempt<seq<Write<&W::open_text, one<'"'>>, star<sor<Piece, Hole>>,
                                            Write<&W::close_text, one<'"'>>>>> {};

// The brackets that end the line of an unclosed text most likely belong to the code around it.
struct Trailer : sor<Blank, one<')', ']', '}', '{', ',', ':'>> {};
struct UnclosedLine : star<star<Trailer>, not_one<'\n'>> {};
struct Unquoted : star<not_one<'"', '\n'>> {};
struct TextOverLines
    : seq<one<'"'>, Unquoted, one<'\n'>, Unquoted, one<'"'>, at<star<Trailer>, LineEnd>> {};
struct BrokenText : sor<Write<&W::text_over_lines, TextOverLines>,
                        Write<&W::unclosed_text, seq<one<'"'>, UnclosedLine>>> {};

struct Comment : Write<&W::comment, seq<one<'#'>, RestOfLine>> {};
struct ForeignComment
    : Write<&W::foreign_comment,
            sor<seq<two<'/'>, RestOfLine, star<one<'\n'>, star<Blank>, two<'/'>, RestOfLine>>,
                seq<string<'/', '*'>, until<sor<string<'*', '/'>, eof>, any>>>> {};

// Where no member can start, a bar starts a row only if another closes a cell after it.
struct BarredText : seq<one<'|'>, plus<not_one<'|', '\n'>>, one<'|'>, not_at<one<'|'>>> {};
struct LoneOr : seq<two<'|'>, star<not_one<'|', '\n'>>, LineEnd> {};
struct Row : seq<at<one<'|'>>, sor<seq<When<&W::member_may_start>, not_at<LoneOr>>, at<BarredText>>,
                 Write<&W::row, seq<one<'|'>, RestOfLine>>> {};

struct Tokens : until<eof, sor<Write<&W::line_end, one<'\n'>>, Comment, ForeignComment, Row,
                               InlineToken, Brace<'{'>, Brace<'}'>, BrokenText>> {};

}  // namespace tare::parser::token_rules
