#include "compiler/slice/lowering.hpp"

namespace clcheck::slice {
namespace {

Value zeroOf(SliceWriter& writer, clang::QualType type) {
    Value value;
    for (const Scalar part : writer.partTypesOf(type)) {
        value.parts.push_back(isFloating(part) ? writer.real(0) : writer.integer(0));
    }
    return value;
}

/// What follows is never evaluated.
Value giveUp(SliceWriter& writer, clang::QualType type) {
    writer.emit({Op::GiveUp});
    return zeroOf(writer, type);
}

/// The value that `whenTrue` or `whenFalse` gives.
Value choose(SliceWriter& writer, const clang::Expr* condition, clang::QualType type,
             const std::function<Value()>& whenTrue, const std::function<Value()>& whenFalse) {
    Value result;
    for (const Scalar part : writer.partTypesOf(type)) {
        result.parts.push_back(writer.newRegister(part));
    }
    const auto take = [&](const Value& value) {
        for (std::size_t part = 0; part < result.parts.size(); ++part) {
            writer.assign(result.parts[part], value.parts.at(part));
        }
    };
    writer.block([&](std::uint32_t end) {
        writer.block([&](std::uint32_t otherwise) {
            leaveIf(writer, condition, false, otherwise);
            take(whenTrue());
            writer.emit({.op = Op::Leave, .number = end});
        });
        take(whenFalse());
    });
    return result;
}

Value truthOf(SliceWriter& writer, const clang::Expr* condition) {
    return choose(
        writer, condition, writer.context.IntTy, [&] { return Value{{writer.integer(1)}}; },
        [&] { return Value{{writer.integer(0)}}; });
}

Value vectorTruth(SliceWriter& writer, const clang::Expr* test) {
    for (const clang::Stmt* operand : evaluatedChildren(test)) {
        lowerLoosely(writer, cast<clang::Expr>(operand));
    }
    Value value;
    for (const Scalar part : writer.partTypesOf(test->getType())) {
        value.parts.push_back(writer.compute(Op::Unknown, part, writer.integer(-1), writer.integer(0)));
    }
    return value;
}

Value lowerChoice(SliceWriter& writer, const clang::ConditionalOperator* choice) {
    const auto arm = [&](const clang::Expr* value) { return [&writer, value] { return lowerValue(writer, value); }; };
    if (!choice->getCond()->getType()->isVectorType()) {
        return choose(writer, choice->getCond(), choice->getType(), arm(choice->getTrueExpr()),
                      arm(choice->getFalseExpr()));
    }
    lowerLoosely(writer, choice->getCond());
    Value result = lowerValue(writer, choice->getTrueExpr());
    const Value other = lowerValue(writer, choice->getFalseExpr());
    for (std::size_t lane = 0; lane < result.parts.size(); ++lane) {
        result.parts[lane] = writer.compute(Op::Either, writer.typeOf(choice->getType()).scalar, result.parts[lane],
                                            laneOf(other, lane));
    }
    return result;
}

Value reinterpret(SliceWriter& writer, Value value, clang::QualType from, clang::QualType to) {
    const auto source = elementTypeOf(writer.context, from);
    const auto target = elementTypeOf(writer.context, to);
    const bool areAlike = source && target && source->lanes == target->lanes &&
                          (source == target || (!isFloating(source->scalar) && !isFloating(target->scalar)));
    if (areAlike) {
        return convert(writer, std::move(value), source->scalar, target->scalar, nullptr);
    }
    return to->isPointerType() ? giveUp(writer, to) : writer.unknown(to);
}

Value lowerConversion(SliceWriter& writer, const clang::CastExpr* conversion) {
    const clang::Expr* source = conversion->getSubExpr();
    const clang::QualType type = conversion->getType();
    switch (conversion->getCastKind()) {
        case clang::CK_LValueToRValue:
            return load(writer, lowerPlace(writer, source));
        case clang::CK_ArrayToPointerDecay: {
            const Place place = lowerPlace(writer, source);
            return {{place.object, place.offset}};
        }
        case clang::CK_NoOp:
        case clang::CK_AddressSpaceConversion:
            return lowerLoosely(writer, source);
        case clang::CK_ToVoid:
        case clang::CK_IntToOCLSampler:
        case clang::CK_PointerToIntegral:
            lowerLoosely(writer, source);
            return writer.unknown(type);
        case clang::CK_NullToPointer:
            return zeroOf(writer, type);
        case clang::CK_BitCast:
            return type->isPointerType() ? lowerValue(writer, source)
                                         : reinterpret(writer, lowerLoosely(writer, source), source->getType(), type);
        case clang::CK_IntegralToBoolean:
        case clang::CK_FloatingToBoolean:
        case clang::CK_PointerToBoolean:
            return truthOf(writer, source);
        case clang::CK_VectorSplat: {
            const ElementType vector = writer.typeOf(type);
            Value value = convert(writer, lowerLoosely(writer, source), writer.typeOf(source->getType()).scalar,
                                  vector.scalar, nullptr);
            value.parts.resize(vector.lanes, value.parts.at(0));
            return source->getType()->isBooleanType() ? writer.unknown(type) : value;
        }
        case clang::CK_IntegralCast:
        case clang::CK_IntegralToFloating:
        case clang::CK_FloatingToIntegral:
        case clang::CK_FloatingCast:
            return convert(writer, lowerLoosely(writer, source), writer.typeOf(source->getType()).scalar,
                           writer.typeOf(type).scalar, isa<clang::ImplicitCastExpr>(conversion) ? source : conversion);
        default:
            return giveUp(writer, type);
    }
}

Value movePointer(SliceWriter& writer, const Value& pointer, Operand index, clang::QualType type, bool isBack) {
    const Wide size = sizeOf(writer.context, type->getPointeeType());
    const Operand bytes = writer.compute(Op::Multiply, Scalar::Long, index, writer.integer(isBack ? -size : size));
    return {{pointer.parts[0], writer.compute(Op::Add, Scalar::Long, pointer.parts[1], bytes)}};
}

/// A compound assignment, ++ or --.
Value lowerUpdate(SliceWriter& writer, const clang::Expr* update) {
    const auto* compound = dyn_cast<clang::CompoundAssignOperator>(update);
    const auto* unary = dyn_cast<clang::UnaryOperator>(update);
    const clang::QualType type = changedPlace(update)->getType();
    const auto operation = compound != nullptr
                               ? clang::BinaryOperator::getOpForCompoundAssignment(compound->getOpcode())
                           : unary->isIncrementOp() ? clang::BO_Add
                                                    : clang::BO_Sub;
    Value right{{type->hasFloatingRepresentation() ? writer.real(1) : writer.integer(1)}};
    if (compound != nullptr) {
        right = type->isPointerType() ? Value{{lowerIndex(writer, compound->getRHS())}}
                                      : lowerValue(writer, compound->getRHS());
    }
    const Place place = lowerPlace(writer, changedPlace(update));
    const Value old = load(writer, place);
    Value updated;
    if (type->isPointerType()) {
        updated = movePointer(writer, old, right.parts[0], type, operation == clang::BO_Sub);
    } else {
        const ElementType own = writer.typeOf(type);
        const bool isPromoted = type->isIntegerType() && own.size() < 4;
        const ElementType wide = compound != nullptr ? writer.typeOf(compound->getComputationResultType())
                                 : isPromoted        ? ElementType{Scalar::Int}
                                                     : own;
        if (compound != nullptr && !clang::BinaryOperator::isShiftOp(operation)) {
            right = convert(writer, right, writer.typeOf(compound->getRHS()->getType()).scalar, wide.scalar, nullptr);
        }
        // The operand is converted for the operation's sake, which only a division minds.
        writer.require(writer.claim(update, Rule::NegativeDivision), own.scalar,
                       isFloating(own.scalar) ? writer.real(0) : writer.integer(0), Relation::LessOrEqual,
                       old.parts[0]);
        const Value result = applyOperator(writer, operation, convert(writer, old, own.scalar, wide.scalar, nullptr),
                                           right, wide, update);
        updated = type->isBooleanType()
                      ? Value{{writer.compute(Op::Unknown, own.scalar, writer.integer(0), writer.integer(1))}}
                      : tighten(writer, convert(writer, result, wide.scalar, own.scalar, update), own.scalar);
    }
    store(writer, place, updated);
    return unary != nullptr && unary->isPostfix() ? old : updated;
}

Value lowerPointerArithmetic(SliceWriter& writer, const clang::BinaryOperator* binary) {
    if (!binary->getType()->isPointerType()) {
        lowerLoosely(writer, binary->getLHS());
        lowerLoosely(writer, binary->getRHS());
        return writer.unknown(binary->getType());
    }
    const bool isFirst = binary->getLHS()->getType()->isPointerType();
    const Value pointer = lowerValue(writer, isFirst ? binary->getLHS() : binary->getRHS());
    return movePointer(writer, pointer, lowerIndex(writer, isFirst ? binary->getRHS() : binary->getLHS()),
                       binary->getType(), binary->getOpcode() == clang::BO_Sub);
}

/// As in `x[i] * x[i]`, which is never negative.
bool isSquare(const SliceWriter& writer, const clang::BinaryOperator* binary) {
    const clang::Expr* left = binary->getLHS();
    const auto length = [&](const clang::Expr* side) {
        return writer.plan.tree.span(side).end - writer.plan.tree.span(side).begin;
    };
    const auto mayDiffer = [](const clang::Stmt* node) {
        return changedPlace(node) != nullptr ||
               (isa<clang::CallExpr>(node) && builtinOf(node).kind != BuiltinKind::Pure);
    };
    return binary->getOpcode() == clang::BO_Mul && binary->getType()->hasFloatingRepresentation() &&
           length(left) == length(binary->getRHS()) &&
           writer.plan.tree.source().text.compare(writer.plan.tree.span(left).begin, length(left),
                                                  writer.plan.tree.source().text,
                                                  writer.plan.tree.span(binary->getRHS()).begin, length(left)) == 0 &&
           !anyNode(left, mayDiffer);
}

Value lowerBinary(SliceWriter& writer, const clang::BinaryOperator* binary) {
    if (binary->getOpcode() == clang::BO_Assign) {
        Value value = lowerValue(writer, binary->getRHS());
        store(writer, lowerPlace(writer, binary->getLHS()), value);
        return value;
    }
    if (binary->isCommaOp()) {
        lowerLoosely(writer, binary->getLHS());
        return lowerLoosely(writer, binary->getRHS());
    }
    if (binary->isComparisonOp() || binary->isLogicalOp()) {
        return binary->getType()->isVectorType() ? vectorTruth(writer, binary) : truthOf(writer, binary);
    }
    if (binary->getLHS()->getType()->isPointerType() || binary->getRHS()->getType()->isPointerType()) {
        return lowerPointerArithmetic(writer, binary);
    }
    const Value left = lowerLoosely(writer, binary->getLHS());
    const Value right = (binary->isShiftOp() ? lowerValue : lowerLoosely)(writer, binary->getRHS());
    return applyOperator(writer, binary->getOpcode(), left, isSquare(writer, binary) ? left : right,
                         writer.typeOf(binary->getType()), binary);
}

Value lowerUnary(SliceWriter& writer, const clang::UnaryOperator* unary) {
    const clang::QualType type = unary->getType();
    switch (unary->getOpcode()) {
        case clang::UO_AddrOf: {
            const Place place = lowerPlace(writer, unary->getSubExpr());
            return place.variable ? giveUp(writer, type) : Value{{place.object, place.offset}};
        }
        case clang::UO_LNot:
            return type->isVectorType() ? vectorTruth(writer, unary) : truthOf(writer, unary);
        case clang::UO_Minus:
        case clang::UO_Not: {
            const Value from = unary->getOpcode() == clang::UO_Not ? Value{{writer.integer(-1)}} : zeroOf(writer, type);
            return applyOperator(writer, clang::BO_Sub, from, lowerLoosely(writer, unary->getSubExpr()),
                                 writer.typeOf(type), unary);
        }
        case clang::UO_Plus:
        case clang::UO_Extension:
            return lowerLoosely(writer, unary->getSubExpr());
        default:
            return giveUp(writer, type);
    }
}

Value lowerUserCall(SliceWriter& writer, const clang::CallExpr* call) {
    std::vector<Value> arguments;
    for (const clang::Expr* argument : call->arguments()) {
        arguments.push_back(lowerValue(writer, argument));
    }
    // A path without `return` gives up.
    writer.claim(call, Rule::MissingReturn);
    return lowerFunction(writer, calledDefinition(call), arguments);
}

std::optional<Value> asConstant(SliceWriter& writer, const clang::Expr* expression) {
    if (const auto whole = constantInteger(writer.context, expression)) {
        return Value{{writer.integer(whole->isSigned() ? Wide{whole->getSExtValue()} : Wide{whole->getZExtValue()})}};
    }
    llvm::APFloat real(0.0);
    if (!expression->getType()->isRealFloatingType() || !expression->EvaluateAsFloat(real, writer.context)) {
        return std::nullopt;
    }
    return writer.typeOf(expression->getType()).scalar == Scalar::Half ? writer.unknown(expression->getType())
                                                                       : Value{{writer.real(real.convertToDouble())}};
}

}  // namespace

Value lowerLoosely(SliceWriter& writer, const clang::Expr* expression) {
    expression = expression->IgnoreParens();
    if (expression->isGLValue()) {
        return load(writer, lowerPlace(writer, expression));
    }
    writer.arriveAt(expression);
    if (const auto* conversion = dyn_cast<clang::CastExpr>(expression)) {
        return lowerConversion(writer, conversion);
    }
    if (isa<clang::CompoundAssignOperator, clang::UnaryOperator>(expression) && changedPlace(expression) != nullptr) {
        return lowerUpdate(writer, expression);
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) {
        return lowerBinary(writer, binary);
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression)) {
        return lowerUnary(writer, unary);
    }
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(expression)) {
        return lowerChoice(writer, choice);
    }
    if (const auto* call = dyn_cast<clang::CallExpr>(expression)) {
        if (calledDefinition(call) != nullptr) {
            return lowerUserCall(writer, call);
        }
        const auto constant = builtinOf(call).name.starts_with("__builtin") ? asConstant(writer, call) : std::nullopt;
        return constant ? *constant : lowerBuiltinCall(writer, call);
    }
    if (const auto* bits = dyn_cast<clang::AsTypeExpr>(expression)) {
        return reinterpret(writer, lowerLoosely(writer, bits->getSrcExpr()), bits->getSrcExpr()->getType(),
                           bits->getType());
    }
    if (const auto* list = dyn_cast<clang::InitListExpr>(expression)) {
        return lowerList(writer, list);
    }
    if (isa<clang::ImplicitValueInitExpr>(expression)) {
        return zeroOf(writer, expression->getType());
    }
    if (isa<clang::MemberExpr, clang::ExtVectorElementExpr, clang::CompoundLiteralExpr>(expression)) {
        return load(writer, lowerPlace(writer, expression));
    }
    const auto constant = isa<clang::StmtExpr>(expression) ? std::nullopt : asConstant(writer, expression);
    return constant ? *constant : giveUp(writer, expression->getType());
}

Value lowerValue(SliceWriter& writer, const clang::Expr* expression) {
    const Value value = lowerLoosely(writer, expression);
    return value.isLoose ? tighten(writer, value, writer.typeOf(expression->getType()).scalar) : value;
}

Operand lowerIndex(SliceWriter& writer, const clang::Expr* index) {
    // Addresses wrap as `size_t` does.
    const bool isAsWide = sizeOf(writer.context, index->getType()) == sizeOf(writer.context, writer.context.VoidPtrTy);
    return (isAsWide ? lowerLoosely : lowerValue)(writer, index).parts.at(0);
}

}  // namespace clcheck::slice
