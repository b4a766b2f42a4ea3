#pragma once

#include "host/call_site.hpp"

namespace clcheck::layer {

/// Where the program is on this thread. It may wait for Python's lock, so hold none while calling it.
host::CallSite currentCallSite();

}  // namespace clcheck::layer
