#include "runner/replay_command.hpp"

#include <algorithm>
#include <cctype>

namespace clcheck {

std::string shellWord(const std::string& text) {
    const auto isPlain = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || std::string_view("_-+=/.,:@%").find(letter) != std::string_view::npos;
    };
    if (!text.empty() && std::all_of(text.begin(), text.end(), isPlain)) {
        return text;
    }
    std::string quoted = "'";
    for (const char letter : text) {
        quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
    }
    return quoted + "'";
}

std::string replayCommand(const Variant& variant, Overrides overrides, const std::vector<std::string>& options) {
    // A setting for another case of the same run would be refused for this one alone.
    std::erase_if(overrides.params, [&](const auto& setting) {
        return std::count(variant.settingNames.begin(), variant.settingNames.end(), setting.first) == 0;
    });
    const std::string file = variant.caseFile;
    std::vector<std::string> words{file.starts_with('-') ? "./" + file : file};
    if (variant.name != "default") {
        words.insert(words.end(), {"--variant", variant.name});
    }
    const auto changes = overrides.asOptions();
    words.insert(words.end(), changes.begin(), changes.end());
    words.insert(words.end(), options.begin(), options.end());
    std::string command = "clcheck run";
    for (const auto& word : words) {
        command += " " + shellWord(word);
    }
    return command;
}

}  // namespace clcheck
