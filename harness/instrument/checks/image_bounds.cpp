#include "instrument/checks/image_bounds.hpp"

#include <algorithm>

#include "instrument/analysis/value_types.hpp"
#include "instrument/rewrite/expressions.hpp"

namespace clcheck {
namespace {

// As in Clang's header.
constexpr unsigned normalizedBit = 1;
constexpr unsigned addressingBits = 14;

struct SamplerFacts {
    bool addressesNone = false;
    bool isNormalized = false;
    bool operator==(const SamplerFacts&) const = default;
};

SamplerFacts samplerFacts(const Rewriter& rewriter, const clang::Expr* sampler) {
    if (const auto bits = constantInteger(rewriter.context, sampler->IgnoreParenImpCasts())) {
        return {(bits->getZExtValue() & addressingBits) == 0, (bits->getZExtValue() & normalizedBit) != 0};
    }
    const clang::VarDecl* variable = namedVariable(sampler);
    const auto* parameter = dyn_cast_or_null<clang::ParmVarDecl>(variable);
    if (parameter == nullptr) {
        return variable != nullptr && variable->hasInit() ? samplerFacts(rewriter, variable->getInit())
                                                          : SamplerFacts{};
    }
    if (rewriter.code.isKernelParameter(parameter)) {
        const auto& arguments = rewriter.plan.request.specialization.arguments;
        const unsigned index = parameter->getFunctionScopeIndex();
        return {index < arguments.size() && arguments[index].samplerAddressesNone, false};
    }
    const auto passed = rewriter.code.argumentsFor(parameter);
    const SamplerFacts first = samplerFacts(rewriter, passed.front());
    const bool agree =
        std::ranges::all_of(passed, [&](const auto* other) { return samplerFacts(rewriter, other) == first; });
    return agree ? first : SamplerFacts{};
}

std::vector<std::string> sizeQueries(const std::string& imageType) {
    std::vector<std::string> queries{"get_image_width"};
    if (!imageType.starts_with("image1d")) {
        queries.emplace_back("get_image_height");
    }
    if (imageType.starts_with("image3d")) {
        queries.emplace_back("get_image_depth");
    }
    return queries;
}

}  // namespace

std::string checkImageAccess(Rewriter& rewriter, const clang::CallExpr* call) {
    const Builtin builtin = builtinOf(call);
    const bool writes = builtin.kind == BuiltinKind::ImageWrite;
    const bool hasSampler = call->getArg(1)->getType()->isSamplerT();
    const SamplerFacts sampler =
        hasSampler ? samplerFacts(rewriter, call->getArg(1)) : SamplerFacts{.addressesNone = true};
    const unsigned position = hasSampler ? 2 : 1;
    // More arguments choose a mipmap level or a sample, whose size is not the image's.
    if (!sampler.addressesNone || call->getNumArgs() != position + (writes ? 2 : 1)) {
        return rewriteChildren(rewriter, call);
    }
    Steps steps;
    const std::string image = rewriteValue(rewriter, call->getArg(0));
    const std::string imageType = spellingOf(rewriter.context, call->getArg(0)->getType());
    const Operand coordinates = holdOperand(rewriter, steps, call->getArg(position));
    std::string text = fmt::format("{}({}, {}{}", builtin.name, image,
                                   hasSampler ? rewriteValue(rewriter, call->getArg(1)) + ", " : "", coordinates.text);
    text += writes ? ", " + holdOperand(rewriter, steps, call->getArg(2)).text + ")" : ")";

    std::vector<std::string> queries = sizeQueries(imageType);
    // A sampler clamps the layer of an array whatever its addressing mode.
    if (imageType.find("array") != std::string::npos && !hasSampler) {
        queries.emplace_back("get_image_array_size");
    }
    const bool isFloat = coordinates.type->hasFloatingRepresentation();
    std::vector<std::string> conditions;
    for (std::size_t axis = 0; axis < queries.size(); ++axis) {
        const std::string size = rewriter.hold(steps, "int", fmt::format("{}({})", queries[axis], image));
        std::string at = coordinates.text + (coordinates.type->isVectorType() ? fmt::format(".s{}", axis) : "");
        if (isFloat) {
            at += sampler.isNormalized ? " * " + size : "";
            at = rewriter.hold(steps, "int", rewriter.callBuiltin("convert_int_sat_rtn", "int", "float", at));
        }
        const Site site{.rule = Rule::ImageBounds,
                        .access = writes ? AccessKind::Write : AccessKind::Read,
                        .operation = builtin.name,
                        .text = image};
        conditions.push_back(rewriter.require(fmt::format("(uint){} < (uint){}", at, size), site, call,
                                              {at, size, std::to_string(axis)}));
    }
    return steps.then(writes ? onlyIf(allOf(conditions), text)
                             : fmt::format("({} ? {} : {})", allOf(conditions), text, rewriter.zero(call->getType())));
}

}  // namespace clcheck
