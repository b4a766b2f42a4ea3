#include "compiler/checks/checks.hpp"
#include "compiler/checks/integer_conversion.hpp"
#include "compiler/checks/sites.hpp"

namespace clcheck {
namespace {

/// The operand behind an implicit conversion from a signed type to an unsigned one, unless it is a constant.
const clang::Expr* signedMadeUnsigned(const Rewriter& rewriter, const clang::Expr* operand) {
    const auto* conversion = dyn_cast<clang::ImplicitCastExpr>(operand->IgnoreParens());
    if (conversion == nullptr || conversion->getCastKind() != clang::CK_IntegralCast ||
        !conversion->getType()->isUnsignedIntegerType()) {
        return nullptr;
    }
    const clang::Expr* source = conversion->getSubExpr();
    return rewriter.ranges.of(source).low < 0 && !constantInteger(rewriter.context, source) ? source : nullptr;
}

void collectSignedOperands(const Rewriter& rewriter, const clang::Expr* value, std::vector<const clang::Expr*>& found) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(value->IgnoreParens());
    if (signedMadeUnsigned(rewriter, value) != nullptr) {
        found.push_back(value->IgnoreParens());
    } else if (binary != nullptr && (binary->isAdditiveOp() || binary->getOpcode() == clang::BO_Mul)) {
        collectSignedOperands(rewriter, binary->getLHS(), found);
        collectSignedOperands(rewriter, binary->getRHS(), found);
    }
}

/// Correct code packs values into the lanes of a vector for their bits alone.
bool becomesLane(const KernelCode& code, const clang::Expr* value) {
    const auto* conversion = dyn_cast_or_null<clang::ImplicitCastExpr>(code.user(value));
    const auto* list = conversion == nullptr ? nullptr : dyn_cast_or_null<clang::InitListExpr>(code.user(conversion));
    return list != nullptr && list->getType()->isVectorType();
}

/// Whether nothing is done with the value but to store it, perhaps by way of variables and helpers.
bool isOnlyCopiedToMemory(const KernelCode& code, const clang::Expr* value, std::set<const clang::VarDecl*>& seen) {
    const auto onlyPassesOn = [&](const clang::VarDecl* variable) {
        if (!code.isPlainVariable(variable) || code.facts(variable).uses.empty()) {
            return false;
        }
        return !seen.insert(variable).second ||
               std::ranges::all_of(code.facts(variable).uses, [&](const clang::Expr* use) {
                   const clang::Stmt* outer = code.user(use);
                   while (isa<clang::Expr>(outer) && readPlace(outer) == nullptr && changedPlace(outer) == nullptr) {
                       outer = code.user(outer);
                   }
                   return readPlace(outer) != nullptr
                              ? isOnlyCopiedToMemory(code, cast<clang::Expr>(outer), seen)
                              : !isa<clang::CompoundAssignOperator, clang::UnaryOperator>(outer);
               });
    };
    const clang::Stmt* consumer = code.user(value);
    if (const auto* conversion = dyn_cast<clang::CastExpr>(consumer)) {
        return sizeOf(code.context(), conversion->getType()) == sizeOf(code.context(), value->getType()) &&
               isOnlyCopiedToMemory(code, conversion, seen);
    }
    if (const auto* list = dyn_cast<clang::InitListExpr>(consumer)) {
        return isOnlyCopiedToMemory(code, list, seen);
    }
    if (isa<clang::ReturnStmt>(consumer)) {
        const auto holdsIt = [&](const clang::FunctionDecl* function) {
            return code.encloses(function->getBody(), consumer);
        };
        return std::ranges::all_of(code.callsOf(*std::ranges::find_if(code.functions(), holdsIt)),
                                   [&](const clang::CallExpr* call) { return isOnlyCopiedToMemory(code, call, seen); });
    }
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(consumer)) {
        const clang::VarDecl* variable = rootVariable(binary->getLHS());
        const bool isVariable = variable != nullptr && spaceOf(variable->getType()) == AddressSpace::Private;
        return binary->getOpcode() == clang::BO_Assign && !code.isValueUsed(binary) &&
               (!isVariable || onlyPassesOn(variable));
    }
    if (const clang::FunctionDecl* callee = calledDefinition(consumer)) {
        return std::ranges::any_of(callee->parameters(), [&](const clang::ParmVarDecl* parameter) {
            return code.encloses(cast<clang::CallExpr>(consumer)->getArg(parameter->getFunctionScopeIndex()), value) &&
                   onlyPassesOn(parameter);
        });
    }
    return builtinOf(consumer).kind == BuiltinKind::VectorStore ||
           std::ranges::any_of(declaredVariables(consumer), [&](const clang::VarDecl* variable) {
               return code.encloses(variable->getInit(), value) && onlyPassesOn(variable);
           });
}

std::string checkSignChange(Rewriter& rewriter, const Operand& value, const IntegerConversion& conversion) {
    const bool isSigned = isSignedInteger(conversion.from);
    const bool isSmall = sizeOf(conversion.from) < 4;
    // Wide signed values are made unsigned on purpose all the time, as in `uint x = id + dx`.
    if (!rewriter.checks(Kind::Signedness) || (!isSmall && (isSigned || conversion.mayStandForNegative))) {
        return value.text;
    }
    Site site{.rule = isSmall ? Rule::SignChange : Rule::TooLargeForSigned, .type = std::string(nameOf(conversion.to))};
    if (isSigned && sizeOf(conversion.to) == sizeOf(conversion.from)) {
        site.rule = Rule::NegativeAsBits;
    } else if (std::set<const clang::VarDecl*> seen;
               becomesLane(rewriter.code, conversion.at) ||
               isOnlyCopiedToMemory(rewriter.code, conversion.at->IgnoreParens(), seen)) {
        site.severity = Severity::Warning;
    }
    return checkValue(rewriter, value, isSigned ? "{0} >= 0" : "(" + site.type + "){0} >= 0", site, conversion.at);
}

std::string checkNegativeDivision(Rewriter& rewriter, const Operand& value, const IntegerConversion& conversion) {
    const clang::BinaryOperatorKind operation = *conversion.balancedFor;
    if (!rewriter.checks(Kind::Signedness) || (operation != clang::BO_Div && operation != clang::BO_Rem) ||
        isSignedInteger(conversion.to)) {
        return value.text;
    }
    const Site site{.rule = Rule::NegativeDivision,
                    .operation = clang::BinaryOperator::getOpcodeStr(operation).str(),
                    .type = std::string(nameOf(conversion.to))};
    return checkValue(rewriter, value, "{0} >= 0", site, conversion.at);
}

class SignednessCheck : public Observer {
public:
    using Observer::Observer;

    /// The operands of a sum that is widened set a flag when they are negative, so they must know of it first.
    void enterValue(const clang::Expr* value) override {
        const auto* widening = dyn_cast<clang::ImplicitCastExpr>(value);
        if (widening == nullptr) {
            return;
        }
        const clang::Expr* source = widening->getSubExpr();
        const bool widens =
            widening->getCastKind() == clang::CK_IntegralToFloating ||
            (widening->getCastKind() == clang::CK_IntegralCast &&
             sizeOf(rewriter.context, widening->getType()) > sizeOf(rewriter.context, source->getType()));
        std::vector<const clang::Expr*> operands;
        if (rewriter.checks(Kind::Signedness) && widens && source->getType()->isUnsignedIntegerType()) {
            collectSignedOperands(rewriter, source, operands);
        }
        if (!operands.empty()) {
            const std::string flag = widenings_[widening] = rewriter.temporary("bool");
            for (const clang::Expr* operand : operands) {
                negativeFlags_[operand] = flag;
            }
        }
    }

    void onConversion(Conversion& conversion) override {
        Operand& value = conversion.value;
        if (const auto widening = widenings_.find(conversion.at); widening != widenings_.end()) {
            value.text = checkWidened(conversion, widening->second);
        } else if (const auto flag = negativeFlags_.find(conversion.at); flag != negativeFlags_.end()) {
            Steps steps;
            const std::string held = rewriter.hold(steps, value.type, value.text);
            steps.add(fmt::format("{} |= {} < 0", flag->second, held));
            value.text = steps.then(held);
        } else if (const auto integers = asIntegerConversion(rewriter, conversion); integers && integers->balancedFor) {
            value.text = checkNegativeDivision(rewriter, value, *integers);
        } else if (integers && !integers->narrows()) {
            value.text = checkSignChange(rewriter, value, *integers);
        }
    }

    void beforeArithmetic(Arithmetic& arithmetic) override {
        if (signedSideOf(arithmetic) != nullptr) {
            arithmetic.holdOperands(rewriter);
        }
    }

    void afterArithmetic(Arithmetic& arithmetic) override {
        const clang::Expr* signedSide = signedSideOf(arithmetic);
        if (signedSide == nullptr) {
            return;
        }
        arithmetic.holdResult(rewriter);
        const auto* comparison = cast<clang::BinaryOperator>(arithmetic.at);
        const bool isLeft = rewriter.code.encloses(comparison->getLHS(), signedSide);
        const auto operation =
            isLeft ? arithmetic.operation : clang::BinaryOperator::reverseComparisonOp(arithmetic.operation);
        const bool trueAnswer = operation == clang::BO_LT || operation == clang::BO_LE || operation == clang::BO_NE;
        const std::string negative =
            fmt::format("({}){}", rewriter.typeName(signedSide->getType()), arithmetic.operands[isLeft ? 0 : 1].text);
        const Site site{.rule = Rule::NegativeCompared,
                        .type = rewriter.typeName(comparison->getLHS()->getType()),
                        .text = rewriter.plan.tree.text(comparison)};
        arithmetic.steps.add(
            rewriter.require(fmt::format("{} >= 0 || {} == {:d}", negative, arithmetic.result, trueAnswer), site,
                             comparison, {negative, arithmetic.operands[isLeft ? 1 : 0].text, arithmetic.result}));
    }

private:
    std::string checkWidened(const Conversion& conversion, const std::string& flag) {
        const std::string counterpart =
            withSign(rewriter.elementType(conversion.value.type).value_or(ElementType{}), true).name();
        const Site site{.rule = Rule::NegativeWidened, .type = rewriter.typeName(conversion.to)};
        return fmt::format(
            "({} = false, {})", flag,
            checkValue(rewriter, conversion.value, fmt::format("!{} || ({}){{0}} >= 0", flag, counterpart), site,
                       cast<clang::CastExpr>(conversion.at)->getSubExpr()));
    }

    /// The operand of a comparison that may be negative and is made unsigned.
    [[nodiscard]] const clang::Expr* signedSideOf(const Arithmetic& arithmetic) const {
        if (!clang::BinaryOperator::isComparisonOp(arithmetic.operation) || !rewriter.checks(Rule::NegativeCompared)) {
            return nullptr;
        }
        const auto* comparison = cast<clang::BinaryOperator>(arithmetic.at);
        const clang::Expr* left = signedMadeUnsigned(rewriter, comparison->getLHS());
        return left != nullptr ? left : signedMadeUnsigned(rewriter, comparison->getRHS());
    }

    std::unordered_map<const clang::Expr*, std::string> widenings_;
    std::unordered_map<const clang::Expr*, std::string> negativeFlags_;
};

}  // namespace

std::unique_ptr<Observer> checkSignedness(Rewriter& rewriter) {
    return std::make_unique<SignednessCheck>(rewriter);
}

}  // namespace clcheck
