#include "core/protocol/edit_candidate.hpp"

#include <algorithm>

namespace clcheck::fix {

std::string withEdits(std::string_view text, std::vector<TextEdit> edits, std::size_t begin) {
    std::ranges::stable_sort(edits, {}, [](const TextEdit& edit) { return std::pair(edit.offset, edit.length); });
    std::string result;
    std::size_t copied = 0;
    for (const TextEdit& edit : edits) {
        if (edit.offset >= begin + copied && edit.end() <= begin + text.size()) {
            result.append(text.substr(copied, edit.offset - begin - copied)).append(edit.text);
            copied = edit.end() - begin;
        }
    }
    return result.append(text.substr(copied));
}

std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
        text.replace(at, from.size(), to);
    }
    return text;
}

}  // namespace clcheck::fix
