// Builds a list from pieces that threads make apart, and stops early when it is full or too long.
#include "runtime/engine/schedule/collect_pass.h"

#include <algorithm>
#include <atomic>
#include <cstring>

#include "runtime/engine/routines/dictionary.h"
#include "support/diagnostics/limits.h"

namespace tare {
namespace {

// A list that may pass the limit is only counted beyond this many words, so that it is refused
// before it fills the memory. If it fits after all, those pieces are made again.
constexpr Word kWordsHeldOnTrust = Word{1} << 25;

// The items that the positions from `begin` up to `end` add to the list.
struct Piece {
  Word begin = 0;
  Word end = 0;
  Word length = 0;
  bool fault = false;
  std::vector<Word> words;  // none if it was only counted
};

Piece make_piece(StageRun& run, Word begin, Word end, int worker, bool keeps_words) {
  const plan::Stage& stage = *run.stage;
  const Word size = end - begin;
  const size_t outputs = stage.kernels[0].outputs.size();
  std::vector<Word> scratch(outputs * size);
  std::vector<void*> arrays;
  arrays.reserve(outputs);
  for (size_t output = 0; output < outputs; ++output) arrays.push_back(&scratch[output * size]);
  run.call(0, {.outputs = arrays.data(), .begin = begin, .end = end, .origin = begin}, worker);

  Piece piece{.begin = begin, .end = end, .fault = std::memchr(arrays[0], 1, size) != nullptr};
  const bool joins = stage.form == plan::Form::Concatenate;
  const auto length_at = [&](Word at) -> Word {
    return joins ? scratch[(2 * size) + at] : static_cast<const uint8_t*>(arrays[1])[at];
  };
  for (Word at = 0; at < size; ++at) piece.length += length_at(at);
  if (keeps_words) {
    piece.words.resize(piece.length * stage.stride);
    Word* next = piece.words.data();
    for (Word at = 0; at < size; ++at) {
      const Word* const first = joins ? address_in(scratch[size + at]) : &scratch[(2 * size) + at];
      const Word words = length_at(at) * stage.stride;
      for (Word word = 0; word < words; ++word) *next++ = first[joins ? word : word * size];
    }
  }
  forget_scratch_lists(run, worker);
  return piece;
}

void drop_repeats(Piece& piece, Word stride) {
  std::vector<Word> kept(piece.words.size());
  piece.length = static_cast<Word>(
      routines::keep_distinct(piece.words.data(), piece.length, stride, 1, kept.data(), nullptr));
  piece.words = std::vector<Word>(kept.begin(), kept.begin() + (piece.length * stride));
}

// Whether the list is sure to have an item for each position.
bool keeps_every_position(const plan::Stage& stage) {
  if (stage.form != plan::Form::Collect) return false;
  const kernel::Kernel& code = stage.kernels[0].kernel;
  const auto keep = std::ranges::find_if(code.body, [](const kernel::Instruction& one) {
    return one.op == kernel::Op::Store && one.immediate == 1;
  });
  return keep != code.body.end() &&
         std::ranges::any_of(code.setup, [&](const kernel::Instruction& one) {
           return one.op == kernel::Op::Constant && one.immediate != 0 &&
                  one.results == keep->operands;
         });
}

// The pieces, in order, that have items or a fault.
std::vector<Piece> make_pieces(StageRun& run) {
  const plan::Stage& stage = *run.stage;
  const Word count = run.counts[0];
  const bool may_be_too_long =
      stage.limit > limits::kStoredItems &&
      (stage.form == plan::Form::Concatenate || count > limits::kStoredItems);
  const Word usual_block = block_by_work(run);
  // Rounds grow, so that a list with a limit stops soon after it is full.
  constexpr Word kLargestRound = 4096;
  // A short one often fills from the first few positions, with no other thread woken.
  constexpr Word kFirstLook = 256;
  const bool is_short = stage.limit < kFirstLook && usual_block > kFirstLook;
  Word block = is_short ? kFirstLook : usual_block;
  Word round = is_short ? 1 : 2;

  std::vector<Piece> pieces;
  std::atomic<Word> items_made = 0;
  Word length = 0;
  for (Word first = 0; first < count && length < stage.limit;) {
    std::vector<Piece> made(std::min(round, blocks_in(count - first, block)));
    run.for_each_task(made.size(), [&](size_t task, int worker) {
      const Word begin = first + (static_cast<Word>(task) * block);
      made[task] = make_piece(run, begin, std::min(count, begin + block), worker,
                              !may_be_too_long || items_made * stage.stride < kWordsHeldOnTrust);
      if (stage.may_drop_repeats && !made[task].words.empty())
        drop_repeats(made[task], stage.stride);
      check_stored_items(std::min(items_made += made[task].length, stage.limit), stage);
    });
    for (Piece& piece : made) {
      if (length == stage.limit) break;
      piece.length = std::min(piece.length, stage.limit - length);
      length += piece.length;
      if (piece.length > 0 || piece.fault) pieces.push_back(std::move(piece));
    }
    first += round * block;
    round = std::min(round * 4, kLargestRound);
    block = usual_block;
  }
  return pieces;
}

}  // namespace

std::vector<Word> run_collect(StageRun& run) {
  const plan::Stage& stage = *run.stage;
  if (keeps_every_position(stage)) check_stored_items(std::min(run.counts[0], stage.limit), stage);
  std::vector<Piece> pieces = make_pieces(run);
  Word length = 0;
  for (const Piece& piece : pieces) length += piece.length;

  run.memory->arrays.clear();
  Word* const list = run.memory->arrays.emplace_back(length * stage.stride).data();
  std::vector<std::pair<const Piece*, Word*>> counted_only;
  Word* place = list;
  bool fault = false;
  for (Piece& piece : pieces) {
    const Word words = piece.length * stage.stride;
    if (std::ssize(piece.words) < words) {
      counted_only.emplace_back(&piece, place);
    } else {
      std::copy_n(std::exchange(piece.words, {}).begin(), words, place);
    }
    place += words;
    fault = fault || piece.fault;
  }
  if (!counted_only.empty()) {
    run.for_each_task(counted_only.size(), [&](size_t task, int worker) {
      const auto [piece, its_place] = counted_only[task];
      std::copy_n(make_piece(run, piece->begin, piece->end, worker, true).words.begin(),
                  piece->length * stage.stride, its_place);
    });
  }
  return {word_of(list), length, fault ? 1 : 0};
}

}  // namespace tare
