#include "compiler/analysis/image_plan.hpp"

#include "compiler/analysis/shadow_plan.hpp"

namespace clcheck {
namespace {

/// Through conversions, and through variables that keep their first value.
const clang::Expr* definitionOf(const KernelCode& code, const clang::Expr* value) {
    value = value->IgnoreParenCasts();
    if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(value)) {
        return literal->getInitializer();
    }
    const clang::VarDecl* variable = namedVariable(value);
    return code.isFixed(variable) && variable->hasInit() ? definitionOf(code, variable->getInit()) : value;
}

bool isGlobalId(const KernelCode& code, const clang::Expr* value, unsigned axis) {
    value = definitionOf(code, value);
    const bool asksId = builtinOf(value).name == "get_global_id";
    const auto constant = constantInteger(code.context(), asksId ? cast<clang::CallExpr>(value)->getArg(0) : value);
    return constant && *constant == (asksId ? axis : 0);
}

/// Whether the coordinates look like the work-item's ids. It is a guess, which screening tests.
bool namesOwnPixel(const KernelCode& code, const clang::CallExpr* call) {
    const clang::Expr* coordinates = definitionOf(code, call->getArg(call->getArg(1)->getType()->isSamplerT() ? 2 : 1));
    const auto* list = dyn_cast<clang::InitListExpr>(coordinates);
    if (list == nullptr) {
        return isGlobalId(code, coordinates, 0);
    }
    for (unsigned axis = 0; axis < list->getNumInits(); ++axis) {
        if (!isGlobalId(code, list->getInit(axis), axis)) {
            return false;
        }
    }
    return true;
}

void noteImageAccess(KernelPlan& plan, const clang::CallExpr* call, const Builtin& builtin) {
    const bool writes = builtin.name.find("write") != std::string::npos;
    const bool isFollowed = builtin.kind == BuiltinKind::ImageRead || builtin.kind == BuiltinKind::ImageWrite;
    // More arguments choose a mipmap level or a sample.
    const unsigned usualArguments = writes || (isFollowed && call->getArg(1)->getType()->isSamplerT()) ? 3 : 2;
    for (const unsigned argument : argumentsBehind(plan.code, call->getArg(0))) {
        const clang::ParmVarDecl* parameter = plan.code.kernel()->getParamDecl(argument);
        Object& image = plan.images[argument];
        image.name = parameter->getNameAsString();
        image.space = AddressSpace::Global;
        image.location = plan.tree.locate(parameter->getLocation());
        image.accesses.push_back(call);
        (writes ? image.isWritten : image.isRead) = true;
        image.hasUnknownAccess = image.hasUnknownAccess || !isFollowed || call->getNumArgs() != usualArguments;
    }
}

}  // namespace

std::set<unsigned> argumentsBehind(const KernelCode& code, const clang::Expr* image) {
    const auto* parameter = dyn_cast_or_null<clang::ParmVarDecl>(namedVariable(image));
    std::set<unsigned> arguments;
    if (parameter != nullptr && code.isKernelParameter(parameter)) {
        arguments.insert(parameter->getFunctionScopeIndex());
    } else if (parameter != nullptr) {
        for (const clang::Expr* passed : code.argumentsFor(parameter)) {
            arguments.merge(argumentsBehind(code, passed));
        }
    }
    return arguments;
}

void planImageShadows(KernelPlan& plan) {
    plan.code.forEachNode([&](const clang::Stmt* node) {
        const Builtin builtin = builtinOf(node);
        const auto* call = builtin.kind == BuiltinKind::None ? nullptr : cast<clang::CallExpr>(node);
        if (call != nullptr && call->getNumArgs() > 1 && call->getArg(0)->getType()->isImageType()) {
            noteImageAccess(plan, call, builtin);
        }
    });
    const Specialization& launch = plan.request.specialization;
    const bool mayGuess = launch.guessesOwnership();
    const auto isOwn = [&](const clang::Expr* call) { return namesOwnPixel(plan.code, cast<clang::CallExpr>(call)); };
    for (auto& [argument, image] : plan.images) {
        if (image.hasUnknownAccess) {
            continue;
        }
        image.hasWrittenMap = argument < launch.arguments.size() && launch.arguments[argument].hasWrittenMap &&
                              (image.isWritten || checksUnwrittenReads(plan));
        if (!image.isWritten || !plan.request.checks.has(Kind::Race) ||
            launch.concessions.has(Concession::NoGlobalCells) || !launch.residue.mayRace(imageObject(argument))) {
            continue;
        }
        if (mayGuess && !image.isRead && std::ranges::all_of(image.accesses, isOwn)) {
            image.ownRange.emplace();
        } else if (launch.form != Form::Counting) {
            image.hasPlainAccess = true;
            image.cellWords = cellWordsFor(image, launch.form);
        }
    }
}

}  // namespace clcheck
