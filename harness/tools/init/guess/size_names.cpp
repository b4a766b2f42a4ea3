#include "tools/init/guess/size_names.hpp"

#include <algorithm>
#include <cctype>

namespace clcheck::init {

SizeName classifyName(std::string name) {
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
    // A short word must be the whole name; a long one may be a part, as in "srcWidth".
    const auto isOneOf = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(words, [&](std::string_view word) {
            return word.size() < 4 ? name == word : name.find(word) != std::string::npos;
        });
    };
    if (isOneOf({"radius", "half", "halo", "border", "degree", "order", "r", "pad", "padding"})) {
        return SizeName::Radius;
    }
    if (isOneOf({"filter", "kernel", "mask", "window", "ksize", "taps"})) {
        return SizeName::Window;
    }
    if (isOneOf({"channel", "ch", "cn", "bpp"})) {
        return SizeName::Channels;
    }
    if (isOneOf({"offset", "off", "base", "start", "begin", "first"})) {
        return SizeName::Base;
    }
    if (isOneOf({"tile", "block", "iter", "steps"})) {
        return SizeName::None;
    }
    if (isOneOf({"stride", "pitch", "step"}) ||
        (name.size() <= 4 && (name.starts_with("ld") || name.starts_with("inc")))) {
        return SizeName::Pitch;
    }
    if (isOneOf({"width", "w", "cols", "columns", "nx"})) {
        return SizeName::Width;
    }
    if (isOneOf({"height", "h", "rows", "ny"})) {
        return SizeName::Height;
    }
    if (isOneOf({"depth", "nz", "slices"})) {
        return SizeName::Depth;
    }
    const bool isCount =
        isOneOf({"n", "m", "k", "len", "dim", "nnz", "count", "size", "length", "total", "elem", "pixels", "bins"});
    return isCount || name.starts_with("num") ? SizeName::Count : SizeName::None;
}

}  // namespace clcheck::init
