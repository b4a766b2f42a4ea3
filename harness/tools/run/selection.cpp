#include "tools/run/selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/support/nearest_name.hpp"

namespace clcheck {
namespace {

bool selectsVariant(const std::string& wanted, const std::string& name) {
    return name == wanted || name.starts_with(wanted + "/");
}

void rememberName(std::vector<std::string>& names, const std::string& name) {
    if (std::find(names.begin(), names.end(), name) == names.end()) {
        names.push_back(name);
    }
}

}  // namespace

std::vector<VariantId> VariantPicker::pick(const CaseFile& file) {
    auto ids = file.variants(selection_.overrides);
    for (const auto& id : ids) {
        rememberName(variantNames_, id.name);
    }
    std::erase_if(ids, [&](const VariantId& id) {
        const auto selects = [&](const std::string& wanted) { return selectsVariant(wanted, id.name); };
        return !selection_.variants.empty() &&
               std::none_of(selection_.variants.begin(), selection_.variants.end(), selects);
    });
    return ids;
}

Variant VariantPicker::instantiate(const CaseFile& file, const VariantId& id) {
    Variant variant = file.instantiate(id, selection_.overrides);
    for (const auto& name : variant.settingNames) {
        rememberName(settingNames_, name);
    }
    for (const ArgumentSpec& argument : variant.arguments) {
        if (std::holds_alternative<BufferSpec>(argument.form)) {
            rememberName(bufferNames_, argument.name);
        }
    }
    return variant;
}

void VariantPicker::requireVariantsKnown() const {
    for (const auto& wanted : selection_.variants) {
        if (std::none_of(variantNames_.begin(), variantNames_.end(),
                         [&](const std::string& name) { return selectsVariant(wanted, name); })) {
            throw Error(
                fmt::format("--variant: there is no variant '{}'; {}", wanted, suggestName(wanted, variantNames_)));
        }
    }
}

void VariantPicker::requireSettingsKnown() const {
    for (const auto& [name, patch] : selection_.overrides.patches) {
        if (std::ranges::count(bufferNames_, name) == 0) {
            throw Error(fmt::format("--put: there is no buffer '{}'; {}", name, suggestName(name, bufferNames_)));
        }
    }
    for (const auto& [name, value] : selection_.overrides.params) {
        if (std::find(settingNames_.begin(), settingNames_.end(), name) == settingNames_.end()) {
            throw Error(fmt::format("--set: there is no param '{}'; {}", name, suggestName(name, settingNames_)));
        }
    }
}

}  // namespace clcheck
