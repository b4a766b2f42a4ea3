#pragma once

#include <string_view>
#include <vector>

namespace clcheck {

/// A piece of generated OpenCL C.
struct Word {
    enum class Kind {
        Name,     ///< But not that of a member.
        Integer,  ///< A plain `int`, where a variable could stand too.
        Other,
    };
    Kind kind = Kind::Other;
    std::string_view text;
    bool isCalled = false;
    bool isAssigned = false;
};

/// The words, joined, are the text.
std::vector<Word> splitIntoWords(std::string_view text);

}  // namespace clcheck
