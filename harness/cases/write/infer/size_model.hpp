#pragma once

#include "cases/write/draft.hpp"
#include "cases/write/infer/size_formula.hpp"

namespace clcheck {

struct SizeParam {
    std::string name;  ///< Of the first parameter that takes it.
    std::int64_t value = 0;
    std::int64_t low = value;
    std::int64_t high = value;
    std::int64_t multipleOf = 1;
};

struct SizedLaunch {
    std::map<int, std::size_t> paramOfScalar;
    std::map<std::size_t, SizeFormula> global;  ///< By the axes that follow a param.
};

/// How the sizes of a case follow some of its scalars.
struct SizeModel {
    std::vector<SizeParam> params;
    std::vector<SizedLaunch> launches;
    std::map<const BufferEntry*, std::vector<SizeFormula>> shapes;  ///< Of the entries that follow a param.
};

/// The arguments that are to stay as they are, each as the numbers of its launch and its parameter.
using FixedScalars = std::set<std::pair<std::size_t, int>>;

/// The model that the kernels' guards and indices show, with no legal values yet but the launches' own. No entry of
/// `pinned` follows a param.
SizeModel deriveSizeModel(const std::vector<const DraftLaunch*>& launches, const std::set<const BufferEntry*>& pinned,
                          FixedScalars& fixed);

/// The byte after the last that a launch can touch through an argument, as far as its indices have formulas.
std::int64_t extentOfArgument(const KernelStudy& study, std::size_t argument, const LaunchSizes& sizes);

}  // namespace clcheck
