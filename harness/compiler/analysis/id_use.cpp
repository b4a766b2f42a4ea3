#include "compiler/analysis/id_use.hpp"

namespace clcheck {
namespace {

/// Through conversions, and variables and parameters that keep one value.
const clang::Expr* sourceOf(const KernelCode& code, const clang::Expr* value) {
    for (;;) {
        value = value->IgnoreParenCasts();
        const clang::VarDecl* variable = namedVariable(value);
        if (const auto* literal = dyn_cast<clang::CompoundLiteralExpr>(value)) {
            return literal->getInitializer();
        }
        if (!code.isFixed(variable) || code.isKernelParameter(variable)) {
            return value;
        }
        const auto* parameter = dyn_cast<clang::ParmVarDecl>(variable);
        if (parameter != nullptr && code.argumentsFor(parameter).size() != 1) {
            return value;
        }
        value = parameter != nullptr ? code.argumentsFor(parameter).front() : variable->getInit();
    }
}

class IdUseFinder {
public:
    explicit IdUseFinder(const KernelPlan& plan) : plan_(plan), code_(plan.code) {}

    IdUse find() {
        code_.forEachNode([&](const clang::Stmt* node) {
            if (const auto* call = dyn_cast<clang::CallExpr>(node)) {
                noteQuery(call);
                noteImageAccess(call);
            } else if (const auto* binary = dyn_cast<clang::BinaryOperator>(node)) {
                noteGuard(binary);
                notePitch(binary);
            }
        });
        for (const AccessFacts& access : plan_.accesses) {
            const auto isBuffer = [&](unsigned id) { return plan_.objects[id].space == AddressSpace::Global; };
            if (access.writes && !access.isAtomic && !access.isAsyncCopy &&
                std::ranges::any_of(access.targets.objects, isBuffer)) {
                use_.repeatedStore = plan_.tree.locate(access.at);
            }
        }
        if (code_.uses(BuiltinKind::Atomic)) {
            use_.repeatedStore = {};
        }
        return use_;
    }

private:
    [[nodiscard]] std::optional<unsigned> axisOf(const clang::CallExpr* query) const {
        const auto axis = query->getNumArgs() == 1 ? constantInteger(code_.context(), query->getArg(0)) : std::nullopt;
        return axis && axis->getZExtValue() < 3 ? std::optional<unsigned>(axis->getZExtValue()) : std::nullopt;
    }

    /// The dimension whose global id the value is.
    [[nodiscard]] std::optional<unsigned> axisOfId(const clang::Expr* value) const {
        value = sourceOf(code_, value);
        if (const auto* swizzle = dyn_cast<clang::ExtVectorElementExpr>(value)) {
            const auto* list = dyn_cast<clang::InitListExpr>(sourceOf(code_, swizzle->getBase()));
            const auto* vector = swizzle->getBase()->getType()->getAs<clang::VectorType>();
            const bool isFlat = list != nullptr && vector != nullptr && list->getNumInits() == vector->getNumElements();
            const unsigned lane = lanesOf(swizzle).front();
            return isFlat && lane < list->getNumInits() ? axisOfId(list->getInit(lane)) : std::nullopt;
        }
        return builtinOf(value).name == "get_global_id" ? axisOf(cast<clang::CallExpr>(value)) : std::nullopt;
    }

    [[nodiscard]] int kernelParameterIn(const clang::Expr* value) const {
        const clang::VarDecl* variable = namedVariable(sourceOf(code_, value));
        return variable != nullptr && code_.isKernelParameter(variable)
                   ? static_cast<int>(cast<clang::ParmVarDecl>(variable)->getFunctionScopeIndex())
                   : -1;
    }

    void noteQuery(const clang::CallExpr* call) {
        const std::string name = builtinOf(call).name;
        const bool isId = name == "get_global_id" || name == "get_group_id" || name == "get_local_id";
        const auto axis = name.starts_with("get_") ? axisOf(call) : std::nullopt;
        if (isId && axis) {
            AxisUse& own = use_.axes[*axis];
            (name == "get_local_id" ? own.asksLocalId : own.tellsGroupsApart) = true;
            own.firstQuery = own.firstQuery.line == 0 ? plan_.tree.locate(call) : own.firstQuery;
        } else if (axis) {
            use_.axes[*axis].asksSize = true;
        } else if (name == "get_work_dim" || (name.starts_with("get_") && name.ends_with("_id"))) {
            use_.suitsAnyLaunch = true;
        }
    }

    void noteExtent(const clang::Expr* id, const clang::Expr* size, const clang::Expr* at) {
        const auto axis = axisOfId(id);
        if (!axis || !size->getType()->isIntegerType()) {
            return;
        }
        if (const auto constant = constantInteger(code_.context(), sourceOf(code_, size))) {
            use_.extents.push_back({*axis, -1, constant->getZExtValue(), plan_.tree.locate(at)});
        } else if (const int parameter = kernelParameterIn(size); parameter >= 0) {
            use_.extents.push_back({*axis, parameter, 0, plan_.tree.locate(at)});
        }
    }

    /// `x < width`, in any of its spellings.
    void noteGuard(const clang::BinaryOperator* test) {
        if (test->getOpcode() == clang::BO_LT || test->getOpcode() == clang::BO_GE) {
            noteExtent(test->getLHS(), test->getRHS(), test);
        } else if (test->getOpcode() == clang::BO_GT || test->getOpcode() == clang::BO_LE) {
            noteExtent(test->getRHS(), test->getLHS(), test);
        }
    }

    /// `y * width + x`, in any order.
    void notePitch(const clang::BinaryOperator* sum) {
        for (const auto& [term, id] : {std::pair(sum->getLHS(), sum->getRHS()), {sum->getRHS(), sum->getLHS()}}) {
            const auto* product =
                sum->getOpcode() == clang::BO_Add ? dyn_cast<clang::BinaryOperator>(sourceOf(code_, term)) : nullptr;
            if (product == nullptr || product->getOpcode() != clang::BO_Mul) {
                continue;
            }
            for (const auto& [row, pitch] :
                 {std::pair(product->getLHS(), product->getRHS()), {product->getRHS(), product->getLHS()}}) {
                if (axisOfId(row) && axisOfId(row) != axisOfId(id)) {
                    noteExtent(id, pitch, sum);
                }
            }
        }
    }

    void noteImageAccess(const clang::CallExpr* call) {
        if (builtinOf(call).kind != BuiltinKind::ImageWrite) {
            return;
        }
        use_.repeatedStore = plan_.tree.locate(call);
        const auto* coordinates = dyn_cast<clang::InitListExpr>(sourceOf(code_, call->getArg(1)));
        const int image = kernelParameterIn(call->getArg(0));
        for (unsigned lane = 0; image >= 0 && coordinates != nullptr && lane < std::min(coordinates->getNumInits(), 2U);
             ++lane) {
            if (const auto axis = axisOfId(coordinates->getInit(lane))) {
                use_.extents.push_back({*axis, image, lane, plan_.tree.locate(call)});
            }
        }
    }

    const KernelPlan& plan_;
    const KernelCode& code_;
    IdUse use_{.suitsAnyLaunch = false, .axes = std::vector<AxisUse>(3)};
};

}  // namespace

IdUse findIdUse(const KernelPlan& plan) {
    return IdUseFinder(plan).find();
}

}  // namespace clcheck
