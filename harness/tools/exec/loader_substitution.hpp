#pragma once

#include "intercept/session/session.hpp"

namespace clcheck {

/// The variables with which `loader` shows a program the platforms that it would see without clcheck, in their order.
Environment keepPlatforms(const Session& session, const std::filesystem::path& loader);

}  // namespace clcheck
