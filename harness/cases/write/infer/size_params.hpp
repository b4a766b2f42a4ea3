#pragma once

#include "cases/write/infer/size_model.hpp"

namespace clcheck {

/// The sizes that can be params, each with the values at which the launches are as safe as at their own.
SizeModel findSizeParams(const std::vector<const DraftLaunch*>& launches, const std::set<const BufferEntry*>& pinned);

}  // namespace clcheck
