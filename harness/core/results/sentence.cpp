#include "core/results/sentence.hpp"

#include <algorithm>

namespace clcheck {

std::string Sentence::withoutFigures(std::string_view value) {
    std::string names;
    for (std::string_view word; !value.empty(); value.remove_prefix(word.size())) {
        word = value.substr(0, std::min(value.find(' '), value.size() - 1) + 1);
        // A figure, also in hexadecimal, begins with a digit.
        names += word.find_first_of("0123456789") <= (word.front() == '(' ? 1U : 0U) ? "" : word;
    }
    return names;
}

Finding findingOf(Rule rule, Location location, Sentence message, std::string help) {
    Finding finding = findingOf(rule, std::move(location), std::move(message.text), std::move(help));
    finding.parties = std::move(message.parties);
    return finding;
}

}  // namespace clcheck
