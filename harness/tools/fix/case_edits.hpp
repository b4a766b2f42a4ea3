#pragma once

#include "core/protocol/edit_request.hpp"
#include "tools/fix/subject.hpp"

namespace clcheck::fix {

/// Edits of the host's side: a launch's size, a size that is passed, and an argument's type. None touches what the case
/// says is right. `text` is the case file's.
std::vector<Candidate> listCaseEdits(const Subject& subject, const std::string& text, const EditRequest& facts,
                                     const std::vector<KernelSignature>& kernels);

}  // namespace clcheck::fix
