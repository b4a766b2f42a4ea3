#include "tools/exec/host_types/swapped_arguments.hpp"

#include <fmt/core.h>

#include <cctype>
#include <map>
#include <tuple>

namespace clcheck {
namespace {

/// `rowCount` and `row_count` are one name.
std::string lettersOf(const std::string& name) {
    std::string letters;
    for (const char character : name) {
        if (character != '_') {
            letters += static_cast<char>(std::tolower(static_cast<unsigned char>(character)));
        }
    }
    return letters;
}

}  // namespace

std::vector<Suspect> swappedArgumentsAmong(const std::vector<NamedArgument>& arguments) {
    std::vector<Suspect> suspects;
    std::map<std::tuple<std::string, std::string, std::string>, const NamedArgument*> seen;
    for (const NamedArgument& second : arguments) {
        const std::string parameter = lettersOf(second.parameter);
        const std::string variable = lettersOf(second.variable);
        const auto other = seen.find({second.kernel, variable, parameter});
        if (seen.try_emplace({second.kernel, parameter, variable}, &second).second && other != seen.end()) {
            const NamedArgument& first = *other->second;
            suspects.push_back(
                {.message =
                     fmt::format("`{}` of `{}` is given the host's `{}`, and `{}` is given its `{}`", first.parameter,
                                 first.kernel, first.variable, second.parameter, second.variable),
                 .location = first.call,
                 .help = "the two arguments may be swapped",
                 .evidence = {Note::pointingAt(second.call, fmt::format("`{}` is set here", second.parameter))},
                 .strength = Strength::Strong});
        }
    }
    return suspects;
}

}  // namespace clcheck
