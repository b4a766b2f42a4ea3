#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "core/support/shell_word.hpp"

namespace clcheck {

/// The `clcheck exec` command with these arguments, of which the last `programWords` are the program's. It leaves out
/// the options that write files, so that running it does not replace the report that it was read in, and those that
/// only `why` has.
inline std::string repeatCommand(const std::vector<std::string>& arguments, std::size_t programWords) {
    constexpr std::array leftOut{"--json",
                                 "--html",
                                 "--junit",
                                 "--sarif",
                                 "--coverage",
                                 "--capture",
                                 "--capture-launches",
                                 "--capture-range",
                                 "--write-suppressions",
                                 "--replay-time"};
    const std::size_t optionWords = arguments.size() - std::min(programWords, arguments.size());
    std::string command = "clcheck exec";
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const std::string& word = arguments[index];
        const std::size_t sign = word.find('=');
        if (index < optionWords && std::ranges::count(leftOut, word.substr(0, sign)) != 0) {
            index += sign == std::string::npos ? 1 : 0;
        } else {
            command += " " + shellWord(word);
        }
    }
    return command;
}

}  // namespace clcheck
