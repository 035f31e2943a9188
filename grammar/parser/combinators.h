// The PEGTL rules that the grammar over tokens is written with.
//
// Once a rule has taken its first token it cannot fail: whatever must follow is `Expect`ed. So no
// token is read twice, except by a short look ahead, and parsing takes linear time.
#pragma once

#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/normal.hpp>
#include <tao/pegtl/rules.hpp>
#include <type_traits>

#include "grammar/parser/landmarks.h"
#include "grammar/parser/spelling.h"
#include "grammar/parser/token_input.h"

namespace tare::parser::rules {

namespace pegtl = tao::pegtl;
using pegtl::at;
using pegtl::not_at;
using pegtl::opt;
using pegtl::seq;
using pegtl::sor;
using pegtl::star;
using In = TokenInput;
using Kind = NodeKind;

// Each rule below matches in its own way. Its base tells `pegtl::analyze` what it is like.

template <typename Rule>
bool matches(In& in) {
  return pegtl::normal<Rule>::template match<
      pegtl::apply_mode::nothing, pegtl::rewind_mode::required, pegtl::nothing, pegtl::normal>(in);
}

template <Spelling... Choices>
struct Is : pegtl::any {
  static bool match(In& in) { return in.take_if(in.at()->is(Choices.view()...)); }
};

template <TokenKind... Kinds>
struct A : pegtl::any {
  static bool match(In& in) { return in.take_if(((in.at()->kind == Kinds) || ...)); }
};

// Takes nothing. `Test` is a landmark or a method of the input.
template <auto Test>
struct When : pegtl::success {
  static bool match(In& in) {
    if constexpr (std::is_member_pointer_v<decltype(Test)>) {
      return !in.stuck() && (in.*Test)();
    } else {
      return !in.stuck() && Test(in.at());
    }
  }
};

template <auto Test>
using Unless = not_at<When<Test>>;

template <Kind K, bool Folds, typename Rule>
struct NodeRule : seq<Rule> {
  static bool match(In& in) {
    const In::OpenNode open = in.open_node();
    if (!matches<Rule>(in)) {
      in.abandon_node(open);
      return false;
    }
    in.close_node(open, K, Folds);
    return true;
  }
};

// Makes a node of what the rules match.
template <Kind K, typename... Rules>
using Make = NodeRule<K, false, seq<Rules...>>;

// The same, unless they match only one node.
template <Kind K, typename... Rules>
using Fold = NodeRule<K, true, seq<Rules...>>;

template <typename Rule, const Message& Otherwise>
struct Expect : opt<Rule> {
  static bool match(In& in) {
    if (!in.stuck() && !matches<Rule>(in)) in.missing(Otherwise);
    return true;
  }
};

template <auto Method, const Message& M>
struct Report : pegtl::success {
  static bool match(In& in) {
    if (in.stuck()) return false;
    (in.*Method)(M);
    return true;
  }
};

// Reports a mistake at the next token, and reads on.
template <const Message& M>
using Slip = Report<&In::slip, M>;

// Reports a mistake at the next token, and gets stuck.
template <const Message& M>
using Fail = Report<&In::unexpected, M>;

// Takes `Rule` though it is a mistake.
template <typename Rule, const Message& M>
using Tolerate = seq<at<Rule>, Slip<M>, Rule>;

// Gets stuck where `Rule` would match.
template <typename Rule, const Message& M>
using Forbid = opt<at<Rule>, Fail<M>>;

// Takes any token, and gets stuck.
template <const Message& M>
struct Reject : pegtl::any {
  static bool match(In& in) { return in.reject(M); }
};

// If the input is stuck, skips to where `Stop` matches.
template <typename Stop>
struct ResumeAt : pegtl::success {
  static bool match(In& in) {
    in.resume(matches<at<Stop>>);
    return true;
  }
};

// Inside a bracket that is never closed, what follows a mistake may belong to something else.
template <typename Stop>
struct ResumeInsideAt : pegtl::success {
  static bool match(In& in) { return !in.in_closed_brackets() || ResumeAt<Stop>::match(in); }
};

// Every cycle in the grammar passes through this.
template <typename Rule>
struct Nested : seq<Rule> {
  static bool match(In& in) {
    if (!in.descend()) return true;
    const bool matched = matches<Rule>(in);
    in.ascend();
    return matched;
  }
};

template <Spelling Open, typename Body, Holds H = Holds::Values>
struct Enclosed : seq<Is<Open>, Body> {
  static bool match(In& in) {
    if (!Is<Open>::match(in)) return false;
    in.enter(H);
    Nested<Body>::match(in);
    in.leave();
    return true;
  }
};

struct Comma : Is<","> {};
struct Word : A<TokenKind::Name, TokenKind::Reserved> {};
struct Identifier : A<TokenKind::Name> {};

// The inside of a pair of brackets: items between commas, of which the last may have one too.
template <typename Item, const Message& Otherwise, typename Separator = Comma>
struct Items {
  struct End : sor<at<Separator>, When<&In::at_list_end>> {};
  struct Entry : opt<Unless<&In::at_list_end>, Expect<Item, Otherwise>, Expect<End, kNoComma>,
                     ResumeInsideAt<Separator>> {};
  struct List : seq<Entry, star<Comma, Entry>> {};
};

template <typename Item, const Message& Otherwise, typename Separator = Comma>
using ListOf = typename Items<Item, Otherwise, Separator>::List;

// A comma after which no number can stand.
struct MemberComma : seq<Unless<splits_number>, Comma> {};

// What may follow a member of a block, with recovery at the next one.
struct MemberEnd
    : seq<Expect<sor<When<starts_line>, at<MemberComma>, at<A<TokenKind::Row>>,
                     When<&In::at_block_end>, seq<When<starts_block_entry>, Slip<kSharedLine>>>,
                 kNoEnd>,
          ResumeAt<When<&In::at_next_entry>>> {};

// The inside of a pair of braces. Each `Member` ends in `MemberEnd`.
template <typename Member, const Message& Otherwise, auto AtEnd = &In::at_block_end>
struct Members
    : star<Unless<AtEnd>,
           sor<Member, seq<sor<seq<When<starts_declaration>, Reject<kMisplacedDeclaration>>,
                               Reject<Otherwise>>,
                           MemberEnd>>,
           opt<Comma>> {};

// A name being declared. A reserved word serves as one where what follows shows that it is meant.
struct NewName
    : Make<Kind::Name,
           sor<Identifier, seq<at<A<TokenKind::Reserved>,
                                  sor<When<starts_line>,
                                      Is<"=", ":", "(", ")", ",", "{", "}", "in", "from", "for">>>,
                               Slip<kReservedName>, Word>>> {};

// Text that is known without running anything.
template <Kind K>
struct FixedText
    : sor<Make<K, A<TokenKind::Text>>, seq<at<Is<kTemplateOpen>>, Reject<kHoleInFixedText>>> {};

}  // namespace tare::parser::rules
