#pragma once

#include "core/support/enum_set.hpp"

namespace clcheck {

enum class Quirk {
#define CLCHECK_QUIRK(name, ...) name,
#include "core/protocol/quirks.inc"
};

using Quirks = EnumSet<Quirk>;

}  // namespace clcheck
