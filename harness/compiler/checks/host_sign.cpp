#include "compiler/checks/checks.hpp"
#include "compiler/checks/sites.hpp"

namespace clcheck {
namespace {

/// Follows a loaded value to see whether anything depends on its sign. Copies and masks do not.
class SignUse {
public:
    SignUse(const Rewriter& rewriter, Scalar loaded) : rewriter_(rewriter), loaded_(loaded) {}

    /// `isExtended` says that the value is by now wider than it was loaded, so that its upper bits carry the sign.
    bool matters(const clang::Expr* value, bool isExtended) {
        const clang::Stmt* consumer = rewriter_.code.user(value);
        if (!rewriter_.code.isValueUsed(value) || !seen_.insert(value).second) {
            return false;
        }
        if (const auto* statement = dyn_cast<clang::DeclStmt>(consumer)) {
            return std::ranges::any_of(statement->decls(), [&](const clang::Decl* declaration) {
                const auto* variable = dyn_cast<clang::VarDecl>(declaration);
                return variable != nullptr && rewriter_.code.encloses(variable->getInit(), value) &&
                       mattersIn(variable, isExtended);
            });
        }
        const auto* expression = dyn_cast<clang::Expr>(consumer);
        if (expression == nullptr) {
            return isa<clang::SwitchStmt>(consumer) ||
                   (isa<clang::ReturnStmt>(consumer) && mattersToCallers(consumer, isExtended));
        }
        if (const auto* binary = dyn_cast<clang::BinaryOperator>(expression)) {
            return mattersTo(binary, value, isExtended);
        }
        if (const auto* call = dyn_cast<clang::CallExpr>(expression)) {
            return mattersTo(call, value, isExtended);
        }
        if (isa<clang::CastExpr, clang::AsTypeExpr>(expression)) {
            return mattersAfterConversion(expression, isExtended);
        }
        if (const auto* unary = dyn_cast<clang::UnaryOperator>(expression)) {
            return unary->getOpcode() != clang::UO_LNot &&
                   (unary->getOpcode() != clang::UO_Not || matters(unary, isExtended));
        }
        return isa<clang::ArraySubscriptExpr>(expression) || matters(expression, isExtended);
    }

    /// For a value that was copied to `targets`. Global memory is where a mere copy ends, so it is not followed.
    bool mattersWhenReloaded(const Targets& targets) {
        const auto overlaps = [&](const Targets& other) {
            return std::ranges::any_of(other.objects, [&](unsigned id) {
                return targets.objects.contains(id) && rewriter_.objects[id].space != AddressSpace::Global;
            });
        };
        bool isUsed = false;
        rewriter_.code.forEachNode([&](const clang::Stmt* node) {
            const auto* value = dyn_cast<clang::Expr>(node);
            const auto type = value == nullptr ? std::nullopt : rewriter_.elementType(value->getType());
            if (isUsed || !type || type->scalar != loaded_) {
                return;
            }
            if (const auto* update = dyn_cast<clang::CompoundAssignOperator>(value)) {
                isUsed = !clang::BinaryOperator::isBitwiseOp(
                             clang::BinaryOperator::getOpForCompoundAssignment(update->getOpcode())) &&
                         overlaps(rewriter_.pointsTo.ofPlace(update->getLHS()));
            } else if (builtinOf(value).kind == BuiltinKind::VectorLoad) {
                isUsed = overlaps(rewriter_.pointsTo.ofPointer(cast<clang::CallExpr>(value)->getArg(1))) &&
                         matters(value, false);
            } else if (const clang::Expr* place = loadedPlace(value);
                       place != nullptr && value == value->IgnoreParens()) {
                isUsed = overlaps(rewriter_.pointsTo.ofPlace(place)) && matters(value, false);
            }
        });
        return isUsed;
    }

private:
    bool mattersIn(const clang::VarDecl* variable, bool isExtended) {
        return std::ranges::any_of(rewriter_.code.facts(variable).uses, [&](const clang::Expr* use) {
            while (const auto* part = dyn_cast_or_null<clang::Expr>(rewriter_.code.user(use))) {
                if (isa<clang::AsTypeExpr>(part)) {
                    return mattersAfterConversion(part, isExtended);
                }
                if (!part->isGLValue() && !part->getType()->isPointerType()) {
                    return changedPlace(part) == use ? isa<clang::CompoundAssignOperator, clang::UnaryOperator>(part)
                                                     : matters(part, isExtended);
                }
                use = part;
            }
            return false;
        });
    }

    bool mattersToCallers(const clang::Stmt* exit, bool isExtended) {
        return std::ranges::any_of(rewriter_.code.functions(), [&](const clang::FunctionDecl* function) {
            return rewriter_.code.encloses(function->getBody(), exit) &&
                   std::ranges::any_of(rewriter_.code.callsOf(function),
                                       [&](const auto* call) { return matters(call, isExtended); });
        });
    }

    bool mattersAfterConversion(const clang::Expr* conversion, bool isExtended) {
        const auto type = rewriter_.elementType(conversion->getType());
        if (!type) {
            return !conversion->getType()->isBooleanType() && !conversion->getType()->isVoidType();
        }
        if (isFloating(type->scalar)) {
            return !isa<clang::AsTypeExpr>(conversion);
        }
        // Back in the host's type, the value is what the host meant.
        if (sizeOf(type->scalar) <= sizeOf(loaded_) && type->scalar != loaded_) {
            return false;
        }
        return matters(conversion, isExtended ? type->scalar != loaded_ : sizeOf(type->scalar) > sizeOf(loaded_));
    }

    bool mattersTo(const clang::BinaryOperator* binary, const clang::Expr* value, bool isExtended) {
        const clang::Expr* other =
            rewriter_.code.encloses(binary->getLHS(), value) ? binary->getRHS() : binary->getLHS();
        if (binary->getOpcode() == clang::BO_Assign) {
            // In memory it is a copy, unless the sign went along into a wider type.
            const clang::VarDecl* variable = rootVariable(binary->getLHS());
            const bool isPrivate = variable != nullptr && spaceOf(variable->getType()) == AddressSpace::Private;
            return (isPrivate ? mattersIn(variable, isExtended)
                              : isExtended || mattersWhenReloaded(rewriter_.pointsTo.ofPlace(binary->getLHS()))) ||
                   matters(binary, isExtended);
        }
        const Interval otherRange = rewriter_.ranges.of(other);
        if (binary->getOpcode() == clang::BO_And && otherRange.within(intervalOf(withSign({loaded_}, false).scalar))) {
            return isShifted_ && otherRange.high > intervalOf(withSign({loaded_}, false).scalar).high >> shift_;
        }
        if (binary->getOpcode() == clang::BO_Shr && other == binary->getRHS() && otherRange.within({0, 63})) {
            const auto* mask = dyn_cast_or_null<clang::BinaryOperator>(rewriter_.code.user(binary));
            isShifted_ = true;
            shift_ = static_cast<int>(otherRange.high);
            const bool isKept = mask == nullptr || mask->getOpcode() != clang::BO_And || matters(binary, isExtended);
            isShifted_ = false;
            return isKept;
        }
        const bool isAgainstZero = binary->isEqualityOp() && otherRange.within({0, 0});
        if (binary->isLogicalOp() || isAgainstZero) {
            return false;
        }
        const bool keepsBits = binary->isBitwiseOp() || binary->isCommaOp() || binary->getOpcode() == clang::BO_Shl;
        return !keepsBits || matters(binary, isExtended);
    }

    bool mattersTo(const clang::CallExpr* call, const clang::Expr* value, bool isExtended) {
        if (const clang::FunctionDecl* callee = calledDefinition(call)) {
            return std::ranges::any_of(callee->parameters(), [&](const clang::ParmVarDecl* parameter) {
                return rewriter_.code.encloses(call->getArg(parameter->getFunctionScopeIndex()), value) &&
                       mattersIn(parameter, isExtended);
            });
        }
        const Builtin builtin = builtinOf(call);
        if (builtin.name.starts_with("convert_") && builtin.name.find("_sat") == std::string::npos) {
            return mattersAfterConversion(call, isExtended);
        }
        if (builtin.name.starts_with("shuffle") || builtin.name.ends_with("select") || builtin.name == "rotate") {
            return matters(call, isExtended);
        }
        if (builtin.kind == BuiltinKind::VectorStore) {
            return isExtended || mattersWhenReloaded(rewriter_.pointsTo.ofPointer(call->getArg(2)));
        }
        return builtin.name != "popcount" || isExtended;
    }

    const Rewriter& rewriter_;
    Scalar loaded_;
    std::set<const clang::Expr*> seen_;
    bool isShifted_ = false;
    int shift_ = 0;
};

bool signMatters(const Rewriter& rewriter, const Place& place, Scalar loaded, const clang::Expr* use) {
    SignUse follower(rewriter, loaded);
    if (place.isAsyncCopy) {
        return follower.mattersWhenReloaded(rewriter.pointsTo.ofPointer(cast<clang::CallExpr>(use)->getArg(0)));
    }
    return use == nullptr || follower.matters(use, false);
}

class HostSignCheck : public Observer {
public:
    using Observer::Observer;

    void onRead(Read& read) override {
        const Place& place = read.place;
        const auto type = rewriter.elementType(place.type);
        std::vector<unsigned> mistyped;
        for (const unsigned id : place.origin.targets.objects) {
            const auto& declared = rewriter.objects[id].element.element;
            const ArgumentFacts facts = rewriter.factsOf(id);
            // What the kernel reads from an output is its own data.
            if (facts.hostSignDiffers && !facts.hasWrittenMap && type && declared && declared->scalar == type->scalar) {
                mistyped.push_back(id);
            }
        }
        if (read.value.empty() || !type || mistyped.empty() || !rewriter.checks(Rule::HostSign) ||
            !signMatters(rewriter, place, type->scalar, read.use)) {
            return;
        }
        Steps steps;
        const std::string held = rewriter.hold(steps, place.type, read.value);
        const std::string asSigned = withSign({type->scalar}, true).name();
        const Site site{.rule = Rule::HostSign,
                        .type = withSign({type->scalar}, !isSignedInteger(type->scalar)).name(),
                        .operandType = type->name()};
        std::vector<std::string> lanes;
        for (const std::string& lane : laneSuffixes(*type)) {
            lanes.push_back(rewriter.require(fmt::format("({}){}{} >= 0", asSigned, held, lane), site, place.at,
                                             {held + lane, place.origin.object, place.origin.offset.text()}));
        }
        steps.add(onlyIf(place.origin.isAmong(mistyped), allOf(lanes)));
        read.value = steps.then(held);
    }
};

}  // namespace

std::unique_ptr<Observer> checkHostSign(Rewriter& rewriter) {
    return std::make_unique<HostSignCheck>(rewriter);
}

}  // namespace clcheck
