#include "compiler/checks/uninitialized/taints.hpp"

#include <llvm/ADT/StringExtras.h>

#include <bit>

#include "compiler/analysis/value_types.hpp"
#include "compiler/checks/sites.hpp"
#include "compiler/rewrite/expressions.hpp"

namespace clcheck {
namespace {

unsigned laneCount(clang::QualType type) {
    const auto* vector = type->getAs<clang::VectorType>();
    return vector == nullptr ? 1 : vector->getNumElements();
}

bool keepsBits(const clang::ASTContext& context, const clang::CastExpr* conversion) {
    switch (conversion->getCastKind()) {
        case clang::CK_NoOp:
        case clang::CK_BitCast:
        case clang::CK_AddressSpaceConversion:
        case clang::CK_VectorSplat:
            return true;
        case clang::CK_IntegralCast:
            return sizeOf(context, conversion->getType()) == sizeOf(context, conversion->getSubExpr()->getType());
        default:
            return false;
    }
}

/// Whether a lane of the result can depend on other lanes of the operands.
bool mixesLanes(const clang::CallExpr* call) {
    const std::string name = builtinOf(call).name;
    return name.ends_with("normalize") || name == "cross" ||
           std::any_of(call->arg_begin(), call->arg_end(), [&](const clang::Expr* argument) {
               return argument->getType()->isVectorType() &&
                      laneCount(argument->getType()) != laneCount(call->getType());
           });
}

bool choosesLanes(const Builtin& builtin) {
    return builtin.name == "select" || builtin.name == "shuffle" || builtin.name == "shuffle2";
}

/// An integer product or mask is clean when its clean operand is zero.
bool isMasking(const clang::BinaryOperator* binary) {
    return binary->getType()->isIntegerType() &&
           (binary->getOpcode() == clang::BO_And || binary->getOpcode() == clang::BO_Mul);
}

/// The operand of a masking operation that is always clean, and may be zero, if there is one.
const clang::Expr* maskOf(const Rewriter& rewriter, const clang::BinaryOperator* binary) {
    for (const clang::Expr* operand : {binary->getLHS(), binary->getRHS()}) {
        if (isMasking(binary) && !rewriter.plan.taint->reaches(operand) && rewriter.ranges.of(operand).contains(0)) {
            return operand;
        }
    }
    return nullptr;
}

}  // namespace

std::uint64_t tagCount(const clang::ASTContext& context, clang::QualType type) {
    return std::max<std::uint64_t>(sizeOf(context, type) >> tagShift(context, type), 1);
}

int tagShift(const clang::ASTContext& context, clang::QualType type) {
    return std::countr_zero(smallestPartOf(context, type));
}

std::string Taints::lanesOf(clang::QualType type) {
    std::string ending = laneCount(type) == 1 ? "" : std::to_string(laneCount(type));
    rewriter_.define(fmt::format("CLC_TAINT_LANES({}, {})", ending, laneCount(type)));
    return ending;
}

const std::string& Taints::variableFor(const clang::Expr* node, clang::QualType type) {
    std::string& name = variables_[node];
    if (name.empty()) {
        name = type->isRecordType() ? rewriter_.temporaryArray("uchar", tagCount(rewriter_.context, type))
                                    : rewriter_.temporary(typeFor(type));
    }
    return name;
}

std::string Taints::taintVariableOf(const clang::VarDecl* variable) {
    return rewriter_.plan.taint->hasTaintVariable(variable) ? fmt::format("clc->taint{}", rewriter_.numberFor(variable))
                                                            : "";
}

std::string Taints::taintVariableOf(const clang::Expr* place) {
    const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(place);
    if (swizzle == nullptr || swizzle->isArrow()) {
        return isa<clang::DeclRefExpr>(place) ? taintVariableOf(namedVariable(place)) : "";
    }
    const std::string whole = taintVariableOf(enclosingPlace(place));
    return whole.empty() ? "" : whole + "." + swizzle->getAccessor().getName().str();
}

std::string Taints::ofPlace(const clang::Expr* place) {
    if (const auto found = variables_.find(place); found != variables_.end()) {
        return found->second;
    }
    if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(place)) {
        return of(literal->getInitializer());
    }
    const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(place);
    if (swizzle == nullptr || swizzle->isArrow()) {
        return place->isPRValue() && !isa<clang::ExtVectorElementExpr>(place) ? of(place) : taintVariableOf(place);
    }
    const std::string whole = ofPlace(enclosingPlace(place));
    return whole.empty() ? "" : fmt::format("({}).{}", whole, swizzle->getAccessor().getName().str());
}

std::string Taints::computed(const std::vector<std::string>& parts, clang::QualType type) {
    std::string joined;
    std::set<std::string_view> seen{""};
    for (const std::string& part : parts) {
        joined += seen.insert(part).second ? (joined.empty() ? "" : " | ") + part : "";
    }
    return joined.empty() ? "" : fmt::format("(({})(({}) & CLC_ORIGINS))", typeFor(type), joined);
}

std::string Taints::anyLane(const std::string& taint, clang::QualType type) {
    return taint.empty() || laneCount(type) == 1 ? taint : fmt::format("clc_any_lane{}({})", lanesOf(type), taint);
}

bool Taints::needsValueOf(const clang::Expr* operand) const {
    const auto* consumer = dyn_cast_or_null<clang::Expr>(rewriter_.code.user(operand));
    if (consumer == nullptr || !rewriter_.plan.taint->reaches(consumer)) {
        return false;
    }
    const clang::Expr* decider = nullptr;
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(consumer)) {
        decider = choice->getCond();
    } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(consumer)) {
        decider =
            binary->isLogicalOp() && binary->getType()->isScalarType() ? binary->getLHS() : maskOf(rewriter_, binary);
    } else if (choosesLanes(builtinOf(consumer))) {
        const auto* call = cast<clang::CallExpr>(consumer);
        decider = call->getArg(call->getNumArgs() - 1);
    }
    return decider != nullptr && decider->IgnoreParens() == operand;
}

/// What was not kept is a constant.
std::string Taints::valueOf(const clang::Expr* operand) const {
    const auto found = values_.find(operand->IgnoreParens());
    return found != values_.end()
               ? found->second
               : fmt::format("(({})({}))", rewriter_.typeName(operand->getType()), rewriter_.text.of(operand));
}

std::string Taints::orClean(const clang::Expr* value) {
    const std::string taint = of(value);
    const std::string type = value->getType()->isRecordType() ? "__private uchar *" : typeFor(value->getType());
    return fmt::format("(({})({}))", type, taint.empty() ? "0" : taint);
}

std::string Taints::reshaped(const std::string& taint, clang::QualType from, clang::QualType to) {
    if (taint.empty() || laneCount(from) == laneCount(to)) {
        return taint;
    }
    return laneCount(from) == 4 && laneCount(to) == 3 ? fmt::format("({}).xyz", taint)
                                                      : fmt::format("(({})({}))", typeFor(to), anyLane(taint, from));
}

std::string Taints::chosen(const clang::Expr* condition, const clang::Expr* ifSet, const clang::Expr* otherwise) {
    const clang::QualType type = condition->getType();
    if (!type->isVectorType()) {
        const std::string taint =
            fmt::format("({} != 0 ? {} : {})", valueOf(condition), orClean(ifSet), orClean(otherwise));
        return ifSet->getType()->isRecordType() ? "(__private uchar *)" + taint : taint;
    }
    // The top bit of each lane chooses.
    const ElementType mask = withSign(rewriter_.elementType(type).value_or(ElementType{}), true);
    rewriter_.define(
        fmt::format("CLC_INLINE {0} clc_choose_{1}({1} c, {0} a, {0} b) {{ return select(b, a, "
                    "CLC_CONVERT_TAINT({2})(c < ({1})0)); }}",
                    typeFor(type), mask.name(), lanesOf(type)));
    return fmt::format("clc_choose_{0}(as_{0}({1}), ({4}){2}, ({4}){3})", mask.name(), valueOf(condition),
                       orClean(ifSet), orClean(otherwise), typeFor(type));
}

std::string Taints::ofBinary(const clang::BinaryOperator* binary) {
    if (binary->isCommaOp()) {
        return of(binary->getRHS());
    }
    const clang::Expr* mask = maskOf(rewriter_, binary);
    const std::string taint =
        computed({of(mask == binary->getRHS() ? binary->getLHS() : binary->getRHS())}, binary->getType());
    const char* comparison = binary->getOpcode() == clang::BO_LOr ? "==" : "!=";
    return taint.empty() ? ""
                         : fmt::format("({} {} 0 ? {} : 0)", valueOf(mask != nullptr ? mask : binary->getLHS()),
                                       comparison, taint);
}

std::string Taints::ofList(const clang::InitListExpr* list) {
    if (!list->getType()->isVectorType()) {
        return list->getType()->isScalarType() && list->getNumInits() == 1 ? of(list->getInit(0)) : "";
    }
    std::vector<std::string> parts;
    unsigned lanes = 0;
    for (const clang::Expr* part : list->inits()) {
        parts.push_back(orClean(part));
        lanes += laneCount(part->getType());
    }
    parts.resize(parts.size() + laneCount(list->getType()) - lanes, "(clc_taint)0");
    return fmt::format("(({})({}))", typeFor(list->getType()), llvm::join(parts, ", "));
}

std::string Taints::ofShuffle(const clang::CallExpr* call) {
    const clang::Expr* mask = call->getArg(call->getNumArgs() - 1);
    const std::string from = typeFor(call->getArg(0)->getType());
    const std::string maskType = rewriter_.typeName(mask->getType());
    const std::string name = fmt::format("clc_shuffle_{}_{}", lanesOf(call->getArg(0)->getType()), maskType);
    rewriter_.define(fmt::format(
        "CLC_INLINE {0} {1}({2} a, {2} b, {3} mask) {{ return shuffle2(a, b, CLC_CONVERT_TAINT({4})(mask)); }}",
        typeFor(call->getType()), name, from, maskType, lanesOf(call->getType())));
    return fmt::format("{}({}, {}, {})", name, orClean(call->getArg(0)), orClean(call->getArg(call->getNumArgs() - 2)),
                       valueOf(mask));
}

std::string Taints::ofBuiltin(const clang::CallExpr* call) {
    const Builtin builtin = builtinOf(call);
    const clang::QualType type = call->getType();
    if (choosesLanes(builtin)) {
        const clang::Expr* decider = call->getArg(call->getNumArgs() - 1);
        const std::string taint =
            builtin.name == "select" ? chosen(decider, call->getArg(1), call->getArg(0)) : ofShuffle(call);
        return of(decider).empty() ? taint : computed({taint, of(decider)}, type);
    }
    // Another work-item's value is not followed.
    if (builtin.kind == BuiltinKind::Collective &&
        (builtin.name.find("broadcast") != std::string::npos || builtin.name.find("shuffle") != std::string::npos)) {
        return {};
    }
    const bool isCross = builtin.name == "cross" && laneCount(type) == 4;
    std::vector<std::string> parts;
    for (const clang::Expr* argument : call->arguments()) {
        const std::string taint = argument->getType()->isPointerType() ? "" : of(argument);
        if (isCross && !taint.empty()) {
            parts.push_back(fmt::format("(clc_taint4)((clc_taint3)CLC_ANY_LANE3({}), 0)", taint));
        } else {
            parts.push_back(mixesLanes(call) ? anyLane(taint, argument->getType()) : taint);
        }
    }
    return computed(parts, type);
}

bool Taints::isLaneByLane(const clang::Expr* value) const {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(value)) {
        return !binary->isAssignmentOp() && !binary->isCommaOp() && maskOf(rewriter_, binary) == nullptr &&
               !(binary->isLogicalOp() && binary->getType()->isScalarType());
    }
    if (const auto* conversion = dyn_cast<clang::CastExpr>(value)) {
        return readPlace(value) == nullptr && !keepsBits(rewriter_.context, conversion) &&
               !value->getType()->isRecordType();
    }
    return isa<clang::UnaryOperator>(value) && changedPlace(value) == nullptr && !value->getType()->isRecordType();
}

/// A flat list keeps the text of a long sum shallow.
void Taints::collect(const clang::Expr* value, std::vector<std::string>& parts) {
    value = value->IgnoreParens();
    if (!rewriter_.plan.taint->reaches(value) || !isLaneByLane(value)) {
        parts.push_back(of(value));
        return;
    }
    for (const clang::Stmt* operand : evaluatedChildren(value)) {
        collect(cast<clang::Expr>(operand), parts);
    }
}

std::string Taints::of(const clang::Expr* value) {
    value = value->IgnoreParens();
    if (!rewriter_.plan.taint->reaches(value)) {
        return {};
    }
    if (const auto found = variables_.find(value); found != variables_.end()) {
        return found->second;
    }
    if (const auto* bits = dyn_cast<clang::AsTypeExpr>(value)) {
        const clang::Expr* source = bits->getSrcExpr()->IgnoreParens();
        return reshaped(source->isGLValue() ? ofPlace(source) : of(source), source->getType(), value->getType());
    }
    if (readPlace(value) != nullptr || isa<clang::ExtVectorElementExpr>(value)) {
        return ofPlace(readPlace(value) != nullptr ? readPlace(value) : value);
    }
    if (isLaneByLane(value)) {
        std::vector<std::string> parts;
        collect(value, parts);
        return computed(parts, value->getType());
    }
    if (const auto* conversion = dyn_cast<clang::CastExpr>(value)) {
        const clang::Expr* source = conversion->getSubExpr();
        const bool isSameShape = value->getType()->isRecordType() == source->getType()->isRecordType();
        return isSameShape ? reshaped(of(source), source->getType(), value->getType()) : "";
    }
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(value)) {
        const std::string taint = chosen(choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
        const std::string condition = choice->getCond()->getType()->isVectorType() ? of(choice->getCond()) : "";
        return condition.empty() ? taint : computed({taint, condition}, value->getType());
    }
    if (const auto* list = dyn_cast<clang::InitListExpr>(value)) {
        return ofList(list);
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(value);
    if (binary != nullptr && !binary->isAssignmentOp()) {
        return ofBinary(binary);
    }
    const BuiltinKind builtin = builtinOf(value).kind;
    const bool computes = builtin == BuiltinKind::Pure || builtin == BuiltinKind::Opaque ||
                          builtin == BuiltinKind::SecondResult || builtin == BuiltinKind::Collective;
    return computes ? ofBuiltin(cast<clang::CallExpr>(value)) : "";
}

}  // namespace clcheck
