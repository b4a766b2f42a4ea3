#include "layer/build_options.hpp"

#include <algorithm>
#include <cctype>

namespace clcheck::layer {
namespace {

/// With its quotes. Empty at the end of the options.
std::string_view takeOptionWord(std::string_view& options) {
    options.remove_prefix(std::min(options.find_first_not_of(" \t\r\n"), options.size()));
    std::size_t end = 0;
    for (bool quoted = false; end < options.size(); ++end) {
        if (!quoted && std::isspace(static_cast<unsigned char>(options[end])) != 0) {
            break;
        }
        quoted = quoted != (options[end] == '"');
    }
    const std::string_view word = options.substr(0, end);
    options.remove_prefix(end);
    return word;
}

}  // namespace

std::string replaceIncludeFolders(std::string_view options,
                                  const std::function<std::filesystem::path(const std::filesystem::path&)>& replace) {
    std::string result;
    for (auto word = takeOptionWord(options); !word.empty(); word = takeOptionWord(options)) {
        result += result.empty() ? "" : " ";
        if (word.starts_with("-I")) {
            std::string folder(word == "-I" ? takeOptionWord(options) : word.substr(2));
            std::erase(folder, '"');
            result += includeOption(replace(folder));
        } else {
            result += word;
        }
    }
    return result;
}

std::string includeOption(const std::filesystem::path& folder) {
    const std::string quote = folder.string().find(' ') == std::string::npos ? "" : "\"";
    return "-I " + quote + folder.string() + quote;
}

}  // namespace clcheck::layer
