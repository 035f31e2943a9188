// Finds which options any equilibrium plays, then the equilibrium over them with the most entropy.
//
// With `game(a, b)` as what `a` gains against `b`, the equilibria are the mixes p for which
// `game * p <= 0`. Each option is either played in some of them, and then gains exactly 0 against
// all of them, or loses to some of them (Tucker's theorem).
#include "runtime/engine/routines/equilibrium.h"

#include <Eigen/LU>
#include <Eigen/QR>
#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <random>

#include "compiler/kernel/elementary.h"
#include "support/diagnostics/limits.h"

namespace tare::routines {
namespace {

using Eigen::Index;
using Matrix = Eigen::MatrixXd;
using Vector = Eigen::VectorXd;
using Indices = std::vector<Index>;
using Stop = const std::atomic<bool>*;

// Two payoffs this close, for their size, differ only by rounding.
constexpr double kRounding = 1e-14;
// A share of a payoff's size that counts as nothing.
constexpr double kNegligible = 1e-9;

bool stopped(Stop stop) { return stop != nullptr && *stop; }

// The C library's logarithm differs from one processor to the next.
Vector logs(const Vector& numbers) {
  return numbers.unaryExpr([](double number) { return kernel::elementary::log(number); });
}

// How many `change`s can be added to `values` before one reaches 0, up to `most`.
double room(const Vector& values, const Vector& change, double most) {
  for (Index at = 0; at < values.size(); ++at) {
    if (change[at] < 0) most = std::min(most, -values[at] / change[at]);
  }
  return most;
}

// Orthonormal columns that span the vectors which `rows` sends to 0.
Matrix null_space(const Matrix& rows) {
  Eigen::ColPivHouseholderQR<Matrix> factors(Matrix(rows.transpose()));
  factors.setThreshold(kNegligible / 10);
  const Matrix whole = factors.householderQ();
  return whole.rightCols(rows.cols() - factors.rank());
}

// Factors for each option's row and column that bring its typical payoff near 1. They do not change
// which options are played, and keep one huge payoff from drowning the rest.
Vector balancing_scales(const Matrix& game) {
  constexpr int kPasses = 8;
  Vector scales = Vector::Ones(game.rows());
  for (int pass = 0; pass < kPasses; ++pass) {
    const Vector before = scales;
    for (Index a = 0; a < game.rows(); ++a) {
      std::vector<double> sizes;
      for (Index b = 0; b < game.rows(); ++b) {
        if (game(b, a) != 0) sizes.push_back(std::abs(game(b, a)) * before[a] * before[b]);
      }
      if (sizes.empty()) continue;
      const auto median = sizes.begin() + std::ssize(sizes) / 2;
      std::ranges::nth_element(sizes, median);
      scales[a] /= std::sqrt(*median);
    }
  }
  return scales;
}

// Mehrotra's predictor-corrector method for `loss = -game * weight`, with both positive and their
// product falling to 0. It ends in the middle of the equilibria, where each option keeps exactly
// one of the two.
class CentralPath {
 public:
  explicit CentralPath(const Matrix& game)
      : game_(game), weight_(Vector::Ones(game.rows())), loss_(weight_) {}

  const Vector& weight() const { return weight_; }
  bool plays(Index option) const { return weight_[option] > loss_[option]; }

  void follow_to(double final_gap, Stop stop) {
    constexpr int kMostSteps = 60;
    for (int step = 0; step < kMostSteps && gap() > final_gap && !stopped(stop); ++step)
      advance(final_gap);
  }

 private:
  struct Move {
    Vector weight;
    Vector loss;
  };

  double gap() const { return weight_.dot(loss_) / static_cast<double>(weight_.size()); }
  double reach(const Move& move, double most) const {
    return room(weight_, move.weight, room(loss_, move.loss, most));
  }

  void advance(double final_gap) {
    Matrix system = -game_;
    system.diagonal() = loss_.cwiseQuotient(weight_);
    const Eigen::PartialPivLU<Matrix> factors(system);
    const Vector residual = loss_ + game_ * weight_;
    // Changes each product of weight and loss by `change`, and removes `part` of the residual.
    const auto move_by = [&](const Vector& change, double part) {
      Move move{factors.solve(Vector(change.cwiseQuotient(weight_) + part * residual))};
      move.loss = (change - loss_.cwiseProduct(move.weight)).cwiseQuotient(weight_);
      return move;
    };
    const Vector products = weight_.cwiseProduct(loss_);
    const Move trial = move_by(-products, 1);
    const double left = 1 - reach(trial, 1);
    const double centring = std::max({left * left, 0.05, final_gap / gap() / 2});
    const Vector change = (centring * gap() - products.array()).matrix() -
                          (1 - left) * trial.weight.cwiseProduct(trial.loss);
    const Move move = move_by(change, 1 - centring);
    const double length = std::min(1.0, 0.95 * reach(move, 2));
    weight_ += length * move.weight;
    loss_ += length * move.loss;
  }

  const Matrix& game_;
  Vector weight_;
  Vector loss_;
};

// The equilibria, at any total: `weights * point`, for points at which `walls * point` is positive.
// The walls are the weights themselves and the losses of the options that are never played.
struct Face {
  Matrix weights;
  Matrix walls;
  Vector point;

  bool holds(const Vector& at) const {
    return at.size() > 0 && (Vector(walls * at).array() > 0).all();
  }

  // Keeps only the points that `rows` sends to 0.
  void confine(const Matrix& rows) {
    const Matrix basis = null_space(rows);
    weights = weights * basis;
    walls = walls * basis;
    point = Matrix(basis.transpose()) * point;
  }
};

// How far along `move` the cost that `settle` lowers is least.
double best_length(const Face& face, const Vector& move, double barrier) {
  constexpr int kHalvings = 16;
  const Vector weights = face.weights * face.point;
  const Vector weight_change = face.weights * move;
  const Vector gaps = face.walls * face.point;
  const Vector gap_change = face.walls * move;
  const auto falls_at = [&](double length) {
    return weight_change.dot(logs(weights + length * weight_change)) <=
           barrier * gap_change.cwiseQuotient(gaps + length * gap_change).sum();
  };
  double low = 0;
  double high = std::min(1.0, 0.999 * room(gaps, gap_change, 2));
  if (falls_at(high)) return high;
  for (int halving = 0; halving < kHalvings; ++halving) {
    const double middle = (low + high) / 2;
    (falls_at(middle) ? low : high) = middle;
  }
  return low;
}

// Newton's method on sum(p log p - p) - barrier * sum(log wall). With the total of p left free, the
// first term is least at a multiple of the mix with the most entropy.
void settle(Face& face, double barrier, double tolerance, Stop stop) {
  constexpr int kMostSteps = 40;
  const double push = std::sqrt(barrier);
  for (int step = 0; step < kMostSteps && !stopped(stop); ++step) {
    const Vector weights = face.weights * face.point;
    const Vector roots = weights.cwiseSqrt();
    const Vector nearness = push * Vector(face.walls * face.point).cwiseInverse();
    // As least squares, since the curvature itself is too uneven to factor when walls are close.
    Matrix rows(weights.size() + nearness.size(), face.point.size());
    rows << roots.cwiseInverse().asDiagonal() * face.weights, nearness.asDiagonal() * face.walls;
    Vector targets = Vector::Constant(rows.rows(), push);
    targets.head(weights.size()) = -roots.cwiseProduct(logs(weights));
    const Vector move = Eigen::HouseholderQR<Matrix>(rows).solve(targets);
    if (!(Vector(rows * move).squaredNorm() > tolerance)) return;
    const double length = best_length(face, move, barrier);
    const Vector next = face.point + length * move;
    // Rounding can carry a step through a wall that is very near.
    if (length == 0 || !face.holds(next)) return;
    face.point = next;
  }
}

// A barrier stays up to its square root away from a wall that the answer just touches, so the last
// stretch is taken along the walls that are that near.
void maximise_entropy(Face& face, Stop stop) {
  constexpr int kStages = 8;
  constexpr double kShrink = 0.025;
  face.point /= Vector(face.weights * face.point).sum();
  if (face.point.size() == 1) return;
  double barrier = 1;
  Vector earlier;
  for (int stage = 0; stage < kStages; ++stage) {
    earlier = face.walls * face.point;
    barrier *= kShrink;
    settle(face, barrier, barrier / 100, stop);
  }
  const Vector gaps = face.walls * face.point;
  Indices touched;
  Indices clear;
  for (Index wall = 0; wall < gaps.size(); ++wall)
    (gaps[wall] < earlier[wall] / 2 ? touched : clear).push_back(wall);
  // A weight too small to tell from 0 counts as a touched wall, and has no logarithm.
  if (!touched.empty() && touched.front() < face.weights.rows()) return;
  Face along{face.weights, face.walls(clear, Eigen::all), face.point};
  if (!touched.empty())
    along.confine(Matrix(face.walls(touched, Eigen::all)).rowwise().normalized());
  if (!along.holds(along.point)) return;
  settle(along, 0, 1e-26, stop);
  face = std::move(along);
}

std::optional<Vector> best_mix(Face face, const Indices& played, Index option_count, Stop stop) {
  if (!face.holds(face.point)) return std::nullopt;
  Vector mix = Vector::Zero(option_count);
  maximise_entropy(face, stop);
  mix(played) = Vector(face.weights * face.point);
  return mix / mix.sum();
}

// The best mix over the options that `path` has come to play, if they have an equilibrium.
std::optional<Vector> exact_mix(const Matrix& balanced, const Vector& scales,
                                const CentralPath& path, Stop stop) {
  Indices played;
  Indices unplayed;
  for (Index option = 0; option < balanced.rows(); ++option)
    (path.plays(option) ? played : unplayed).push_back(option);
  if (played.empty()) return std::nullopt;
  const Index count = std::ssize(played);
  Face face{Vector(scales(played)).asDiagonal(), Matrix(balanced.rows(), count),
            path.weight()(played)};
  face.walls.topRows(count).setIdentity();
  face.walls.bottomRows(std::ssize(unplayed)) = -balanced(unplayed, played);
  face.confine(balanced(played, played));
  return best_mix(std::move(face), played, balanced.rows(), stop);
}

// The most that each option may gain against a mix that is still called unexploitable.
Vector allowances(const Matrix& game) { return kNegligible * game.cwiseAbs().rowwise().maxCoeff(); }

// For games in which the payoffs' last digits decide what is played: the best of all the mixes that
// give away next to nothing, of which `start` is one.
std::optional<Vector> tolerant_mix(const Matrix& game, const Vector& start, Stop stop) {
  const double least_weight = start.sum() * kNegligible / 1000;
  const Vector allowed = allowances(game) / 2;
  Indices played;
  Indices rivals;
  for (Index option = 0; option < game.rows(); ++option) {
    if (start[option] > least_weight) played.push_back(option);
    if (allowed[option] > 0) rivals.push_back(option);
  }
  const Index count = std::ssize(played);
  Face face{Matrix::Identity(count, count), Matrix(count + std::ssize(rivals), count),
            start(played)};
  face.walls.topRows(count).setIdentity();
  face.walls.bottomRows(std::ssize(rivals)) = Matrix((-game).colwise() + allowed)(rivals, played);
  return best_mix(std::move(face), played, game.rows(), stop);
}

// Options with the same payoffs get the same weight, to the last bit.
void level_clones(const Matrix& game, Vector& mix) {
  std::map<std::vector<double>, Indices> clones;
  for (Index option = 0; option < game.cols(); ++option)
    clones[{game.col(option).begin(), game.col(option).end()}].push_back(option);
  for (const auto& [payoffs, options] : clones) {
    const double weight = mix(options).mean();
    mix(options).setConstant(weight);
  }
}

std::optional<Vector> verified(const Matrix& game, std::optional<Vector> mix) {
  if (!mix) return std::nullopt;
  level_clones(game, *mix);
  const Vector gains = game * *mix;
  const bool holds = (mix->array() >= 0).all() && (gains.array() <= allowances(game).array()).all();
  return holds ? mix : std::nullopt;
}

std::optional<Vector> solve(const Matrix& game, Stop stop) {
  const Vector scales = balancing_scales(game);
  const Matrix balanced = scales.asDiagonal() * game * scales.asDiagonal();
  CentralPath path(balanced);
  std::vector<Vector> starts;
  // Stopping early overlooks rounding in the payoffs; going on finds weights that are very small.
  for (const double gap : {1e-11, 1e-13, 1e-15, 1e-20}) {
    path.follow_to(gap, stop);
    if (stopped(stop)) return std::nullopt;
    if (auto mix = verified(game, exact_mix(balanced, scales, path, stop))) return mix;
    starts.emplace(starts.begin(), scales.cwiseProduct(path.weight()));
  }
  for (const Vector& start : starts) {
    if (auto mix = verified(game, tolerant_mix(game, start, stop))) return mix;
  }
  return std::nullopt;
}

// What each option gains against each other, the greatest gain being 1.
std::optional<Matrix> read_game(std::span<const double> pairs, Index count) {
  const auto is_option = [&](double number) {
    return number >= 1 && number <= static_cast<double>(count);
  };
  Matrix payoffs = Matrix::Zero(count, count);
  for (size_t at = 0; at < pairs.size(); at += 3) {
    const double* pair = &pairs[at];
    if (!is_option(pair[0]) || !is_option(pair[1]) || !std::isfinite(pair[2])) return std::nullopt;
    // Halved so that no difference overflows.
    payoffs(static_cast<Index>(pair[0]) - 1, static_cast<Index>(pair[1]) - 1) = pair[2] / 2;
  }
  Matrix game = payoffs.binaryExpr(payoffs.transpose(), [](double mine, double theirs) {
    return std::abs(mine - theirs) <= kRounding * std::abs(mine + theirs) ? 0 : mine - theirs;
  });
  if (const double greatest = game.maxCoeff(); greatest > 0) game /= greatest;
  return game;
}

std::span<const double> pairs_at(const Lane& lane, size_t operand) {
  return {lane.address<double>(operand), 3 * static_cast<size_t>(lane.word(1))};
}

}  // namespace

void equilibrium(const Lane& lane) {
  const double options = lane.number(2);
  const bool fits = options >= 1 && options <= limits::kEquilibriumOptions;
  const Index count = fits ? static_cast<Index>(options) : 0;
  const std::optional<Matrix> game = fits ? read_game(pairs_at(lane, 0), count) : std::nullopt;
  const std::optional<Vector> mix = game ? solve(*game, lane.context().stop) : std::nullopt;
  // The weights can be read even when there is no answer.
  const size_t length =
      options >= 1 && options <= limits::kStoredItems ? static_cast<size_t>(options) : 0;
  double* weights = lane.allocate<double>(length);
  std::fill_n(weights, length, 0);
  if (mix) std::copy_n(mix->data(), count, weights);
  lane.give_address(weights);
  lane.give_word(mix ? 0 : 1, 1);
}

// A weight does not rise or fall steadily with a payoff, so this solves games whose payoffs are all
// at one end or the other: those most for and against each option, and a fixed random few.
void equilibrium_bounds(const Lane& lane) {
  constexpr Index kSmallGame = 40;
  const auto count = static_cast<Index>(lane.number(3));
  const std::span<const double> lows = pairs_at(lane, 0);
  const std::span<const double> highs = pairs_at(lane, 2);
  const Index slanted = count <= kSmallGame ? 2 * count : 0;
  const Index games = count == 0 ? 0 : slanted + (count <= kSmallGame ? 32 : 8);
  Vector least = Vector::Ones(count);
  Vector most = Vector::Zero(count);
  std::mt19937_64 random(static_cast<uint64_t>(count));
  std::vector<double> pairs(lows.begin(), lows.end());
  for (Index round = 0; round < games; ++round) {
    const uint64_t salt = random() | 1;
    const Index option = round / 2 + 1;
    for (size_t at = 0; at < pairs.size(); at += 3) {
      const auto a = static_cast<Index>(pairs[at]);
      const auto b = static_cast<Index>(pairs[at + 1]);
      // A pair and its reverse move opposite ways, or they would cancel.
      uint64_t hash = static_cast<uint64_t>(std::min(a, b) * count + std::max(a, b)) * salt;
      hash = (hash ^ (hash >> 32)) * salt;
      bool is_high = (hash >> 63 != 0) == (a < b);
      if (round < slanted && (a == option || b == option))
        is_high = (a == option) == (round % 2 == 0);
      pairs[at + 2] = (is_high ? highs : lows)[at + 2];
    }
    const std::optional<Matrix> game = read_game(pairs, count);
    const std::optional<Vector> mix = game ? solve(*game, lane.context().stop) : std::nullopt;
    if (!mix) {
      least.setZero();
      most.setOnes();
      break;
    }
    least = least.cwiseMin(*mix);
    most = most.cwiseMax(*mix);
  }
  size_t result = 0;
  for (const Vector* bounds : {&least, &most}) {
    double* weights = lane.allocate<double>(static_cast<size_t>(count));
    std::copy_n(bounds->data(), count, weights);
    lane.give_word(word_of(weights), result++);
  }
}

}  // namespace tare::routines
