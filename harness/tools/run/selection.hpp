#pragma once

#include <string>
#include <vector>

#include "cases/read/case_file.hpp"

namespace clcheck {

/// Which variants the user asked for, and how they are to be changed.
struct Selection {
    std::vector<std::string> variants;  ///< Empty for all. "fixed" also selects "fixed/tile=8".
    Overrides overrides;
};

/// Applies a selection to one case after another, and then tells whether all its names meant something.
class VariantPicker {
public:
    explicit VariantPicker(const Selection& selection) : selection_(selection) {}

    std::vector<VariantId> pick(const CaseFile& file);
    Variant instantiate(const CaseFile& file, const VariantId& id);

    /// Throws Error, with the nearest name.
    void requireVariantsKnown() const;
    void requireSettingsKnown() const;

private:
    const Selection& selection_;
    std::vector<std::string> variantNames_;
    std::vector<std::string> settingNames_;
    std::vector<std::string> bufferNames_;
};

}  // namespace clcheck
