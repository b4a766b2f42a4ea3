#include "compiler/rewrite/rewriter.hpp"

#include <algorithm>

#include "compiler/rewrite/type_names.hpp"

namespace clcheck {
namespace {

bool isEagerArm(const clang::Stmt* node, const clang::Stmt* outer) {
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(outer)) {
        return choice->getCond()->getType()->isVectorType() && node != choice->getCond();
    }
    return builtinOf(outer).name == "select" && node != cast<clang::CallExpr>(outer)->getArg(2);
}

}  // namespace

Rewriter::Rewriter(const KernelPlan& kernelPlan, std::span<const ObserverFactory> factories)
    : plan(kernelPlan),
      context(plan.tree.context()),
      code(plan.code),
      text(plan.tree),
      objects(plan.objects),
      pointsTo(plan.pointsTo),
      ranges(plan.ranges) {
    for (const clang::FunctionDecl* function : code.functions()) {
        functionNumbers_.emplace(function, functionNumbers_.size());
    }
    for (const ObserverFactory make : factories) {
        observers_.push_back(make(*this));
    }
}

ArgumentFacts Rewriter::factsOf(unsigned object) const {
    const auto& arguments = plan.request.specialization.arguments;
    const auto index = static_cast<unsigned>(objects[object].parameter);
    return index < arguments.size() ? arguments[index] : ArgumentFacts{.storage = index};
}

bool Rewriter::isOpen(Rule rule, const clang::Expr* at) const {
    const Residue& residue = plan.request.specialization.residue;
    // Those reads are settled by leaving out their maps.
    return residue.isEverything || rule == Rule::UnwrittenRead || residue.has(code.keyOf(at, rule));
}

std::string Rewriter::typeName(clang::QualType type) const {
    return declare(context, text, type, "");
}

std::optional<ElementType> Rewriter::elementType(clang::QualType type) const {
    return elementTypeOf(context, type);
}

std::string Rewriter::functionName(const clang::FunctionDecl* function) const {
    return function == code.kernel()
               ? "clc_kernel"
               : fmt::format("clc_f{}_{}", functionNumbers_.at(function), function->getNameAsString());
}

unsigned Rewriter::numberFor(const void* key, int variant) {
    return numbers_.try_emplace({key, variant}, static_cast<unsigned>(numbers_.size()) + 1).first->second;
}

std::string Rewriter::freshName(std::string_view stem) {
    return fmt::format("clc_{}{}", stem, names_++);
}

// Under predication a temporary can be passed on by a work-item that never set it.
std::string Rewriter::temporary(clang::QualType type) {
    std::string name = freshName("t");
    const char* start = type->isRecordType() ? " = {0}" : " = 0";
    scope.temporaries[localRecordIn(type)] +=
        declare(context, text, type, name) + (scope.isPredicated ? start : "") + ";\n";
    OutlinedVariable variable = outliner.variableOfType(type);
    variable.isTemporary = true;
    outliner.noteVariable(name, variable);
    return name;
}

std::string Rewriter::temporary(const std::string& type) {
    std::string name = freshName("t");
    scope.temporaries[nullptr] += fmt::format("{} {}{};\n", type, name, scope.isPredicated ? " = 0" : "");
    outliner.noteVariable(name, {.declaration = type + " @", .isTemporary = true});
    return name;
}

std::string Rewriter::temporaryArray(const std::string& type, std::uint64_t size) {
    std::string name = freshName("t");
    scope.temporaries[nullptr] += fmt::format("{} {}[{}];\n", type, name, size);
    outliner.noteVariable(name,
                          {.declaration = fmt::format("{} @[{}]", type, size), .isArray = true, .isTemporary = true});
    return name;
}

std::string Rewriter::hold(Steps& steps, clang::QualType type, const std::string& value) {
    std::string name = temporary(type);
    steps.add(name + " = " + keepSpace(type, value));
    return name;
}

std::string Rewriter::hold(Steps& steps, const std::string& type, const std::string& value) {
    std::string name = temporary(type);
    steps.add(name + " = " + value);
    return name;
}

std::string Rewriter::zero(clang::QualType type) {
    return fmt::format(fmt::runtime(type->isRecordType() ? "(({}){{0}})" : "(({})0)"), typeName(type));
}

std::string Rewriter::keepType(clang::QualType type, const std::string& value) const {
    const bool isPromoted = type->isIntegerType() && sizeOf(context, type) < 4;
    return isPromoted ? fmt::format("(({}){})", typeName(type), value) : value;
}

std::string Rewriter::keepSpace(clang::QualType type, const std::string& value) const {
    const bool isPrivate = type->isPointerType() && spaceOf(type->getPointeeType()) == AddressSpace::Private;
    return isPrivate ? fmt::format("({})({})", typeName(type), value) : value;
}

void Rewriter::define(const std::string& line) {
    if (defined_.insert(line).second) {
        definitions_ += line + "\n";
    }
}

std::string Rewriter::callBuiltin(const std::string& name, const std::string& resultType,
                                  const std::string& argumentType, const std::string& argument) {
    define(fmt::format("CLC_INLINE {0} clc_{1}_{2}({2} x) {{ return {1}(x); }}", resultType, name, argumentType));
    return fmt::format("clc_{}_{}({})", name, argumentType, argument);
}

bool Rewriter::isInEagerArm(const clang::Stmt* node) {
    if (!inEagerArm_.contains(node)) {
        const clang::Stmt* outer = code.parent(node);
        const bool isInside = outer != nullptr && (isEagerArm(node, outer) || isInEagerArm(outer));
        inEagerArm_[node] = isInside;
    }
    return inEagerArm_[node];
}

unsigned Rewriter::addSite(Site site, const clang::Expr* at) {
    site.location = plan.tree.locate(at);
    site.inEagerArm = isInEagerArm(at);
    if (site.inEagerArm && site.rule == Rule::DivisionByZero) {
        site.severity = Severity::Warning;
    }
    result.sites.push_back(std::move(site));
    siteNodes.push_back(at);
    return static_cast<unsigned>(result.sites.size()) - 1;
}

std::string Rewriter::require(const std::string& condition, Site site, const clang::Expr* at,
                              std::vector<std::string> values) {
    if (!isOpen(site.rule, at)) {
        return "true";
    }
    values.resize(3, "0");
    const unsigned number = addSite(std::move(site), at);
    if (isScreening()) {
        return fmt::format("clc_require(clc, ({}), 0, 0, 0, 0)", condition);
    }
    return fmt::format("clc_require(clc, ({}), {}, {}, {}, {})", condition, number, values[0], values[1], values[2]);
}

void Rewriter::noteUnchecked(const clang::Expr* at, const std::string& message) {
    result.unchecked.push_back(findingOf(Rule::UnknownBuiltin, plan.tree.locate(at), message));
}

}  // namespace clcheck
