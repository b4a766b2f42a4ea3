#pragma once

#include "intercept/session/session.hpp"

namespace clcheck {

/// Whether it is the loader that clcheck itself was given, as any program here would be.
bool isUsualLoader(const std::filesystem::path& loader);

/// The variables with which `loader` shows a program the platforms that it would see without clcheck, in their order.
Environment keepPlatforms(const Session& session, const std::filesystem::path& loader);

}  // namespace clcheck
