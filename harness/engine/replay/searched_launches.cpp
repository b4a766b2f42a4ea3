#include "engine/replay/searched_launches.hpp"

#include <random>

#include "runtime/layout.h"

namespace clcheck {
namespace {

/// Later launches of a kernel seldom compare anything new.
constexpr unsigned mostWatchedLaunches = 2;

std::size_t comparisonWords(const CoverageMap& map) {
    return map.comparisons.size() * CLC_WATCHED_ITEMS * CLC_COMPARISON_WORDS;
}

Number loggedNumber(cl_ulong word, Scalar type) {
    return loadNumber(type == Scalar::Half ? Scalar::Float : type, reinterpret_cast<const std::byte*>(&word));
}

}  // namespace

void SearchedLaunches::start(SearchForm form, std::uint64_t watch) {
    form_ = form;
    watch_ = watch;
    comparisons.clear();
    launchesOfKernel_.clear();
}

void SearchedLaunches::prepare(LaunchOptions& options, const cl::Context& context, const std::string& kernel,
                               const Range& range) {
    log_ = {};
    if (form_ != SearchForm::AsInJob) {
        options.passes = Passes{std::nullopt, Form::QuickDetail};
    }
    if (form_ != SearchForm::Watched) {
        return;
    }
    kernel_ = kernel;
    const bool watches = launchesOfKernel_[kernel]++ < mostWatchedLaunches;
    options.observation = Observation::Comparisons;
    options.prepareObservations = [this, context, watches, items = range.workItems()](const CheckedSource& source) {
        map_ = &source.coverage;
        std::vector<cl_ulong> words(std::size_t{map_->marks} * CLC_COUNT_STRIPES);
        std::mt19937_64 random(watch_);
        for (unsigned watched = 0; watched < CLC_WATCHED_ITEMS; ++watched) {
            words.push_back(!watches ? items : watched == 0 ? 0 : random() % items);
        }
        words.resize(words.size() + (watches ? comparisonWords(*map_) : 0));
        cl::Buffer buffer(context, CL_MEM_COPY_HOST_PTR, words.size() * sizeof(cl_ulong), words.data());
        log_ = watches && !map_->comparisons.empty() ? buffer : cl::Buffer();
        return buffer;
    };
}

void SearchedLaunches::collect(const cl::CommandQueue& queue) {
    if (log_() == nullptr) {
        return;
    }
    std::vector<cl_ulong> words(comparisonWords(*map_));
    const std::size_t first = std::size_t{map_->marks} * CLC_COUNT_STRIPES + CLC_WATCHED_ITEMS;
    queue.enqueueReadBuffer(log_, CL_TRUE, first * sizeof(cl_ulong), words.size() * sizeof(cl_ulong), words.data());
    for (std::size_t entry = 0; entry < words.size(); entry += CLC_COMPARISON_WORDS) {
        if (words[entry] == 0) {
            continue;
        }
        const std::size_t number = entry / CLC_COMPARISON_WORDS % map_->comparisons.size();
        const ComparisonSite& site = map_->comparisons[number];
        Comparison& seen = comparisons.emplace_back(
            Comparison{std::hash<std::string>()(kernel_) + number, site.type, site.isEquality, !site.cases.empty()});
        for (std::size_t pair = 0; pair < std::min<cl_ulong>(words[entry], CLC_COMPARED_PAIRS); ++pair) {
            const Number left = loggedNumber(words[entry + 1 + 2 * pair], site.type);
            for (const cl_ulong label : site.cases) {
                seen.operands.emplace_back(left, loggedNumber(label, site.type));
            }
            if (site.cases.empty()) {
                seen.operands.emplace_back(left, loggedNumber(words[entry + 2 + 2 * pair], site.type));
            }
        }
    }
}

}  // namespace clcheck
