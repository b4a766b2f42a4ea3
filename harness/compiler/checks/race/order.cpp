#include "compiler/analysis/ledger_plan.hpp"
#include "compiler/analysis/synchronization.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/rewrite/kernel_entry.hpp"
#include "compiler/runtime_text.hpp"

namespace clcheck {
namespace {

/// Keeps what ledgers are judged by: a work-item's place among barriers, releases and acquires.
class OrderKeeper : public Observer {
public:
    explicit OrderKeeper(Rewriter& owner) : Observer(owner), followsHandshakes_(owner.plan.followsHandshakes) {
        owner.code.forEachNode([&](const clang::Stmt* node) {
            hasFences_ = hasFences_ || (builtinOf(node).kind != BuiltinKind::Atomic && ordersAnything(node));
        });
    }

    void beforeBarrier(const clang::CallExpr* barrier, Steps& steps) override { steps.add(acquireByFence(barrier)); }

    void afterBarrier(const clang::CallExpr* barrier, const std::string& flags, Steps& steps) override {
        const bool isOfGroup = builtinOf(barrier).team == Team::Group;
        steps.add(followsHandshakes_ ? fmt::format("clc_pool_knowledge(clc->order, {})", isOfGroup) : "");
        steps.add(fmt::format("clc_count_barrier(clc->order, {}, {})", isOfGroup, flags));
        steps.add(releaseByFence(barrier));
    }

    void onFence(const clang::CallExpr* fence, Steps& steps) override {
        steps.add(acquireByFence(fence));
        steps.add(releaseByFence(fence));
    }

    void onAtomic(AtomicCall& atomic) override {
        const Synchronization own = synchronizationOf(rewriter.code, atomic.call);
        if (!followsHandshakes_ || !(hasFences_ || own.acquires || own.releases)) {
            return;
        }
        const Provenance& origin = atomic.place.origin;
        std::vector<unsigned> locals;
        std::ranges::copy_if(origin.targets.objects, std::back_inserter(locals),
                             [&](unsigned id) { return rewriter.objects[id].space == AddressSpace::Local; });
        const auto bySpace = [&](const auto& ifLocal, const auto& otherwise) {
            const std::string isLocal = locals.empty() ? "false" : origin.isAmong(locals);
            return fmt::format("({} ? {} : {})", isLocal.empty() ? "true" : isLocal, ifLocal, otherwise);
        };
        const std::string variable =
            rewriter.hold(atomic.before, "uint",
                          bySpace(fmt::format("clc_local_variable({}, {})", origin.object, origin.offset.text()),
                                  fmt::format("clc_global_variable((size_t){})", atomic.place.address)));
        const std::string scope = bySpace(std::min<unsigned>(own.scope, CLC_SCOPE_GROUP), own.scope);
        // By the standard an atomic orders only its own kind of memory; devices do more.
        const std::string release =
            fmt::format("clc_release(clc->order, 1u << {}, ~0u)", bySpace(CLC_LOCAL_MEMORY, CLC_GLOBAL_MEMORY));
        if (own.releases || (hasFences_ && atomicWrites(atomic.call))) {
            atomic.before.add(
                fmt::format("clc_publish(clc->order, {}, {}, {})", variable, scope, own.releases ? release : "0"));
        }
        if (own.acquires || (hasFences_ && !atomic.call->getType()->isVoidType())) {
            atomic.after.add(fmt::format("clc_observe(clc->order, {}, {}, {})", variable, scope, own.acquires));
        }
    }

    void setUp(KernelEntry& entry) override {
        entry.line("clc_order clc_own_order = {0}");
        entry.field("__private struct clc_order *", "order", "&clc_own_order");
        entry.line("clc_own_order.span = clc_full_group_size()");
        entry.line("clc_own_order.first = clc_group_number() * (clc_own_order.span + 1)");
        entry.line("clc_own_order.item = clc_own_order.first + clc_place_in_group()");
        if (rewriter.plan.usesSubGroups) {
            rewriter.define("CLC_INLINE uint clc_sub_group_number(void) { return get_sub_group_id(); }");
        }
        entry.line(fmt::format("clc_own_order.sub_group = {}",
                               rewriter.plan.usesSubGroups ? "clc_sub_group_number()" : "clc_place_in_group()"));
        if (followsHandshakes_) {
            entry.line("clc_own_order.board = " + entry.parameter(KernelEntry::Role::Board, "__global uint *"));
        }
    }

    void addRuntime(std::string& text) const override {
        text += fmt::format("#define CLC_HANDSHAKES {}\n{}{}", followsHandshakes_ ? 1 : 0, embedded::orderRuntime,
                            followsHandshakes_ ? embedded::handshakeRuntime : "");
    }

private:
    [[nodiscard]] bool ordersAnything(const clang::Stmt* node) const {
        const Synchronization own = synchronizationOf(rewriter.code, node);
        return own.acquires || own.releases;
    }

    /// Between groups there is only global memory, so a fence that leaves it out reaches no further than its group.
    static unsigned reachOf(const Synchronization& fence) {
        return std::min<unsigned>(fence.scope,
                                  fence.memories >> CLC_GLOBAL_MEMORY != 0 ? CLC_SCOPE_DEVICE : CLC_SCOPE_GROUP);
    }

    [[nodiscard]] std::string acquireByFence(const clang::CallExpr* fence) const {
        const Synchronization own = synchronizationOf(rewriter.code, fence);
        return followsHandshakes_ && own.acquires ? fmt::format("clc_acquire_by_fence(clc->order, {})", reachOf(own))
                                                  : "";
    }

    [[nodiscard]] std::string releaseByFence(const clang::CallExpr* fence) const {
        const Synchronization own = synchronizationOf(rewriter.code, fence);
        return followsHandshakes_ && own.releases
                   ? fmt::format("clc_release_by_fence(clc->order, {}, {})", reachOf(own), own.memories)
                   : "";
    }

    bool followsHandshakes_;
    bool hasFences_ = false;
};

}  // namespace

std::unique_ptr<Observer> keepOrder(Rewriter& rewriter) {
    return hasLedgers(rewriter.plan) ? std::make_unique<OrderKeeper>(rewriter) : std::make_unique<Observer>(rewriter);
}

}  // namespace clcheck
