#include "compiler/frontend/widen_floats.hpp"

#include <llvm/Support/Regex.h>

#include <array>

namespace clcheck {

FlatSource withFloatsWidened(const FlatSource& source) {
    const std::array<std::pair<llvm::Regex, const char*>, 6> rules{{
        {llvm::Regex("^(convert_)?float([0-9]*(_rt[enpz])?)$"), "\\1double\\2"},
        {llvm::Regex("^([0-9.][0-9.eE+-]*|0[xX].*[pP].*)[fF]$"), "\\1"},
        {llvm::Regex("^(native|half)_((cos|exp|log|powr|rsqrt|sin|sqrt|tan)[0-9]*)$"), "\\2"},
        {llvm::Regex("^fast_(distance|length|normalize)$"), "\\1"},
        {llvm::Regex("^(M_[A-Z0-9_]+)_F$"), "\\1"},
        {llvm::Regex("^(FLT_(MAX|MIN|EPSILON)|MAXFLOAT|HUGE_VALF|INFINITY|NAN)$"), "((double)\\1)"},
    }};
    std::vector<Splice> splices;
    for (const FlatSource::Token& token : source.tokens) {
        const llvm::StringRef spelling(source.spelling(token).data(), token.length);
        for (const auto& [pattern, replacement] : rules) {
            if (pattern.match(spelling)) {
                splices.push_back({{token.offset, token.offset + token.length}, {pattern.sub(replacement, spelling)}});
            }
        }
    }
    return source.spliced(std::move(splices));
}

}  // namespace clcheck
