#include "intercept/session/edit_plan.hpp"

#include <algorithm>

#include "core/protocol/encoding.hpp"
#include "core/support/files.hpp"

namespace clcheck::fix {
namespace {

SeenArgument computed(const ArgumentEdit& edit, SeenArgument argument) {
    if (argument.kind == ArgumentKind::Local) {
        argument.size = static_cast<std::uint64_t>(static_cast<double>(argument.size) * edit.times + edit.plus);
        return argument;
    }
    const long double scaled = edit.times == 0 ? 0 : numberIn(argument.bytes, edit.givenType) * edit.times;
    return {ArgumentKind::Value, argument.site, bytesOf(scaled + edit.plus, edit.wantedType), sizeOf(edit.wantedType)};
}

}  // namespace

CallFields applied(const FieldFormulas& formulas, const CallFields& old) {
    CallFields fields = old;
    for (const auto& [field, formula] : formulas) {
        std::uint64_t value = formula.times;
        for (const CallField factor : formula.factors) {
            value *= old[factor];
        }
        fields[field] = (value + formula.divisor - 1) / formula.divisor + static_cast<std::uint64_t>(formula.plus);
    }
    for (std::size_t axis = 0; axis < 3 && fields[CallField::RoundsUp] != 0; ++axis) {
        const std::uint64_t group = std::max<std::uint64_t>(fields[along(CallField::Group0, axis)], 1);
        std::uint64_t& extent = fields[along(CallField::Extent0, axis)];
        extent = (extent + group - 1) / group * group;
    }
    fields[CallField::RoundsUp] = 0;
    return fields;
}

bool concerns(const ArgumentEdit& edit, const SeenCall& launch) {
    const auto isSetThere = [&](std::size_t index) {
        if (index >= launch.arguments.size()) {
            return false;
        }
        const SeenArgument& argument = launch.arguments[index];
        return edit.sites.empty() ||
               edit.sites.contains(argument.kind == ArgumentKind::Unset ? launch.site : argument.site);
    };
    return edit.kernel == launch.kernel && isSetThere(edit.index) &&
           (edit.action != ArgumentAction::Take || isSetThere(edit.other));
}

std::vector<SeenArgument> applied(const std::vector<ArgumentEdit>& edits, const SeenCall& launch) {
    std::vector<SeenArgument> arguments = launch.arguments;
    for (const ArgumentEdit& edit : edits) {
        if (!concerns(edit, launch)) {
            continue;
        }
        SeenArgument& argument = arguments[edit.index];
        if (edit.action == ArgumentAction::Take) {
            argument = launch.arguments[edit.other];
        } else if (edit.action == ArgumentAction::Bind) {
            argument = {ArgumentKind::Memory, argument.site, {}, sizeof(void*), edit.other};
        } else if (edit.action == ArgumentAction::Compute) {
            argument = computed(edit, argument);
        }
    }
    return arguments;
}

void writePlan(const std::filesystem::path& folder, const EditPlan& plan) {
    writeFileAtomically(folder / "plan", encode(plan));
}

EditPlan readPlan(const std::filesystem::path& folder) {
    return decode<EditPlan>(readFile(folder / "plan"));
}

std::filesystem::path tableFileIn(const std::filesystem::path& folder) {
    return folder / "table";
}

std::filesystem::path nanFileIn(const std::filesystem::path& folder) {
    return folder / "nans";
}

}  // namespace clcheck::fix
