// The host runs a group in lockstep, each statement for all work-items that reach it. Without races, that is what
// any device must compute.

#include "tests/checks/random_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "tests/checks/random_values.hpp"

namespace clcheck::test {
namespace {

using Flow = HostItem::Flow;
using Items = std::vector<HostItem*>;
using Statement = std::function<void(const Items&)>;

/// What may stand at a place in the kernel.
struct Position {
    int depth = 0;
    bool isUniform = true;
    bool inLoop = false;
    bool endsRound = false;     ///< No barrier follows in this round of the loop.
    bool endsFunction = false;  ///< Nor in the function.
};

Items runningWhere(const Items& items, const std::function<bool(const HostItem&)>& holds) {
    Items chosen;
    std::ranges::copy_if(items, std::back_inserter(chosen),
                         [&](const HostItem* item) { return item->flow == Flow::Running && holds(*item); });
    return chosen;
}

Statement forEach(const std::function<void(HostItem&)>& effect) {
    return [=](const Items& items) { std::ranges::for_each(items, [&](HostItem* item) { effect(*item); }); };
}

Statement inOrder(const std::vector<Statement>& steps) {
    return [=](const Items& items) {
        for (const Statement& statement : steps) {
            statement(runningWhere(items, [](const HostItem&) { return true; }));
        }
    };
}

void resume(const Items& items, Flow from) {
    forEach([=](HostItem& item) { item.flow = item.flow == from ? Flow::Running : item.flow; })(items);
}

class KernelWriter {
public:
    KernelWriter(unsigned seed, Planted planted)
        : values_(seed, planted == Planted::Faults), omitsBarriers_(planted == Planted::MissingBarriers) {}

    RandomKernel write() {
        // A race must not reach the conditions around barriers.
        values_.usesSharedValue = values_.below(2) == 0 && !omitsBarriers_;
        const char* ids = "int lid = get_local_id(0), gid = get_global_id(0), c = 0, shared = 0;";
        emit("int helper(local int *tile, global const int *in, int u, int w, int a, int b) {");
        emit(ids);
        const Statement earlyExit =
            values_.below(2) == 0
                ? jumpIf({"u == 7", [](const HostItem& item) { return item.variables[FirstScalar] / 7; }},
                         Flow::Returned)
                : inOrder({});
        helper_ = inOrder({earlyExit, block({.depth = 1, .endsFunction = true})});
        emit("return a;\n}\nkernel void run(global const int *in, global int *out, int u, int w) {");
        emit(fmt::format("local int tile[{}]; {} int a = in[gid], b = lid;", RandomKernel::groupSize, ids));
        inKernel_ = true;
        const Statement body = inOrder({block({}), values_.below(2) == 0 ? helperCall() : exchange()});
        emit("out[gid] = a + 1024 * b + 1024 * 1024 * c;\n}");
        evaluate(body);
        return kernel_;
    }

private:
    void emit(const std::string& lines) {
        kernel_.text += lines + "\n";
        values_.line += 1 + std::ranges::count(lines, '\n');
    }

    void evaluate(const Statement& body) {
        kernel_.scalars = {values_.below(8), values_.below(8)};
        kernel_.output.resize(RandomKernel::workItems);
        std::generate_n(std::back_inserter(kernel_.input), RandomKernel::workItems,
                        [&] { return values_.below(1024); });
        for (int first = 0; first < RandomKernel::workItems; first += RandomKernel::groupSize) {
            HostTile tile;
            std::array<HostItem, RandomKernel::groupSize> group;
            Items items;
            for (int lid = 0; HostItem & item : group) {
                item = {.variables = {kernel_.input[first + lid], lid, 0, lid, first + lid, kernel_.scalars[0],
                                      kernel_.scalars[1]},
                        .kernel = &kernel_,
                        .tile = &tile};
                items.push_back(&item);
                ++lid;
            }
            body(items);
            for (const HostItem& item : group) {
                const auto& value = item.variables;
                kernel_.output[value[GlobalId]] = value[0] + 1024 * value[1] + 1024 * 1024 * value[2];
            }
        }
    }

    /// Adds to the variable, so that an earlier wrong value still shows.
    Statement assignment(const RandomValue& value) {
        const int target = values_.below(VaryingCount);
        emit(fmt::format("{0} = ({0} + {1} + 1) & 1023;", variableNames.at(target), value.text));
        return forEach(
            [=](HostItem& item) { item.variables[target] = (item.variables[target] + value.of(item) + 1) & 1023; });
    }

    Statement barrier() {
        if (omitsBarriers_ && values_.below(6) == 0) {
            return inOrder({});
        }
        emit("barrier(CLK_LOCAL_MEM_FENCE);");
        return forEach([](HostItem& item) { *item.tile = {.values = item.tile->values}; });
    }

    Statement exchange() {
        const RandomValue value = values_.varying(1);
        emit(fmt::format("tile[lid] = {};", value.text));
        const auto store = [=](HostItem& item) {
            const int own = item.variables[LocalId];
            item.tile->values.at(own) = value.of(item);
            item.tile->written.insert(own);
            item.kernel->races |= item.tile->readByOthers.contains(own);
        };
        std::vector<Statement> steps{forEach(store), barrier(), assignment(values_.element(true, 1))};
        if (values_.usesSharedValue) {
            emit("shared = tile[3];");
            steps.push_back(forEach([](HostItem& item) { item.variables[SharedValue] = item.tile->values.at(3); }));
        }
        steps.push_back(barrier());
        return inOrder(steps);
    }

    Statement branch(const RandomValue& condition, const std::function<Statement()>& arm, bool hasElse) {
        emit(fmt::format("if ({}) {{", condition.text));
        const Statement whenTrue = arm();
        emit(hasElse ? "} else {" : "}");
        const Statement whenFalse = hasElse ? arm() : inOrder({});
        emit(hasElse ? "}" : "");
        return [=](const Items& items) {
            const Items others = runningWhere(items, [&](const HostItem& item) { return condition.of(item) == 0; });
            whenTrue(runningWhere(items, condition.of));
            whenFalse(others);
        };
    }

    Statement jumpIf(const RandomValue& condition, Flow flow) {
        const auto jump = [&] {
            emit(flow == Flow::Returned ? "return b;" : flow == Flow::Broke ? "break;" : "continue;");
            return forEach([=](HostItem& item) { item.flow = flow; });
        };
        return branch(condition, jump, false);
    }

    Statement loop(Position position, const RandomValue& rounds) {
        const int counter = FirstCounter + values_.counters++;
        const bool testsLast = values_.below(4) == 0;
        const char* name = variableNames.at(counter);
        emit(testsLast ? fmt::format("{{ int {} = 0; do {{", name)
                       : fmt::format("for (int {0} = 0, n = {1}; {0} < n; {0}++) {{", name, rounds.text));
        const Statement body =
            block({.depth = position.depth, .isUniform = position.isUniform, .inLoop = true, .endsRound = true});
        emit(testsLast ? fmt::format("}} while (++{} < (u & 3)); }}", name) : "}");
        --values_.counters;
        return [=](const Items& items) {
            std::map<const HostItem*, int> limits;
            for (HostItem* item : items) {
                limits[item] = testsLast ? std::max(item->variables[FirstScalar] & 3, 1) : rounds.of(*item);
            }
            for (int round = 0; round < 4; ++round) {
                forEach([=](HostItem& item) { item.variables.at(counter) = round; })(items);
                body(runningWhere(items, [&](const HostItem& item) { return round < limits[&item]; }));
                resume(items, Flow::Continued);
            }
            resume(items, Flow::Broke);
        };
    }

    /// The first case falls through.
    Statement selection(Position position) {
        const RandomValue key = values_.uniform();
        position.inLoop = position.endsRound = position.endsFunction = false;
        emit(fmt::format("switch ({}) {{\ncase 0: {{", key.text));
        const Statement first = block(position);
        emit("} case 1: {");
        const Statement second = block(position);
        emit("} break; default: a ^= 1; }");
        return [=](const Items& items) {
            if (!items.empty()) {
                const int chosen = key.of(*items.front());
                inOrder(chosen == 0   ? std::vector{first, second}
                        : chosen == 1 ? std::vector{second}
                                      : std::vector{forEach([](HostItem& item) { item.variables[0] ^= 1; })})(items);
            }
        };
    }

    Statement helperCall() {
        if (std::exchange(callsHelper_, true)) {
            return exchange();
        }
        emit("c = helper(tile, in, u, w, a, b);");
        return [body = helper_](const Items& items) {
            std::map<const HostItem*, HostItem> callers;
            for (HostItem* item : items) {
                callers[item] = *item;
                item->variables[2] = item->variables[SharedValue] = 0;
            }
            body(items);
            for (HostItem* item : items) {
                const int result = item->variables[item->flow == Flow::Returned ? 1 : 0];
                *item = callers[item];
                item->variables[2] = result;
            }
        };
    }

    Statement varyingStatement(Position position) {
        position.isUniform = position.endsRound = position.endsFunction = position.inLoop = false;
        const int form = position.depth >= 4 ? 0 : values_.below(9) / 2;
        if (form < 2) {
            return assignment(values_.varying());
        }
        if (form < 4) {
            const RandomValue condition = values_.varyingCondition();
            return branch(
                condition, [&] { return block(position); }, values_.below(3) == 0);
        }
        const RandomValue bound = values_.varying(0);
        return loop(position, {"(" + bound.text + " & 3)", [=](const HostItem& item) { return bound.of(item) & 3; }});
    }

    Statement uniformStatement(const Position& position) {
        const int form = values_.below(position.depth >= 4 || conditionalBarriers_ >= (inKernel_ ? 3 : 1) ? 2 : 8);
        if (form < 2) {
            return form == 1 && inKernel_ ? helperCall() : exchange();
        }
        ++conditionalBarriers_;
        if (form < 5) {
            const RandomValue condition = values_.uniform();
            return branch(
                condition, [&] { return block(position); }, form == 2);
        }
        return form < 7 ? loop(position, values_.uniform()) : selection(position);
    }

    Statement block(Position position) {
        ++position.depth;
        std::vector<Statement> steps;
        const int count = position.isUniform ? 2 + values_.below(3) / 2 : 1;
        for (int index = 0; index < count; ++index) {
            Position inner = position;
            inner.endsRound = position.endsRound && index + 1 == count;
            inner.endsFunction = position.endsFunction && index + 1 == count;
            const bool hasBarrier = position.isUniform && (index == 0 || values_.below(3) == 0);
            steps.push_back(hasBarrier ? uniformStatement(inner) : varyingStatement(inner));
            if (position.inLoop && values_.below(5) == 0 && (index + 1 < count || !position.isUniform)) {
                const RandomValue condition = position.isUniform ? values_.uniform() : values_.varyingCondition();
                steps.push_back(jumpIf(condition, values_.below(2) == 0 ? Flow::Broke : Flow::Continued));
            }
        }
        if ((position.endsRound || position.endsFunction) && values_.below(2) == 0) {
            steps.push_back(jumpIf(values_.varyingCondition(), position.endsRound ? Flow::Continued : Flow::Returned));
            steps.push_back(assignment(values_.varying(1)));
        }
        return inOrder(steps);
    }

    RandomValues values_;
    bool omitsBarriers_;
    RandomKernel kernel_;
    Statement helper_;
    bool inKernel_ = false;
    bool callsHelper_ = false;
    int conditionalBarriers_ = 0;  ///< PoCL's compile time doubles with each.
};

}  // namespace

RandomKernel randomKernel(unsigned seed, Planted planted) {
    return KernelWriter(seed, planted).write();
}

}  // namespace clcheck::test
