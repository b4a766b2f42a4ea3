// Variables, memory, conversions and calls. normal_operators.cpp has the rest.

#include "compiler/edits/normal_expressions.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clcheck::edits {
namespace {

/// The value of a function that only returns one, and changes nothing.
const clang::Expr* soleResult(const clang::FunctionDecl* function) {
    const auto* body = cast<clang::CompoundStmt>(function->getBody());
    const auto* exit = body->size() == 1 ? dyn_cast<clang::ReturnStmt>(body->body_front()) : nullptr;
    return exit != nullptr && NormalExpressions::isPure(exit) ? exit->getRetValue() : nullptr;
}

bool isOneOf(const std::string& name, std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name) > 0;
}

}  // namespace

bool NormalExpressions::isPure(const clang::Stmt* node) {
    return !anyNode(node, [](const clang::Stmt* part) {
        if (const clang::FunctionDecl* callee = calledDefinition(part)) {
            return soleResult(callee) == nullptr;
        }
        const BuiltinKind kind = builtinOf(part).kind;
        return changedPlace(part) != nullptr || isa<clang::StmtExpr, clang::AtomicExpr>(part) ||
               (isa<clang::CallExpr>(part) && kind != BuiltinKind::Pure && kind != BuiltinKind::VectorLoad &&
                kind != BuiltinKind::ImageRead);
    });
}

std::string NormalExpressions::typeText(clang::QualType type) const {
    return fmt::format("{}/{}", type.getCanonicalType().getUnqualifiedType().getAsString(), sizeOf(context_, type));
}

Interval NormalExpressions::signedRange(clang::QualType type) const {
    const Wide half = Wide{1} << (8 * sizeOf(context_, type) - 1);
    return {-half, half - 1};
}

std::string NormalExpressions::nameOf(const clang::ValueDecl* declaration) {
    const auto [entry, isNew] = names_.try_emplace(declaration, declaration->getNameAsString());
    if (isNew && declaration->isDefinedOutsideFunctionOrMethod()) {
        named.push_back(declaration);
    }
    return entry->second;
}

NormalValue NormalExpressions::term(const std::string& text, Interval range) {
    return NormalValue::term(terms_.name(text), range);
}

NormalValue NormalExpressions::fitted(const NormalValue& value, clang::QualType type, Interval known) {
    const Interval whole = ranges_.ofType(type);
    if (!type->isIntegerType() || value.range.within(whole)) {
        return value;
    }
    return term(typeText(type) + value.text(), whole.sharedWith(known));
}

NormalValue NormalExpressions::converted(const NormalValue& value, clang::QualType from, clang::QualType to) {
    // Whatever goes through a pointer names the type that it finds there.
    if (context_.hasSameUnqualifiedType(from, to) || (from->isPointerType() && to->isPointerType())) {
        return value;
    }
    if (from->isIntegerType() && to->isIntegerType() && !to->isBooleanType()) {
        return sizeOf(context_, to) > sizeOf(context_, from) ? fitted(value, from) : value;
    }
    const bool isSpread = to->isVectorType() && to->hasFloatingRepresentation() && from->isRealFloatingType();
    if (isSpread) {
        return value;
    }
    return term(fmt::format("to {}{}", typeText(to), fitted(value, from).text()), ranges_.ofType(to));
}

/// The bits that are stored, which are the same for either sign.
std::string NormalExpressions::stored(const NormalValue& value, clang::QualType type) {
    const bool wraps = type->isIntegerType() && !value.range.within(signedRange(type));
    return (wraps ? std::to_string(sizeOf(context_, type)) : "") + value.text();
}

NormalValue NormalExpressions::read(const clang::Expr* place) {
    const clang::VarDecl* variable = namedVariable(place);
    if (const auto known = values_.find(variable); known != values_.end()) {
        return known->second;
    }
    std::string name = spelledOut(place->IgnoreParens()).text();
    if (variable == nullptr || !code_.isFixed(variable)) {
        reads_.insert(name);
        name += moment_;
    }
    // The term is the value that the bits have in the signed type.
    const clang::QualType type = place->getType();
    if (!type->isIntegerType()) {
        return term("read" + name);
    }
    const Interval range = ranges_.of(place);
    return term("read" + name, range.within(signedRange(type)) ? range : signedRange(type));
}

NormalValue NormalExpressions::spelledOut(const clang::Expr* node) {
    std::string words = node->getStmtClassName();
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(node)) {
        const auto known = values_.find(name->getDecl());
        return known != values_.end() ? known->second : term(words + nameOf(name->getDecl()));
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(node)) {
        words += binary->getOpcodeStr();
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(node)) {
        words += std::to_string(unary->getOpcode());
    } else if (const auto* member = dyn_cast<clang::MemberExpr>(node)) {
        words += member->getMemberDecl()->getName();
    } else if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(node)) {
        words += swizzle->getAccessor().getName();
    } else if (const auto* literal = dyn_cast<clang::StringLiteral>(node)) {
        words += literal->getBytes();
    }
    // `read` and `stored` deal with the sign of an integer in memory.
    const bool isIntegerPlace = node->isGLValue() && node->getType()->isIntegerType();
    words += isIntegerPlace ? std::to_string(sizeOf(context_, node->getType())) : typeText(node->getType());
    for (const clang::Stmt* child : evaluatedChildren(node)) {
        const auto* operand = dyn_cast<clang::Expr>(child);
        if (operand == nullptr) {
            words += ofStatement_(child);
        } else {
            words += operand->isGLValue() ? spelledOut(operand->IgnoreParens()).text() : text(operand);
        }
    }
    return term(words, node->isPRValue() ? rangeOf(node) : anything);
}

NormalValue NormalExpressions::store(const clang::BinaryOperator* assignment) {
    const clang::Expr* place = assignment->getLHS()->IgnoreParens();
    NormalValue result = value(assignment->getRHS());
    if (const auto* update = dyn_cast<clang::CompoundAssignOperator>(assignment)) {
        const clang::QualType type = update->getComputationResultType();
        result = arithmetic(clang::BinaryOperator::getOpForCompoundAssignment(update->getOpcode()),
                            converted(read(place), place->getType(), update->getComputationLHSType()), result, type,
                            update->getRHS()->getType());
        result = converted(result, type, place->getType());
    }
    return term("store" + spelledOut(place).text() + stored(result, place->getType()),
                ranges_.ofType(place->getType()));
}

NormalValue NormalExpressions::call(const clang::CallExpr* node) {
    if (const clang::FunctionDecl* callee = calledDefinition(node)) {
        std::map<const clang::ValueDecl*, NormalValue> inside;
        for (unsigned index = 0; index < callee->getNumParams(); ++index) {
            inside[callee->getParamDecl(index)] = value(node->getArg(index));
        }
        std::swap(inside, values_);
        NormalValue result = value(soleResult(callee));
        std::swap(inside, values_);
        return result;
    }
    const Builtin builtin = builtinOf(node);
    const std::string& name = builtin.name;
    std::vector<NormalValue> arguments;
    for (const clang::Expr* argument : node->arguments()) {
        arguments.push_back(exact(argument));
    }
    const bool isWhole = node->getType()->isIntegerType();
    if (isWhole && isOneOf(name, {"min", "max"})) {
        return extreme(name == "max", arguments[0], arguments[1]);
    }
    if (name == "clamp" || name == "fmin" || name == "fmax") {
        const NormalValue inner = extreme(name != "fmin", arguments[0], arguments[1]);
        return name == "clamp" ? extreme(false, inner, arguments[2]) : inner;
    }
    const bool keepsValue = name.starts_with("convert_") || name == "abs";
    if (isWhole && keepsValue && node->getArg(0)->getType()->isIntegerType() &&
        arguments[0].range.within(ranges_.ofType(node->getType()))) {
        return arguments[0];
    }
    if (isOneOf(name, {"abs", "fabs", "cos", "cosh", "native_cos", "length", "hypot"})) {
        std::ranges::transform(arguments, arguments.begin(), &NormalValue::withoutSign);
    }
    std::vector<std::string> texts;
    std::ranges::transform(arguments, std::back_inserter(texts), &NormalValue::text);
    if (isOneOf(name, {"min", "max", "abs_diff", "add_sat", "hadd", "rhadd", "mul24", "mul_hi", "mad24", "mad_sat",
                       "mad", "fma", "dot", "distance", "fast_distance", "hypot"})) {
        std::sort(texts.begin(), texts.begin() + 2);
    }
    std::string words = fmt::format("{} {}{}", name, typeText(node->getType()), fmt::join(texts, ""));
    if (builtin.kind != BuiltinKind::Pure) {
        reads_.insert(words);
        words += moment_;
    }
    return term(words, isWhole ? ranges_.of(node) : anything);
}

NormalValue NormalExpressions::value(const clang::Expr* node) {
    node = node->IgnoreParens();
    const clang::QualType type = node->getType();
    if (node->isGLValue()) {
        return read(node);
    }
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    if (binary != nullptr && binary->isAssignmentOp()) {
        return store(binary);
    }
    if (!isPure(node)) {
        return spelledOut(node);
    }
    if (clang::Expr::EvalResult result; type->isRealType() && node->EvaluateAsRValue(result, context_)) {
        if (result.Val.isFloat()) {
            return real(result.Val.getFloat().convertToDouble());
        }
        if (result.Val.isInt()) {
            const llvm::APSInt& number = result.Val.getInt();
            return NormalValue::constant(number.isSigned() ? Wide{number.getSExtValue()} : Wide{number.getZExtValue()});
        }
    }
    if (const auto* conversion = dyn_cast<clang::CastExpr>(node)) {
        const clang::Expr* operand = conversion->getSubExpr();
        if (conversion->getCastKind() == clang::CK_ArrayToPointerDecay) {
            return spelledOut(operand->IgnoreParens());
        }
        return type->isBooleanType() ? truth(operand) : converted(value(operand), operand->getType(), type);
    }
    if (binary != nullptr && (binary->isComparisonOp() || binary->isLogicalOp())) {
        return type->isVectorType() ? spelledOut(node) : truth(node);
    }
    if (binary != nullptr && !binary->isCommaOp()) {
        return arithmetic(binary->getOpcode(), value(binary->getLHS()), value(binary->getRHS()), type,
                          binary->getRHS()->getType());
    }
    if (const auto* unary = dyn_cast<clang::UnaryOperator>(node);
        unary != nullptr && (unary->getOpcode() == clang::UO_Minus || unary->getOpcode() == clang::UO_Plus)) {
        return value(unary->getSubExpr()) * signOf(unary->getOpcode() == clang::UO_Minus);
    }
    const auto* pick = dyn_cast<clang::ConditionalOperator>(node);
    if (pick != nullptr && !pick->getCond()->getType()->isVectorType()) {
        const NormalValue test = choice(pick->getCond(), pick->getTrueExpr(), pick->getFalseExpr());
        const NormalValue ifTrue = exact(pick->getTrueExpr());
        const NormalValue ifFalse = exact(pick->getFalseExpr());
        if (test.range.isPoint() || ifTrue == ifFalse) {
            return test.range.low == 0 ? ifFalse : ifTrue;
        }
        return term("?" + test.text() + ifTrue.text() + ifFalse.text(), ifTrue.range.hull(ifFalse.range));
    }
    return isa<clang::CallExpr>(node) ? call(cast<clang::CallExpr>(node)) : spelledOut(node);
}

std::string NormalExpressions::declare(const clang::VarDecl* variable, bool keepsInitialiser) {
    const clang::QualType type = variable->getType();
    const std::string name =
        variable->isLocalVarDecl() ? names_[variable] = fmt::format("v{}", names_.size()) : nameOf(variable);
    const clang::Expr* initialiser = keepsInitialiser ? variable->getInit() : nullptr;
    if (initialiser != nullptr && variable->isLocalVarDecl() && code_.isFixed(variable) && !code_.hasGoto() &&
        (type->isScalarType() || type->isVectorType()) && isPure(initialiser)) {
        moment_ = name;
        reads_.clear();
        values_[variable] = value(initialiser);
        moment_.clear();
        return reads_.empty() ? "" : fmt::format("{} reads {};", name, fmt::join(reads_, ""));
    }
    return fmt::format("{} {}={};", name, type->isIntegerType() ? "" : typeText(type),
                       initialiser == nullptr ? "" : stored(value(initialiser), type));
}

}  // namespace clcheck::edits
