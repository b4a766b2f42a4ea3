// The work-items that broadcasts name, and the arguments that a whole team must agree on.

#include "compiler/analysis/shuffle_flow.hpp"
#include "compiler/checks/checks.hpp"
#include "compiler/rewrite/expressions.hpp"

namespace clcheck {
namespace {

class CollectiveArgumentCheck : public Observer {
public:
    using Observer::Observer;

    void onCollective(Collective& collective) override {
        const std::string& name = collective.builtin.name;
        if (name.starts_with("intel_sub_group_block_")) {
            requireFullSubGroup(collective);
        }
        if (name.starts_with("sub_group_clustered_")) {
            checkClusterSize(collective);
        }
        if (collective.builtin.kind != BuiltinKind::Collective) {
            checkBlockAddress(collective);
        } else if (name == "sub_group_non_uniform_broadcast" ||
                   (isShuffle(collective.builtin) && name.ends_with("rotate"))) {
            requireSameInActive(collective, 1);
        } else if (name.ends_with("broadcast")) {
            for (unsigned index = 1; index < collective.arguments.size(); ++index) {
                checkBroadcastId(collective, index);
            }
        }
    }

private:
    /// A call of a built-in without arguments that works even where the user's variable hides its name.
    std::string query(const std::string& name) {
        rewriter.define(fmt::format("CLC_INLINE uint clc_{0}(void) {{ return {0}(); }}", name));
        return "clc_" + name + "()";
    }

    void requireFullSubGroup(Collective& collective) {
        if (rewriter.checks(Rule::PartialSubGroup)) {
            // See Quirk::FullSizeOfShortSubGroup.
            rewriter.define(
                "CLC_INLINE uint clc_true_sub_group_size(void) { return min(get_sub_group_size(), "
                "(uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)) - "
                "get_sub_group_id() * get_max_sub_group_size()); }");
            const std::string size = "clc_true_sub_group_size()";
            const std::string fullSize = query("get_max_sub_group_size");
            collective.own.add(rewriter.require(size + " == " + fullSize,
                                                {.rule = Rule::PartialSubGroup, .operation = collective.builtin.name},
                                                collective.call, {size, fullSize}));
        }
    }

    void checkClusterSize(Collective& collective) {
        if (rewriter.checks(Rule::MissingWorkItem)) {
            const std::string size = "(uint)(" + collective.arguments.back().text + ")";
            const std::string fullSize = query("get_max_sub_group_size");
            collective.own.add(rewriter.require(
                fmt::format("({0} - 1 < {1} && ({0} & ({0} - 1)) == 0)", size, fullSize),
                {.rule = Rule::MissingWorkItem, .operation = collective.builtin.name, .type = "cluster"},
                collective.call, {size, fullSize}));
        }
    }

    /// For a function that any part of a sub-group may call. Only that extension can tell which part does.
    void requireSameInActive(Collective& collective, unsigned index) {
        if (!rewriter.checks(Rule::GroupArguments) || isConstant(rewriter, collective.call->getArg(index))) {
            return;
        }
        rewriter.define(
            "CLC_INLINE bool clc_is_as_first(uint value) {\n#ifdef cl_khr_subgroup_ballot\n"
            "return sub_group_broadcast_first(value) == value;\n#else\nreturn true;\n#endif\n}");
        collective.own.add(rewriter.require(fmt::format("clc_is_as_first({})", collective.arguments[index].text),
                                            {.rule = Rule::GroupArguments, .operation = collective.builtin.name},
                                            collective.call, {std::to_string(index)}));
    }

    /// The call then takes work-item 0, since a driver may read any memory for one that does not exist.
    void checkBroadcastId(Collective& collective, unsigned index) {
        const std::string& name = collective.builtin.name;
        Operand& id = collective.arguments[index];
        std::string size = "clc->group_size";
        if (!name.starts_with("work_group")) {
            size = query("get_sub_group_size");
        } else if (collective.arguments.size() > 2) {
            size = rewriter.callBuiltin("get_local_size", "size_t", "uint", std::to_string(index - 1));
        }
        const std::string type = rewriter.typeName(id.type);
        const std::string wanted = rewriter.hold(collective.own, id.type, id.text);
        const std::string exists =
            rewriter.hold(collective.own, "bool",
                          rewriter.require(wanted + " < " + size, {.rule = Rule::MissingWorkItem, .operation = name},
                                           collective.call, {wanted, size}));
        const std::string counts = collective.isOn + " && " + exists;
        if (collective.builtin.team == Team::None) {
            return;
        }
        id.text = fmt::format("({})({})", type,
                              isConstant(rewriter, collective.call->getArg(index))
                                  ? fmt::format("({0}) < {1} ? ({0}) : 0", id.text, size)
                                  : agreeOn(collective, index, wanted, counts));
    }

    /// Gives the largest value of those work-items that count, and reports those that have another.
    std::string agreeOn(Collective& collective, unsigned index, const std::string& value, const std::string& counts) {
        const char* largest = collective.builtin.team == Team::Group ? "work_group_reduce_max" : "sub_group_reduce_max";
        std::string common = rewriter.hold(
            collective.together, "uint",
            rewriter.callBuiltin(largest, "uint", "uint", fmt::format("{} ? (uint){} : 0", counts, value)));
        collective.together.add("clc_spacer()");
        collective.together.add(rewriter.require(fmt::format("!({}) || (uint){} == {}", counts, value, common),
                                                 {.rule = Rule::GroupArguments, .operation = collective.builtin.name},
                                                 collective.call, {std::to_string(index)}));
        return common;
    }

    void checkBlockAddress(Collective& collective) {
        const Provenance& origin = collective.blockOrigin;
        const std::string offset = rewriter.hold(collective.own, "size_t", origin.offset.text());
        if (rewriter.checks(Rule::GroupArguments)) {
            const std::string address =
                rewriter.hold(collective.own, "uint", "(uint)(size_t)" + collective.arguments[0].text);
            agreeOn(collective, 0, address, collective.isOn);
        }
        const bool reads = collective.builtin.kind == BuiltinKind::BlockRead;
        const bool isLocal = spaceOf(collective.arguments[0].type->getPointeeType()) == AddressSpace::Local;
        const Site site{.rule = Rule::Misaligned,
                        .access = reads ? AccessKind::Read : AccessKind::Write,
                        .operation = collective.builtin.name,
                        .type = "block",
                        .limit = reads && !isLocal ? 4U : 16U};
        if (rewriter.checks(Rule::Misaligned) && !origin.targets.objects.contains(lostObject)) {
            collective.own.add(rewriter.require(fmt::format("{} % {} == 0", offset, site.limit), site, collective.call,
                                                {offset, origin.object}));
        }
    }
};

}  // namespace

std::unique_ptr<Observer> checkCollectiveArguments(Rewriter& rewriter) {
    return std::make_unique<CollectiveArgumentCheck>(rewriter);
}

}  // namespace clcheck
