#include "tools/run/reproduce_command.hpp"

#include <algorithm>

namespace clcheck {

std::string reproduceCommand(const Variant& variant, Overrides overrides, const std::vector<std::string>& options) {
    // A setting for another case of the same run would be refused for this one alone.
    std::erase_if(overrides.params, [&](const auto& setting) {
        return std::count(variant.settingNames.begin(), variant.settingNames.end(), setting.first) == 0;
    });
    std::erase_if(overrides.patches, [&](const auto& patch) {
        return std::ranges::count(variant.arguments, patch.first, &ArgumentSpec::name) == 0;
    });
    std::vector<std::string> words = variant.caseOptions;
    if (variant.name != "default") {
        words.insert(words.end(), {"--variant", variant.name});
    }
    const auto changes = overrides.asOptions();
    words.insert(words.end(), changes.begin(), changes.end());
    words.insert(words.end(), options.begin(), options.end());
    std::string command = "clcheck run " + shellPath(variant.caseFile);
    for (const auto& word : words) {
        command += " " + shellWord(word);
    }
    return command;
}

}  // namespace clcheck
