#include "compiler/rewrite/expressions.hpp"
#include "compiler/rewrite/memory_access.hpp"
#include "compiler/rewrite/origins.hpp"

namespace clcheck {
namespace {

AddressSpace spaceBehind(const clang::Expr* pointer) {
    return spaceOf(pointer->getType()->getPointeeType());
}

Pointer withLostOrigin(Rewriter& rewriter, const clang::Expr* expression, const std::string& value) {
    Pointer pointer{.origin = {.object = std::to_string(lostObject)}};
    pointer.value = rewriter.hold(pointer.steps, expression->getType(), value);
    return pointer;
}

Pointer addressOf(Rewriter& rewriter, const clang::Expr* expression, bool decays) {
    Place place = rewritePlace(rewriter, expression);
    return {std::move(place.steps), decays ? place.text : "(" + place.address + ")", std::move(place.origin)};
}

Pointer contentsOf(Rewriter& rewriter, Place place, const clang::Expr* use) {
    Pointer pointer;
    if (const clang::VarDecl* variable = rewriter.pointsTo.followedVariable(place.at)) {
        pointer.value = place.text;
        pointer.origin = originOf(rewriter, variable);
        if (const std::string checked = loadFrom(rewriter, std::move(place), use); checked != pointer.value) {
            pointer.steps.add("(void)" + checked);
        }
        return pointer;
    }
    const AddressSpace space = spaceBehind(place.at);
    const clang::QualType type = place.type;
    pointer.value = rewriter.hold(pointer.steps, type, loadFrom(rewriter, std::move(place), use));
    pointer.origin = findOrigin(rewriter, pointer.steps, pointer.value, space);
    return pointer;
}

Pointer moved(Rewriter& rewriter, Pointer pointer, const clang::Expr* expression, const Operand& distance,
              bool backwards) {
    const auto size = static_cast<std::int64_t>(sizeOf(rewriter.context, expression->getType()->getPointeeType()));
    // In a long sum, each term would nest the text one level deeper.
    constexpr std::size_t longestUnheld = 200;
    if (pointer.value.size() > longestUnheld) {
        pointer.value = rewriter.hold(pointer.steps, expression->getType(), pointer.value);
        pointer.origin.offset = {.unknown = rewriter.hold(pointer.steps, "size_t", pointer.origin.offset.text())};
    }
    pointer.value = fmt::format("({} {} {})", pointer.value, backwards ? '-' : '+', distance.text);
    pointer.origin.offset.add(distance, backwards ? -size : size);
    return pointer;
}

/// Stores the pointer, and gives it as it then is.
Pointer assigned(Rewriter& rewriter, Place place, Pointer pointer) {
    if (const clang::VarDecl* variable = rewriter.pointsTo.followedVariable(place.at)) {
        const std::string name = place.text;
        pointer.steps.add(setOrigin(rewriter, variable, pointer.origin));
        pointer.steps.add(storeTo(rewriter, std::move(place), pointer.value, false));
        return {std::move(pointer.steps), name, originOf(rewriter, variable)};
    }
    pointer.value = rewriter.hold(pointer.steps, place.type, pointer.value);
    pointer.steps.add(storeTo(rewriter, std::move(place), pointer.value, false));
    return pointer;
}

/// +=, -=, ++ and --.
Pointer advanced(Rewriter& rewriter, const clang::Expr* expression, const clang::Expr* distanceExpression,
                 bool backwards) {
    Steps steps;
    const Operand distance = distanceExpression != nullptr ? holdOperand(rewriter, steps, distanceExpression)
                                                           : Operand{"1", rewriter.context.IntTy, {1, 1}};
    Place place = rewritePlace(rewriter, changedPlace(expression));
    steps.add(std::exchange(place.steps, {}));
    Pointer pointer = moved(rewriter, contentsOf(rewriter, place, nullptr), expression, distance, backwards);
    if (rewriter.pointsTo.followedVariable(place.at) == nullptr) {
        pointer.steps.add(noteEscape(rewriter, pointer, spaceBehind(expression)));
    }
    pointer = assigned(rewriter, place, std::move(pointer));
    steps.add(pointer.steps);
    pointer.steps = steps;
    const auto* unary = dyn_cast<clang::UnaryOperator>(expression);
    return unary != nullptr && unary->isPostfix() ? moved(rewriter, pointer, expression, distance, !backwards)
                                                  : pointer;
}

Pointer converted(Rewriter& rewriter, const clang::CastExpr* conversion) {
    const clang::Expr* operand = conversion->getSubExpr();
    switch (conversion->getCastKind()) {
        case clang::CK_ArrayToPointerDecay:
            return addressOf(rewriter, operand, true);
        case clang::CK_LValueToRValue:
            return contentsOf(rewriter, rewritePlace(rewriter, operand), conversion);
        case clang::CK_NullToPointer:
            return {.value = rewriter.zero(conversion->getType()), .origin = {.object = std::to_string(nullObject)}};
        default:
            break;
    }
    const std::string prefix = "(" + rewriter.typeName(conversion->getType()) + ")";
    if (!operand->getType()->isPointerType()) {
        return withLostOrigin(rewriter, conversion, prefix + "(" + rewriteValue(rewriter, operand) + ")");
    }
    Pointer pointer = rewritePointer(rewriter, operand);
    // An address can change with its address space, and is compared when the pointer's origin is lost.
    if (isa<clang::ExplicitCastExpr>(conversion) ||
        (spaceBehind(conversion) == AddressSpace::Generic && spaceBehind(operand) != AddressSpace::Generic)) {
        pointer.value = "(" + prefix + pointer.value + ")";
    }
    return pointer;
}

Pointer combined(Rewriter& rewriter, const clang::BinaryOperator* binary) {
    const clang::Expr* left = binary->getLHS();
    const clang::Expr* right = binary->getRHS();
    if (binary->isCompoundAssignmentOp()) {
        return advanced(rewriter, binary, right, binary->getOpcode() == clang::BO_SubAssign);
    }
    if (binary->isAssignmentOp()) {
        Pointer pointer = rewritePointer(rewriter, right);
        return assigned(rewriter, rewritePlace(rewriter, left), std::move(pointer));
    }
    Steps steps;
    if (binary->isAdditiveOp() && left->getType()->isPointerType()) {
        Pointer pointer = rewritePointer(rewriter, left);
        const Operand distance = holdOperand(rewriter, pointer.steps, right);
        return moved(rewriter, std::move(pointer), binary, distance, binary->getOpcode() == clang::BO_Sub);
    }
    Operand distance;
    if (binary->isCommaOp()) {
        steps.add(rewriteValue(rewriter, left));
    } else {
        distance = holdOperand(rewriter, steps, left);
    }
    Pointer pointer = rewritePointer(rewriter, right);
    steps.add(pointer.steps);
    pointer.steps = steps;
    return binary->isCommaOp() ? pointer : moved(rewriter, std::move(pointer), binary, distance, false);
}

Pointer chosen(Rewriter& rewriter, const clang::ConditionalOperator* choice) {
    const std::string condition = rewriteValue(rewriter, choice->getCond());
    Pointer pointer{.value = rewriter.temporary(choice->getType())};
    pointer.origin = {.object = rewriter.temporary("uint"), .offset = {.unknown = rewriter.temporary("size_t")}};
    const auto arm = [&](const clang::Expr* expression) {
        Pointer own = rewritePointer(rewriter, expression);
        own.steps.add(pointer.origin.object + " = " + own.origin.object);
        own.steps.add(pointer.origin.offset.unknown + " = " + own.origin.offset.text());
        return own.steps.then(own.value);
    };
    const std::string first = arm(choice->getTrueExpr());
    const std::string second = arm(choice->getFalseExpr());
    const std::string value = fmt::format("({} ? {} : {})", condition, first, second);
    pointer.steps.add(pointer.value + " = " + rewriter.keepSpace(choice->getType(), value));
    return pointer;
}

/// `to_global` and the like give null for a pointer into another space.
Pointer narrowed(Rewriter& rewriter, const clang::CallExpr* call) {
    Pointer pointer = rewritePointer(rewriter, call->getArg(0));
    pointer.value = rewriter.hold(
        pointer.steps, call->getType(),
        fmt::format("({}){}({})", rewriter.typeName(call->getType()), builtinOf(call).name, pointer.value));
    pointer.origin.object = rewriter.hold(
        pointer.steps, "uint", fmt::format("{} ? {} : {}", pointer.value, pointer.origin.object, nullObject));
    return pointer;
}

Pointer evaluatePointer(Rewriter& rewriter, const clang::Expr* expression) {
    if (const auto known = rewriter.evaluated.find(expression); known != rewriter.evaluated.end()) {
        return known->second;
    }
    if (const auto* parenthesized = dyn_cast<clang::ParenExpr>(expression)) {
        return rewritePointer(rewriter, parenthesized->getSubExpr());
    }
    if (const auto* conversion = dyn_cast<clang::CastExpr>(expression)) {
        return converted(rewriter, conversion);
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression)) {
        return unary->getOpcode() == clang::UO_AddrOf ? addressOf(rewriter, unary->getSubExpr(), false)
                                                      : advanced(rewriter, unary, nullptr, unary->isDecrementOp());
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) {
        return combined(rewriter, binary);
    }
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(expression)) {
        return chosen(rewriter, choice);
    }
    if (calledDefinition(expression) != nullptr) {
        UserCall call = rewriteUserCall(rewriter, cast<clang::CallExpr>(expression));
        Pointer pointer{.steps = std::move(call.steps)};
        pointer.value = rewriter.hold(pointer.steps, expression->getType(), call.text);
        pointer.origin = takeResultOrigin(rewriter, pointer.steps, rewriter.pointsTo.ofPointer(expression));
        return pointer;
    }
    const auto* call = dyn_cast<clang::CallExpr>(expression);
    if (builtinOf(expression).kind == BuiltinKind::SpaceCast) {
        return narrowed(rewriter, call);
    }
    return withLostOrigin(rewriter, expression,
                          call != nullptr ? rewriteBuiltinCall(rewriter, call) : rewriteChildren(rewriter, expression));
}

}  // namespace

Pointer rewritePointer(Rewriter& rewriter, const clang::Expr* expression) {
    Pointer pointer = evaluatePointer(rewriter, expression);
    pointer.origin.targets = rewriter.pointsTo.ofPointer(expression);
    if (rewriter.pointsTo.escapes(expression)) {
        pointer.steps.add(noteEscape(rewriter, pointer, spaceBehind(expression)));
    }
    rewriter.notify(&Observer::onPointer, expression, pointer);
    return pointer;
}

}  // namespace clcheck
