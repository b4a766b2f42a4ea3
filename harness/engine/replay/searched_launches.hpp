#pragma once

#include <map>

#include "engine/checked/checked_kernel.hpp"
#include "engine/replay/comparison.hpp"

namespace clcheck {

enum class SearchForm {
    AsInJob,  ///< Screened and tuned where that pays, which suits long launches.
    Quick,    ///< One build serves all sizes.
    Watched,  ///< The same, and it counts branches and logs what some work-items compare.
};

/// How a search runs the checked launches of an input, and what it learns from them.
class SearchedLaunches {
public:
    /// Starts an input. `watch` picks the work-items.
    void start(SearchForm form, std::uint64_t watch = 0);
    [[nodiscard]] bool countsLines() const { return form_ == SearchForm::Watched; }

    /// Around each checked launch. Throws cl::Error.
    void prepare(LaunchOptions& options, const cl::Context& context, const std::string& kernel, const Range& range);
    void collect(const cl::CommandQueue& queue);

    std::vector<Comparison> comparisons;  ///< Since `start`.

private:
    SearchForm form_ = SearchForm::AsInJob;
    std::uint64_t watch_ = 0;
    std::map<std::string, unsigned> launchesOfKernel_;
    std::string kernel_;
    cl::Buffer log_;                    ///< Null unless a work-item is watched.
    const CoverageMap* map_ = nullptr;  ///< That of the log.
};

}  // namespace clcheck
