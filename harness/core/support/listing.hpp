#pragma once

#include <algorithm>
#include <string>
#include <vector>

namespace clcheck {

/// "a", "a and b", "a, b and c" or "a, b and 7 more". Repeats are left out.
inline std::string listInWords(const std::vector<std::string>& items, std::size_t most) {
    std::vector<std::string> words;
    for (const std::string& item : items) {
        if (std::ranges::count(words, item) == 0) {
            words.push_back(item);
        }
    }
    if (const std::size_t count = words.size(); count > most) {
        words.resize(most);
        words.back() = std::to_string(count - most + 1) + " more";
    }
    std::string list;
    for (std::size_t index = 0; index < words.size(); ++index) {
        list += (index == 0 ? "" : (index + 1 == words.size() ? " and " : ", ")) + words[index];
    }
    return list;
}

}  // namespace clcheck
