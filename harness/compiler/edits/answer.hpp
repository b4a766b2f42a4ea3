#pragma once

#include "core/protocol/edit_request.hpp"

namespace clcheck::edits {

fix::EditResponse answer(const fix::EditRequest& request);

}  // namespace clcheck::edits
