// The normal equations cost only the slopes that are not zero, and their Cholesky factor a
// hundredth of the singular values. They see half as many digits, which further steps make up for.
#include "runtime/engine/least_squares/sparse_model.h"

namespace tare::fit {
namespace {

// Shares of a column's squared length that the columns before it do not account for.
constexpr double kLeastToStepAlong = 1e-14;
constexpr double kLeastToTellApart = 1e-10;
constexpr int kMostBoundRounds = 12;
constexpr int kSweeps = 20;

// L, where LL' is the normal equations of `params`, scaled to a diagonal of ones. A column that
// those before it account for has 0 on the diagonal, and no part in later rows.
struct Cholesky {
  std::vector<size_t> params;
  Column sizes;
  std::vector<Column> rows;

  // Solves L'x = values, over as many rows as there are values.
  void back(Column& values) const {
    for (size_t i = values.size(); i-- > 0;) {
      values[i] = rows[i][i] == 0 ? 0 : values[i] / rows[i][i];
      if (values[i] == 0) continue;
      for (size_t k = 0; k < i; ++k) values[k] -= rows[i][k] * values[i];
    }
  }

  Column solve(const Column& right) const {
    Column values(params.size());
    for (size_t i = 0; i < values.size(); ++i) {
      if (rows[i][i] == 0) continue;
      const double known = sum_range(0, i, [&](size_t k) { return rows[i][k] * values[k]; });
      values[i] = (right[params[i]] / sizes[i] - known) / rows[i][i];
    }
    back(values);
    for (size_t i = 0; i < values.size(); ++i) values[i] /= sizes[i];
    return values;
  }
};

class SparseModel final : public LinearModel {
 public:
  SparseModel(const SparseRows& slopes, const Column& residuals, const Loss& loss, Column noise)
      : noise_(std::move(noise)),
        normal_(count(), Column(count())),
        pulls_(count()),
        uses_(count()) {
    for (size_t i = 0; i < slopes.size(); ++i) {
      const Loss::Weighted row =
          loss.squared() ? Loss::Weighted{1, residuals[i]} : loss.weighted(i, residuals[i]);
      for (const Slope& one : slopes[i]) {
        ++uses_[one.param];
        pulls_[one.param] += one.value * row.weight * row.residual;
        for (const Slope& other : slopes[i])
          normal_[one.param][other.param] += one.value * other.value * square(row.weight);
      }
    }
  }

  double effect(size_t param) const override { return std::sqrt(normal_[param][param]); }

  double gain(const Column& step) const override {
    return -sum_range(0, count(),
                      [&](size_t j) { return step[j] * (pulls_[j] + push(j, step) / 2); });
  }

  Column step(const std::vector<Interval>& room, const Column& scales,
              double radius) const override {
    // The search asks first without a radius, and then with one that seldom binds.
    if (undamped_.empty() || std::isinf(radius)) undamped_ = bounded_step(room, Column(count()));
    Column taken = undamped_;
    double damping = 0;
    for (double reach;
         (reach = scaled_length(taken, scales)) > 1.1 * radius && std::isfinite(damping);) {
      const double curvature =
          sum_range(0, count(), [&](size_t j) { return taken[j] * push(j, taken); }) /
          square(reach);
      damping = std::max(
          {(damping + curvature) * reach / radius - curvature, 2 * damping, kLeastToStepAlong});
      Column added(count());
      for (size_t j = 0; j < count(); ++j) added[j] = damping * square(scales[j]);
      taken = bounded_step(room, added);
    }
    return taken;
  }

  std::vector<size_t> undetermined(const std::vector<size_t>& params,
                                   double caution) const override {
    std::vector<bool> is_blamed(count());
    for (const std::vector<size_t>& tangle : tangles_among(params, caution)) {
      for (const size_t j : tangle) is_blamed[j] = true;
    }
    std::vector<size_t> blamed;
    std::ranges::copy_if(params, std::back_inserter(blamed),
                         [&](size_t j) { return is_blamed[j]; });
    return blamed;
  }

  std::vector<std::vector<size_t>> tangles_among(const std::vector<size_t>& params,
                                                 double caution) const {
    const Cholesky factors = factor(params, Column(count()), kLeastToTellApart * square(caution));
    std::vector<std::vector<size_t>> found;
    for (size_t i = 0; i < params.size(); ++i) {
      if (factors.rows[i][i] != 0) continue;
      Column parts(factors.rows[i].begin(), factors.rows[i].end() - 1);
      factors.back(parts);
      std::vector<size_t>& tangle = found.emplace_back(1, factors.params[i]);
      for (size_t k = 0; k < i; ++k) {
        if (std::abs(parts[k]) > kLeastPart) tangle.push_back(factors.params[k]);
      }
      std::ranges::sort(tangle);
    }
    std::ranges::sort(found);
    return found;
  }

  std::vector<Column> whitening(const std::vector<size_t>& params) const override {
    const Cholesky factors = factor(params, Column(count()), kLeastToTellApart);
    std::vector<Column> rows;
    for (size_t i = 0; i < params.size(); ++i) {
      if (factors.rows[i][i] == 0) continue;
      Column parts(i + 1);
      parts[i] = 1;
      factors.back(parts);
      Column& row = rows.emplace_back(count());
      for (size_t k = 0; k <= i; ++k) row[factors.params[k]] = parts[k] / factors.sizes[k];
    }
    return rows;
  }

 private:
  size_t count() const { return noise_.size(); }

  // What a step adds to the cost's slope along one param.
  double push(size_t param, const Column& step) const {
    const double* row = normal_[param].data();
    return sum_range(0, count(),
                     [row, along = step.data()](size_t k) { return row[k] * along[k]; });
  }

  Cholesky factor(std::vector<size_t> params, const Column& added, double least) const {
    // Params that many equations read go last, where they fill in no zeros.
    std::ranges::stable_sort(params, {}, [&](size_t j) { return uses_[j]; });
    Cholesky made{std::move(params)};
    std::vector<size_t> firsts;
    for (const size_t j : made.params) {
      const size_t i = made.rows.size();
      const double whole = normal_[j][j] + added[j];
      const bool is_seen = whole > 0 && std::isfinite(whole);
      const double size = made.sizes.emplace_back(is_seen ? std::sqrt(whole) : 1);
      double* row = made.rows.emplace_back(i + 1).data();
      size_t first = is_seen ? 0 : i;
      while (first < i && normal_[j][made.params[first]] == 0) ++first;
      firsts.push_back(first);
      for (size_t k = first; k < i; ++k) {
        const double* above = made.rows[k].data();
        if (above[k] == 0) continue;
        const double known = sum_range(std::max(first, firsts[k]), k,
                                       [=](size_t at) { return row[at] * above[at]; });
        row[k] = (normal_[j][made.params[k]] / size / made.sizes[k] - known) / above[k];
      }
      const double left = 1 - sum_range(first, i, [=](size_t at) { return square(row[at]); });
      if (is_seen && left > std::max(least, square(4 * noise_[j]))) row[i] = std::sqrt(left);
    }
    return made;
  }

  // Holds every param that would pass a bound there, and frees those that pull away from one.
  Column bounded_step(const std::vector<Interval>& room, const Column& added) const {
    Column taken(count());
    std::vector<size_t> free;
    for (int round = 0; round < kMostBoundRounds; ++round) {
      std::vector<size_t> next;
      Column downhill(count());
      for (size_t j = 0; j < count(); ++j) {
        downhill[j] = -(pulls_[j] + push(j, taken) + added[j] * taken[j]);
        const bool is_held = (taken[j] == room[j].low && downhill[j] <= 0) ||
                             (taken[j] == room[j].high && downhill[j] >= 0);
        const bool has_hit = std::ranges::binary_search(free, j) &&
                             (taken[j] == room[j].low || taken[j] == room[j].high);
        if (!is_held && !has_hit && normal_[j][j] > 0) next.push_back(j);
      }
      if (round > 0 && next == free) return taken;
      free = std::move(next);
      const Cholesky factors = factor(free, added, kLeastToStepAlong);
      const Column move = factors.solve(downhill);
      for (size_t i = 0; i < move.size(); ++i) {
        const size_t j = factors.params[i];
        taken[j] = std::clamp(taken[j] + move[i], room[j].low, room[j].high);
      }
    }
    // That can go round in circles, whereas moving one param at a time always gains.
    if (!(gain(taken) > 0)) taken.assign(count(), 0);
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
      for (size_t j = 0; j < count(); ++j) {
        if (normal_[j][j] == 0) continue;
        const double slope = pulls_[j] + push(j, taken) + added[j] * taken[j];
        taken[j] =
            std::clamp(taken[j] - slope / (normal_[j][j] + added[j]), room[j].low, room[j].high);
      }
    }
    return taken;
  }

  Column noise_;
  std::vector<Column> normal_;
  Column pulls_;
  std::vector<size_t> uses_;
  mutable Column undamped_;
};

}  // namespace

std::unique_ptr<LinearModel> sparse_model(const SparseRows& slopes, const Column& residuals,
                                          const Loss& loss, Column noise) {
  return std::make_unique<SparseModel>(slopes, residuals, loss, std::move(noise));
}

std::vector<std::vector<size_t>> tangles(const SparseRows& slopes, Column noise,
                                         const std::vector<size_t>& params) {
  return SparseModel(slopes, Column(slopes.size()), {}, std::move(noise)).tangles_among(params, 1);
}

}  // namespace tare::fit
