// Standard errors and leave-one-out residuals, from the slopes at the answer.
#include "runtime/engine/least_squares/statistics.h"

namespace tare::fit {
namespace {

// A row whose leverage is nearer to 1 than this is all that determines some param.
constexpr double kLeastSlack = 1e-7;
constexpr size_t kMostRefits = 100;
// For normal noise: the standard error of a median, in median absolute residuals.
constexpr double kMedianError = 1.2533 * 1.4826;

double spread(const Column& residuals, size_t fitted, bool absolute, Workers& workers) {
  const size_t spare = residuals.size() - fitted;
  if (!absolute) return length(workers, residuals) / std::sqrt(spare);
  // The fit passes through one equation for each param, so those zeros say nothing.
  Column sizes = residuals;
  for (double& size : sizes) size = std::abs(size);
  const auto middle = sizes.begin() + static_cast<ptrdiff_t>(fitted + spare / 2);
  std::ranges::nth_element(sizes, middle);
  return kMedianError * *middle;
}

// Solves the square system in place. Being symmetric and positive, it needs no pivoting.
bool solve_in_place(Column& system, std::span<double> values) {
  const size_t size = values.size();
  for (size_t k = 0; k < size; ++k) {
    if (!(system[k * size + k] > kLeastSlack)) return false;
    for (size_t i = 0; i < size; ++i) {
      if (i == k) continue;
      const double share = system[i * size + k] / system[k * size + k];
      for (size_t j = k; j < size; ++j) system[i * size + j] -= share * system[k * size + j];
      values[i] -= share * values[k];
    }
  }
  for (size_t k = 0; k < size; ++k) values[k] /= system[k * size + k];
  return true;
}

// For each of the equations from `first`, its entries of 1 - H with those of the same row.
Column slack(const std::vector<Column>& slopes, const std::vector<Column>& whitening, size_t first,
             size_t count, size_t group) {
  Column entries(count * group);
  for (size_t i = 0; i < count; ++i) entries[i * group + i % group] = 1;
  Column white(count);
  for (const Column& weights : whitening) {
    std::ranges::fill(white, 0);
    for (size_t j = 0; j < slopes.size(); ++j) {
      const double weight = weights[j];
      const double* column = &slopes[j][first];
      for (size_t i = 0; i < count; ++i) white[i] += weight * column[i];
    }
    for (size_t row = 0; row < count; row += group) {
      for (size_t i = row; i < row + group; ++i) {
        for (size_t k = 0; k < group; ++k) entries[i * group + k] -= white[i] * white[row + k];
      }
    }
  }
  return entries;
}

// The same from sparse slopes. `by_param` is the whitening's columns.
Column sparse_slack(const SparseRows& slopes, const std::vector<Column>& by_param, size_t first,
                    size_t count, size_t group) {
  Column entries(count * group);
  std::vector<Column> white(group);
  for (size_t row = 0; row < count; row += group) {
    for (size_t i = 0; i < group; ++i) {
      white[i].assign(by_param.front().size(), 0);
      for (const Slope& slope : slopes[first + row + i]) {
        for (size_t at = 0; at < white[i].size(); ++at)
          white[i][at] += slope.value * by_param[slope.param][at];
      }
    }
    for (size_t i = 0; i < group; ++i) {
      for (size_t k = 0; k < group; ++k) {
        entries[(row + i) * group + k] =
            (i == k ? 1 : 0) -
            sum_range(0, white[i].size(), [&](size_t at) { return white[i][at] * white[k][at]; });
      }
    }
  }
  return entries;
}

// NaN for a row without which a param would be undetermined.
Column left_out_by_leverage(Column residuals, size_t group, const Slopes& slopes,
                            const std::vector<Column>& whitening, Workers& workers) {
  constexpr size_t kRowsAtOnce = 512;
  std::vector<Column> by_param(slopes.are_sparse() ? slopes.noise().size() : 0);
  for (size_t j = 0; j < by_param.size(); ++j) {
    for (const Column& weights : whitening) by_param[j].push_back(weights[j]);
  }
  for_blocks(workers, residuals.size() / group, [&](size_t begin, size_t end) {
    Column system(group * group);
    for (size_t first = begin; first < end; first += kRowsAtOnce) {
      const size_t rows = std::min(kRowsAtOnce, end - first);
      const Column entries =
          slopes.are_sparse()
              ? sparse_slack(slopes.rows(), by_param, first * group, rows * group, group)
              : slack(slopes.columns(), whitening, first * group, rows * group, group);
      for (size_t row = 0; row < rows; ++row) {
        std::copy_n(&entries[row * system.size()], system.size(), system.begin());
        const std::span<double> own(&residuals[(first + row) * group], group);
        if (!solve_in_place(system, own))
          std::ranges::fill(own, std::numeric_limits<double>::quiet_NaN());
      }
    }
  });
  return residuals;
}

// Leverage flatters an absolute fit of few rows, so its linear model is fitted again without each.
void refit_without_each_row(Solution& solution, const Problem& problem,
                            const std::vector<Column>& slopes, Workers& workers) {
  const auto residual = [&](std::span<const double> params, size_t i) {
    return solution.residuals[i] + sum_range(0, params.size(), [&](size_t j) {
             return slopes[j][i] * (params[j] - solution.params[j]);
           });
  };
  const size_t group = problem.equations_per_row;
  Problem without = problem;
  without.start = solution.params;
  for (size_t first = 0; first < solution.residuals.size(); first += group) {
    if (std::isnan(solution.left_out_residuals[first])) continue;
    without.residuals = [&](std::span<const double> params, std::span<double> residuals) {
      for (size_t i = 0; i < residuals.size(); ++i) residuals[i] = residual(params, i);
      std::ranges::fill(residuals.subspan(first, group), 0);
      return true;
    };
    Search search(without, workers);
    search.run();
    for (size_t i = first; i < first + group; ++i) {
      solution.left_out_residuals[i] = residual(search.point().params, i);
    }
  }
}

}  // namespace

void add_statistics(Solution& solution, const Problem& problem, const Search& search,
                    Workers& workers) {
  const std::vector<size_t> free = search.free_params();
  if (solution.residuals.size() <= free.size()) return;
  const std::vector<Column> whitening = search.model().whitening(free);
  const double noise = spread(solution.residuals, free.size(), problem.absolute, workers);
  for (const size_t j : free) {
    solution.errors[j] = noise * std::sqrt(sum_range(0, whitening.size(), [&](size_t k) {
                           return square(whitening[k][j]);
                         }));
  }
  const Slopes& slopes = search.slopes();
  Column& left_out = solution.left_out_residuals;
  left_out = left_out_by_leverage(solution.residuals, problem.equations_per_row, slopes, whitening,
                                  workers);
  const auto is_lone = [](double residual) { return std::isnan(residual); };
  if (!problem.has_row_params && std::ranges::any_of(left_out, is_lone)) left_out.clear();
  const size_t rows = left_out.size() / problem.equations_per_row;
  if (problem.absolute && rows > 0 && rows <= kMostRefits && !slopes.are_sparse())
    refit_without_each_row(solution, problem, slopes.columns(), workers);

  solution.spread = whitening;
  for (Column& row : solution.spread) {
    for (double& part : row) part *= noise;
  }
}

}  // namespace tare::fit
