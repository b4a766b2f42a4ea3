#include "compiler/checks/sites.hpp"

#include "compiler/analysis/value_types.hpp"

namespace clcheck {

std::string checkValue(Rewriter& rewriter, const Operand& value, const std::string& condition, Site site,
                       const clang::Expr* at) {
    Steps steps;
    const std::string held = rewriter.hold(steps, value.type, value.text);
    site.operandType = rewriter.elementType(value.type).value_or(ElementType{}).name();
    steps.add(rewriter.require(fmt::format(fmt::runtime(condition), held), std::move(site), at, {held}));
    return steps.then(held);
}

std::string bitsOf(const std::string& value, Scalar type) {
    return fmt::format(fmt::runtime(type == Scalar::Double ? "as_ulong({})" : "as_uint((float){})"), value);
}

std::string requireOfCells(Rewriter& rewriter, const std::string& condition, Site site, const clang::Expr* at,
                           std::vector<std::string> values) {
    return rewriter.isScreening() ? fmt::format("clc_suspect_race(clc, !({}))", condition)
                                  : rewriter.require(condition, std::move(site), at, std::move(values));
}

Site accessSite(const Rewriter& rewriter, Rule rule, const Place& place, AccessKind kind) {
    return {.rule = rule,
            .access = kind,
            .operation = place.builtin,
            .type = spellingOf(rewriter.context, place.type),
            .limit = place.size};
}

ElementType withSign(ElementType type, bool isSigned) {
    // Each signed type comes just before its unsigned counterpart.
    type.scalar = static_cast<Scalar>((static_cast<int>(type.scalar) & ~1) | (isSigned ? 0 : 1));
    return type;
}

std::vector<std::string> laneSuffixes(ElementType type) {
    std::vector<std::string> suffixes;
    for (unsigned lane = 0; lane < type.lanes; ++lane) {
        suffixes.push_back(type.lanes == 1 ? "" : fmt::format(".s{:x}", lane));
    }
    return suffixes;
}

}  // namespace clcheck
