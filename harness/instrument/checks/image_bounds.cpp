#include "instrument/analysis/value_types.hpp"
#include "instrument/checks/checks.hpp"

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

class ImageBoundsCheck : public Observer {
public:
    using Observer::Observer;

    void beforeBuiltin(BuiltinCall& access) override {
        const Builtin& builtin = access.builtin;
        const bool writes = builtin.kind == BuiltinKind::ImageWrite;
        if (!writes && builtin.kind != BuiltinKind::ImageRead) {
            return;
        }
        const auto* call = cast<clang::CallExpr>(access.at);
        const bool hasSampler = call->getArg(1)->getType()->isSamplerT();
        const SamplerFacts sampler =
            hasSampler ? samplerFacts(rewriter, call->getArg(1)) : SamplerFacts{.addressesNone = true};
        const unsigned position = hasSampler ? 2 : 1;
        // More arguments choose a mipmap level or a sample, whose size is not the image's.
        if (!sampler.addressesNone || call->getNumArgs() != position + (writes ? 2 : 1)) {
            return;
        }
        access.holdOperands(rewriter);
        Steps& steps = access.steps;
        const std::string& image = access.operands[0].text;
        const std::string imageType = spellingOf(rewriter.context, call->getArg(0)->getType());
        const Operand& coordinates = access.operands[position];
        std::vector<std::string> queries = sizeQueries(imageType);
        // A sampler clamps the layer of an array whatever its addressing mode.
        if (imageType.find("array") != std::string::npos && !hasSampler) {
            queries.emplace_back("get_image_array_size");
        }
        const bool isFloat = coordinates.type->hasFloatingRepresentation();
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
            access.conditions.push_back(rewriter.require(fmt::format("(uint){} < (uint){}", at, size), site, call,
                                                         {at, size, std::to_string(axis)}));
        }
    }
};

}  // namespace

std::unique_ptr<Observer> checkImageBounds(Rewriter& rewriter) {
    return std::make_unique<ImageBoundsCheck>(rewriter);
}

}  // namespace clcheck
