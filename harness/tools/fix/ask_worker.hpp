#pragma once

#include "tools/fix/subject.hpp"

namespace clcheck::fix {

/// What `answer` gives in a process of its own, which may load a driver. Empty when the search is cut short meanwhile.
/// Throws Error when it throws or crashes.
std::optional<std::string> askWorker(const Subject& subject, const std::string& activity,
                                     const std::function<std::string()>& answer);

}  // namespace clcheck::fix
