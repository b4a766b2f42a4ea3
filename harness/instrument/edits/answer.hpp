#pragma once

#include "fix/protocol/messages.hpp"

namespace clcheck::edits {

fix::EditResponse answer(const fix::EditRequest& request);

}  // namespace clcheck::edits
