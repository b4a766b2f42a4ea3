#pragma once

#include <optional>

#include "intercept/model/call_site.hpp"

namespace clcheck::layer {

/// Where the program is on this thread. It may wait for Python's lock, so hold none while calling it.
host::CallSite currentCallSite();

/// The end of the frame that holds the address, if it is one of this thread's. The stack is unwound anew.
std::optional<std::size_t> endOfCallersFrame(std::size_t address);

}  // namespace clcheck::layer
