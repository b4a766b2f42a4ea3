#pragma once

#include "tools/explore/fuzzer.hpp"

namespace clcheck {

/// Makes sizes smaller and takes changes back, as long as the input `stillFails` and the deadline has not come.
Overrides shrinkInput(const SearchSpace& space, const Fuzzer& fuzzer, Overrides failing, Clock::time_point deadline,
                      const std::function<bool(const Overrides&)>& stillFails);

}  // namespace clcheck
