#include "compiler/analysis/synchronization.hpp"

#include "compiler/analysis/accesses.hpp"

namespace clcheck {
namespace {

// As in Clang's header.
enum class MemoryOrder { Relaxed = 0, Acquire = 2, Release = 3, Sequential = 5 };
constexpr std::array<unsigned, 5> scopesByValue{CLC_SCOPE_ITEM, CLC_SCOPE_GROUP, CLC_SCOPE_DEVICE, CLC_SCOPE_DEVICE,
                                                CLC_SCOPE_SUB_GROUP};
constexpr unsigned allMemories = (1U << CLC_MEMORIES) - 1;

/// The values of the arguments of one enum type.
std::vector<std::uint64_t> valuesOf(const KernelCode& code, const clang::CallExpr* call, llvm::StringRef type,
                                    std::uint64_t unknown) {
    std::vector<std::uint64_t> values;
    for (const clang::Expr* argument : call->arguments()) {
        const auto* enumeration = argument->getType()->getAs<clang::EnumType>();
        if (enumeration != nullptr && enumeration->getDecl()->getName() == type) {
            const auto value = constantInteger(code.context(), argument);
            values.push_back(value ? value->getZExtValue() : unknown);
        }
    }
    return values;
}

void readOrders(const KernelCode& code, const clang::CallExpr* call, Synchronization& result) {
    const auto orders = valuesOf(code, call, "memory_order", static_cast<std::uint64_t>(MemoryOrder::Sequential));
    result.acquires = result.releases = orders.empty();
    for (const std::uint64_t value : orders) {
        const auto order = static_cast<MemoryOrder>(value);
        result.acquires = result.acquires || (order != MemoryOrder::Relaxed && order != MemoryOrder::Release);
        result.releases = result.releases || (order != MemoryOrder::Relaxed && order != MemoryOrder::Acquire);
    }
}

}  // namespace

Synchronization synchronizationOf(const KernelCode& code, const clang::Stmt* node) {
    const Builtin builtin = builtinOf(node);
    const bool isAtomic = builtin.kind == BuiltinKind::Atomic;
    Synchronization result;
    if (!isAtomic && builtin.kind != BuiltinKind::Fence && builtin.kind != BuiltinKind::Barrier) {
        return result;
    }
    const auto* call = cast<clang::CallExpr>(node);
    readOrders(code, call, result);
    if (isAtomic) {
        result.isOfOpenCl1 = !call->getArg(0)->getType()->getPointeeType()->isAtomicType();
        const bool orders = !result.isOfOpenCl1 && builtin.name != "atomic_init";
        result.acquires = result.acquires && orders && !call->getType()->isVoidType();
        result.releases = result.releases && orders && atomicWrites(call);
    } else {
        const auto flags = constantInteger(code.context(), call->getArg(0));
        result.memories = flags ? static_cast<unsigned>(flags->getZExtValue()) & allMemories : allMemories;
        result.isOfOpenCl1 = builtin.name.ends_with("mem_fence");
        result.scope = builtin.team == Team::SubGroup ? CLC_SCOPE_SUB_GROUP : CLC_SCOPE_GROUP;
    }
    for (const std::uint64_t scope : valuesOf(code, call, "memory_scope", scopesByValue.size())) {
        result.scope = scope < scopesByValue.size() ? scopesByValue[scope] : CLC_SCOPE_DEVICE;
    }
    // A barrier orders its own team without any atomic, so it counts as a fence only where it reaches further.
    if (builtin.kind == BuiltinKind::Barrier &&
        result.scope <= (builtin.team == Team::SubGroup ? CLC_SCOPE_SUB_GROUP : CLC_SCOPE_GROUP)) {
        result.acquires = result.releases = false;
    }
    return result;
}

bool hasHandshakes(const KernelCode& code) {
    bool acquires = false;
    bool releases = false;
    bool looks = false;
    code.forEachNode([&](const clang::Stmt* node) {
        const Synchronization own = synchronizationOf(code, node);
        acquires = acquires || (own.acquires && !own.isOfOpenCl1);
        releases = releases || (own.releases && !own.isOfOpenCl1);
        // A kernel that looks at the result of no atomic cannot know whether data is there yet.
        looks =
            looks || (builtinOf(node).kind == BuiltinKind::Atomic &&
                      !cast<clang::Expr>(node)->getType()->isVoidType() && code.isValueUsed(cast<clang::Expr>(node)));
    });
    return acquires && releases && looks;
}

}  // namespace clcheck
