#include "compiler/analysis/index_polynomial.hpp"

namespace clcheck {
namespace {

constexpr int deepestExpression = 24;
constexpr std::size_t mostTerms = 32;

Polynomial symbol(std::string name) {
    return {{{std::move(name)}, 1}};
}

Polynomial number(std::int64_t value) {
    return {{{}, value}};
}

Polynomial sumOf(Polynomial left, const Polynomial& right) {
    for (const auto& [monomial, factor] : right) {
        left[monomial] += factor;
    }
    std::erase_if(left, [](const auto& term) { return term.second == 0; });
    return left;
}

Polynomial productOf(const Polynomial& left, const Polynomial& right) {
    Polynomial product;
    for (const auto& [leftSymbols, leftFactor] : left) {
        for (auto [symbols, factor] : std::vector<std::pair<Monomial, std::int64_t>>(right.begin(), right.end())) {
            symbols.insert(leftSymbols.begin(), leftSymbols.end());
            if (__builtin_mul_overflow(factor, leftFactor, &factor) || std::abs(factor) > INT32_MAX ||
                product.size() > mostTerms) {
                return symbol(unknownSymbol);
            }
            product = sumOf(std::move(product), {{symbols, factor}});
        }
    }
    return product;
}

class OffsetGuesser {
public:
    explicit OffsetGuesser(const KernelCode& code) : code_(code) {}

    Polynomial ofPlace(const clang::Expr* place) {
        place = place->IgnoreParens();
        if (const auto* member = dyn_cast<clang::MemberExpr>(place)) {
            return sumOf(member->isArrow() ? ofValue(member->getBase()) : ofPlace(member->getBase()),
                         number(static_cast<std::int64_t>(fieldOffset(code_.context(), member))));
        }
        if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(place)) {
            return swizzle->isArrow() ? ofValue(swizzle->getBase()) : ofPlace(swizzle->getBase());
        }
        if (const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(place)) {
            return sumOf(ofValue(subscript->getBase()), scaled(subscript->getIdx(), subscript->getType()));
        }
        const Builtin builtin = builtinOf(place);
        if (builtin.kind == BuiltinKind::VectorLoad || builtin.kind == BuiltinKind::VectorStore) {
            const auto* call = cast<clang::CallExpr>(place);
            const clang::Expr* pointer = call->getArg(call->getNumArgs() - 1);
            const Polynomial step = scaled(call->getArg(call->getNumArgs() - 2), pointer->getType()->getPointeeType());
            return sumOf(ofValue(pointer), productOf(step, number(builtin.stride)));
        }
        const auto* unary = dyn_cast<clang::UnaryOperator>(place);
        return unary != nullptr && unary->getOpcode() == clang::UO_Deref ? ofValue(unary->getSubExpr())
                                                                         : symbol(unknownSymbol);
    }

private:
    Polynomial scaled(const clang::Expr* index, clang::QualType element) {
        return productOf(ofValue(index), number(static_cast<std::int64_t>(sizeOf(code_.context(), element))));
    }

    /// Of a pointer, its offset.
    Polynomial ofValue(const clang::Expr* value) {
        if (const auto constant = constantInteger(code_.context(), value); constant && constant->isSignedIntN(32)) {
            return sumOf({}, number(constant->getExtValue()));
        }
        if (depth_ == deepestExpression || !(value->getType()->isIntegerType() || value->getType()->isPointerType())) {
            return symbol(unknownSymbol);
        }
        ++depth_;
        Polynomial result = ofOperation(value->IgnoreParens());
        --depth_;
        return result;
    }

    Polynomial ofOperation(const clang::Expr* value) {
        if (const auto* conversion = dyn_cast<clang::CastExpr>(value)) {
            const bool decays = conversion->getCastKind() == clang::CK_ArrayToPointerDecay;
            return decays ? ofPlace(conversion->getSubExpr()) : ofValue(conversion->getSubExpr());
        }
        if (const auto* unary = dyn_cast<clang::UnaryOperator>(value);
            unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) {
            return ofPlace(unary->getSubExpr());
        }
        if (const auto* binary = dyn_cast<clang::BinaryOperator>(value)) {
            return ofBinary(binary);
        }
        if (const auto* call = dyn_cast<clang::CallExpr>(value)) {
            return ofCall(call);
        }
        return isa<clang::DeclRefExpr>(value) ? ofVariable(namedVariable(value)) : symbol(unknownSymbol);
    }

    Polynomial ofBinary(const clang::BinaryOperator* binary) {
        const clang::Expr* right = binary->getRHS();
        if (binary->isAdditiveOp() && !right->getType()->isPointerType()) {
            const Polynomial step = binary->getType()->isPointerType()
                                        ? scaled(right, binary->getType()->getPointeeType())
                                        : ofValue(right);
            return sumOf(ofValue(binary->getLHS()),
                         productOf(step, number(binary->getOpcode() == clang::BO_Add ? 1 : -1)));
        }
        if (binary->getOpcode() == clang::BO_Mul) {
            return productOf(ofValue(binary->getLHS()), ofValue(right));
        }
        const auto count = constantInteger(code_.context(), right);
        if (binary->getOpcode() == clang::BO_Shl && count && count->ult(31)) {
            return productOf(ofValue(binary->getLHS()), number(std::int64_t{1} << count->getZExtValue()));
        }
        return symbol(unknownSymbol);
    }

    Polynomial ofCall(const clang::CallExpr* call) {
        const std::string name = builtinOf(call).name;
        if (name == "mul24" || name == "mad24") {
            return sumOf(productOf(ofValue(call->getArg(0)), ofValue(call->getArg(1))),
                         name == "mad24" ? ofValue(call->getArg(2)) : Polynomial{});
        }
        const std::set<std::string_view> queries{"get_global_id",   "get_local_id",   "get_group_id",
                                                 "get_global_size", "get_local_size", "get_num_groups"};
        const auto axis = queries.contains(name) ? constantInteger(code_.context(), call->getArg(0)) : std::nullopt;
        return symbol(axis && axis->ult(3) ? fmt::format("{}({})", name, axis->getZExtValue()) : unknownSymbol);
    }

    Polynomial ofVariable(const clang::VarDecl* variable) {
        if (!code_.isFixed(variable)) {
            return symbol(unknownSymbol);
        }
        const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable);
        if (parameter == nullptr) {
            return ofValue(variable->getInit());
        }
        if (code_.isKernelParameter(parameter)) {
            const bool keepsName =
                !parameter->getNameAsString().starts_with("clc") && !parameter->getNameAsString().starts_with("CLC");
            return parameter->getType()->isPointerType()
                       ? Polynomial{}
                       : symbol(keepsName ? parameter->getNameAsString() : unknownSymbol);
        }
        const auto passed = code_.argumentsFor(parameter);
        return passed.size() == 1 ? ofValue(passed.front()) : symbol(unknownSymbol);
    }

    const KernelCode& code_;
    int depth_ = 0;
};

}  // namespace

Polynomial guessOffset(const KernelCode& code, const clang::Expr* access) {
    return OffsetGuesser(code).ofPlace(access);
}

}  // namespace clcheck
