#include "compiler/checks/image_observer.hpp"

#include "compiler/rewrite/kernel_entry.hpp"

namespace clcheck {
namespace {

/// The bits are those of Clang's header.
SamplerModes modesOfConstant(unsigned bits) {
    constexpr unsigned normalized = 1;
    constexpr unsigned addressingMask = 14;
    constexpr unsigned clampToEdge = 2;
    constexpr unsigned repeat = 6;
    constexpr unsigned linear = 32;
    return {.isNormalized = (bits & normalized) != 0,
            .addressesNone = (bits & addressingMask) == 0,
            .clampsToEdge = (bits & addressingMask) == clampToEdge,
            .repeats = (bits & addressingMask) >= repeat,
            .isLinear = (bits & linear) != 0};
}

/// Through the variables that a sampler was copied into: a parameter, or a constant.
const clang::Expr* originalHandle(const clang::Expr* value) {
    value = value->IgnoreParenImpCasts();
    const clang::VarDecl* variable = namedVariable(value);
    const bool isCopy = variable != nullptr && variable->getType()->isSamplerT() && variable->hasInit() &&
                        namedVariable(variable->getInit()) != variable;
    return isCopy ? originalHandle(variable->getInit()) : value;
}

}  // namespace

ImageShape shapeOf(const clang::ASTContext& context, const clang::Expr* image) {
    const std::string type = image->getType().getCanonicalType().getAsString(context.getPrintingPolicy());
    const auto has = [&](const char* part) { return type.find(part) != std::string::npos; };
    return {.sides = has("image1d") ? 1U : (has("image3d") ? 3U : 2U), .isArray = has("_array")};
}

std::set<ImageObserver::Source> ImageObserver::sourcesOf(const clang::Expr* value) const {
    value = originalHandle(value);
    const auto* parameter = dyn_cast_or_null<clang::ParmVarDecl>(namedVariable(value));
    if (parameter == nullptr) {
        const auto bits = constantInteger(rewriter.context, value);
        if (!bits) {
            throw Unsupported("the modes of a sampler cannot be told", value->getBeginLoc());
        }
        return {firstConstant + static_cast<std::uint8_t>(bits->getZExtValue())};
    }
    if (rewriter.code.isKernelParameter(parameter)) {
        return {parameter->getFunctionScopeIndex()};
    }
    std::set<Source> sources;
    for (const clang::Expr* argument : rewriter.code.argumentsFor(parameter)) {
        sources.merge(sourcesOf(argument));
    }
    return sources;
}

std::string ImageObserver::sourceAtRunTime(const clang::Expr* value) {
    const std::set<Source> sources = sourcesOf(value);
    if (sources.size() == 1) {
        return std::to_string(*sources.begin());
    }
    std::string& field = fields_[namedVariable(originalHandle(value))];
    if (field.empty()) {
        field = fieldNames_.emplace_back(rewriter.freshName("source"));
    }
    return "clc->" + field;
}

std::string ImageObserver::ofImage(const clang::Expr* image, const std::function<std::string(unsigned)>& property) {
    const std::set<Source> sources = sourcesOf(image);
    const std::string usual = property(*sources.begin());
    std::string choice;
    for (const Source source : sources) {
        if (const std::string own = property(source); own != usual) {
            choice += fmt::format("{} == {} ? {} : ", sourceAtRunTime(image), source, own);
        }
    }
    return choice.empty() ? usual : "(" + choice + usual + ")";
}

std::string ImageObserver::ofSampler(const clang::Expr* sampler,
                                     const std::function<bool(const SamplerModes&)>& holds) {
    return ofImage(sampler, [&](Source source) {
        const bool isConstant = source >= firstConstant;
        return holds(isConstant ? modesOfConstant(source - firstConstant) : factsOfArgument(source).sampler) ? "true"
                                                                                                             : "false";
    });
}

ArgumentFacts ImageObserver::factsOfArgument(unsigned index) const {
    const auto& arguments = rewriter.plan.request.specialization.arguments;
    return index < arguments.size() ? arguments[index] : ArgumentFacts{};
}

Site ImageObserver::siteOf(Rule rule, const ImageAccess& access) const {
    return {.rule = rule,
            .access = access.writes ? AccessKind::Write : AccessKind::Read,
            .operation = access.call.builtin.name,
            .text = rewriter.plan.tree.text(access.image)};
}

void ImageObserver::beforeBuiltin(BuiltinCall& call) {
    const bool writes = call.builtin.kind == BuiltinKind::ImageWrite;
    if (writes || call.builtin.kind == BuiltinKind::ImageRead) {
        const auto* written = cast<clang::CallExpr>(call.at);
        const clang::Expr* second = written->getArg(1);
        onImageAccess({call, written->getArg(0), second->getType()->isSamplerT() ? second : nullptr, writes});
    }
}

/// A helper is rewritten before its callers, so by now it is known whether it needs to be told.
void ImageObserver::onUserCall(UserCall& call) {
    for (const clang::ParmVarDecl* parameter : calledDefinition(call.call)->parameters()) {
        if (const auto field = fields_.find(parameter); field != fields_.end()) {
            const clang::Expr* argument = call.call->getArg(parameter->getFunctionScopeIndex());
            call.steps.add(fmt::format("clc->{} = {}", field->second, sourceAtRunTime(argument)));
        }
    }
}

void ImageObserver::setUp(KernelEntry& entry) {
    for (const std::string& name : fieldNames_) {
        entry.field("uint", name, "0");
    }
}

}  // namespace clcheck
