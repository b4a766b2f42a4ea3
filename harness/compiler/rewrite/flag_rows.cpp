#include "compiler/rewrite/flag_rows.hpp"

#include "runtime/layout.h"

namespace clcheck {

FlagRows planFlagRows(const KernelPlan& plan, unsigned marks) {
    constexpr unsigned mostMarks = 8;
    const Specialization& launch = plan.request.specialization;
    bool isVectorisable = launch.isScreen() && !launch.isOutlined() && launch.observation == Observation::Lines &&
                          plan.request.device.quirks.has(Quirk::VectorisesInnermostLoop) && marks <= mostMarks;
    for (unsigned id = 0; id < plan.objects.size(); ++id) {
        isVectorisable = isVectorisable && plan.objects[id].cellWords == 0;
    }
    plan.code.forEachNode([&](const clang::Stmt* node) {
        const BuiltinKind builtin = builtinOf(node).kind;
        const bool isPlain = builtin == BuiltinKind::None || builtin == BuiltinKind::Pure;
        isVectorisable = isVectorisable && isPlain && !asLoop(node);
    });
    const std::uint64_t length = launch.groupSize[0] != 0 ? launch.groupSize[0] : plan.request.device.largestGroup;
    return isVectorisable ? FlagRows{CLC_FIRST_MARK_ROW + marks, static_cast<unsigned>(length)} : FlagRows{};
}

}  // namespace clcheck
