#pragma once

#include "intercept/hooks/call.hpp"
#include "intercept/launch/launch.hpp"

namespace clcheck::layer {

/// Runs the checked kernel on stand-ins before the driver gets the program's own launch. If it finds an error, or
/// cannot run twice, it runs on the program's memory and answers the call. Returns why the launch could not be checked,
/// if it could not; nothing has then been enqueued that changes the program's memory. Call it from `beforeDriver`.
std::vector<Finding> watchLaunch(Call& call, const Launch& launch);

}  // namespace clcheck::layer
