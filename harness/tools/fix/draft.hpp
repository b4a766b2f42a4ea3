#pragma once

#include <memory>

#include "core/support/files.hpp"
#include "tools/fix/patch/patch.hpp"
#include "tools/fix/subject.hpp"

namespace clcheck::fix {

/// The user's project with a patch applied, and the user's files untouched. It is a temporary tree of links to all
/// that the patch leaves alone, so that includes and relative paths work as they do in the real one.
class Draft {
public:
    /// Throws Error.
    Draft(const Subject& subject, const Files& patched);

    /// Throws Error when the patched case refuses the input.
    [[nodiscard]] Variant variant(const Overrides& input) const { return variant(subject_.id, input); }
    [[nodiscard]] Variant variant(const VariantId& id, const Overrides& input) const;

private:
    const Subject& subject_;
    CaseFile file_;
    std::unique_ptr<TemporaryDirectory> tree_;
};

}  // namespace clcheck::fix
