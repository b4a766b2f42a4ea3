#pragma once

#include <string_view>

#include "intercept/model/objects.hpp"

namespace clcheck::host {

// Each gives the finding for an object that the program may not use any more.

Finding useAfterRelease(const Object& object, std::string_view function, CallSite site);
Finding extraRelease(const Object& object, std::string_view function, CallSite site);
/// `parameter` is such as "`dst`" or "argument 2".
Finding releasedArgument(const Object& object, const std::string& kernel, const std::string& parameter, CallSite site);

/// For the last release of the object.
std::optional<Finding> checkReleaseBehindUserEvent(const Memory& memory, CallSite site);

}  // namespace clcheck::host
