#include "tests/trace/host_evaluation.hpp"

#include <fmt/format.h>

#include <array>
#include <functional>
#include <random>

namespace clcheck::test {
namespace {

constexpr unsigned groupSize = 8;

struct Cell {
    std::uint32_t value = 0;
    int step = -1;
};

using Memory = std::vector<Cell>;

struct Item {
    unsigned launch;
    unsigned id;
    Memory& src;
    Memory& dst;
    Memory& tile;
    std::map<std::string, Cell> variables;
    std::array<Cell, 4> own;
};

/// An lvalue. `index` names the variable in its subscript.
struct Place {
    std::string text;
    std::function<Cell&(Item&)> cell;
    std::string index;
};

using Statement = std::function<void(Item&, int guard)>;
using Formula = std::function<std::uint32_t(const Item&, const std::vector<std::uint32_t>&)>;

Place variable(const std::string& name) {
    return {name, [name](Item& item) -> Cell& { return item.variables[name]; }, ""};
}

Place ownElement(const std::string& index, unsigned shift) {
    return {fmt::format("own[({} + {}) % 4]", index, shift),
            [=](Item& item) -> Cell& { return item.own[(item.variables[index].value + shift) % 4]; }, index};
}

Place sourceElement(unsigned shift) {
    return {fmt::format("src[(g + {}) % {}]", shift, HostEvaluation::workItems),
            [=](Item& item) -> Cell& { return item.src[(item.id + shift) % HostEvaluation::workItems]; }, "g"};
}

Place tileElement(unsigned shift) {
    return {fmt::format("tile[(g + {}) % {}]", shift, groupSize),
            [=](Item& item) -> Cell& { return item.tile[(item.id + shift) % groupSize]; }, "g"};
}

/// Writes each statement twice: as a line of OpenCL C, and as a function that does the same and logs it.
class Author {
public:
    Author(HostEvaluation& evaluation, unsigned seed) : evaluation_(evaluation), random_(seed) {
        addLine("__kernel void stir(__global const uint* src, __global uint* dst) {");
        addLine(fmt::format("__local uint tile[{}]; uint g, n, v0, v1, v2, own[4];", groupSize));
        phases.push_back(
            assign(variable("g"), "get_global_id(0)", {}, [](const Item& item, auto&) { return item.id; }));
        for (unsigned index = 0; index < 4; ++index) {
            phases.push_back(copy(ownElement("g", index), sourceElement(below(32))));
        }
        for (const char* name : {"v0", "v1", "v2"}) {
            phases.push_back(copy(variable(name), sourceElement(below(32))));
        }
        for (unsigned round = 0; round < 2; ++round) {
            phases.push_back(compute(anyTarget()));
            phases.push_back(loop());
            phases.push_back(compute(tileElement(0)));
            addLine("barrier(CLK_LOCAL_MEM_FENCE);");
            const Place target = anyVariable();
            phases.push_back(copy(target, tileElement(below(groupSize))));
            addLine("barrier(CLK_LOCAL_MEM_FENCE);");
            phases.push_back(branch([this] { return compute(anyTarget()); }));
        }
        const Place output{"dst[g]", [](Item& item) -> Cell& { return item.dst[item.id]; }, "g"};
        phases.push_back(branch([&] { return compute(output); }));
        addLine("}");
    }

    unsigned below(unsigned limit) { return random_() % limit; }

    /// All work-items run one before the next begins, which is all that the barriers ask.
    std::vector<Statement> phases;

private:
    unsigned addLine(const std::string& text) {
        evaluation_.source += text + "\n";
        return ++lines_;
    }

    Place anyVariable() { return variable(fmt::format("v{}", below(3))); }
    Place anyTarget() { return below(3) == 0 ? ownElement(anyVariable().text, 0) : anyVariable(); }
    Place anyOperand() { return below(5) == 0 ? sourceElement(below(32)) : anyTarget(); }

    /// Logs a step, and gives its value.
    Cell evaluate(Item& item, HostStep step, const std::vector<Place>& operands, const Formula& formula) {
        std::vector<std::uint32_t> values;
        for (const Place& operand : operands) {
            const Cell cell = operand.cell(item);
            values.push_back(cell.value);
            step.operands[operand.text] = std::to_string(cell.value);
            step.values.push_back(cell.step);
            step.decisions.push_back(item.variables[operand.index].step);
        }
        const std::uint32_t value = formula(item, values);
        step.launch = item.launch;
        step.item = item.id;
        step.value = std::to_string(value);
        evaluation_.steps.push_back(step);
        return {value, static_cast<int>(evaluation_.steps.size()) - 1};
    }

    Statement assign(const Place& target, const std::string& text, const std::vector<Place>& operands,
                     const Formula& formula) {
        const unsigned line = addLine(fmt::format("{} = {};", target.text, text));
        return [=, this](Item& item, int guard) {
            const HostStep step{.line = line, .decisions = {guard, item.variables[target.index].step}};
            const Cell result = evaluate(item, step, operands, formula);
            target.cell(item) = result;
        };
    }

    Statement copy(const Place& target, const Place& from) {
        return assign(target, from.text, {from}, [](const Item&, auto& values) { return values[0]; });
    }

    Statement compute(const Place& target) {
        const std::vector<Place> operands{anyOperand(), anyOperand()};
        const unsigned factor = 3 + below(100);
        const bool adds = below(2) == 0;
        return assign(target,
                      fmt::format("{} * {} {} {}", operands[0].text, factor, adds ? '+' : '^', operands[1].text),
                      operands, [=](const Item&, auto& values) {
                          return adds ? values[0] * factor + values[1] : (values[0] * factor) ^ values[1];
                      });
    }

    /// `keyword (tested % 4 != 0) body`
    Statement guarded(const std::string& keyword, const Place& tested, const std::function<Statement()>& writeBody) {
        const unsigned line = addLine(fmt::format("{} ({} % 4 != 0) {{", keyword, tested.text));
        const Statement body = writeBody();
        addLine("}");
        return [=, this](Item& item, int guard) {
            for (bool goesOn = true; goesOn;) {
                const Cell holds = evaluate(item, {.line = line, .decisions = {guard}}, {tested},
                                            [](const Item&, auto& values) { return values[0] % 4; });
                evaluation_.steps.back().value = holds.value != 0 ? "true" : "false";
                if (holds.value != 0) {
                    body(item, holds.step);
                }
                goesOn = holds.value != 0 && keyword == "while";
            }
        };
    }

    Statement branch(const std::function<Statement()>& writeBody) { return guarded("if", anyOperand(), writeBody); }

    Statement loop() {
        const Place counter = variable("n");
        phases.push_back(copy(counter, anyOperand()));
        return guarded("while", counter, [&]() -> Statement {
            const Statement work = compute(anyTarget());
            const Statement count =
                assign(counter, "n - 1", {counter}, [](const Item&, auto& values) { return values[0] - 1; });
            return [=](Item& item, int guard) {
                work(item, guard);
                count(item, guard);
            };
        });
    }

    HostEvaluation& evaluation_;
    std::mt19937 random_;
    unsigned lines_ = 0;
};

}  // namespace

HostEvaluation::HostEvaluation(unsigned seed) {
    Author author(*this, seed);
    caseText = fmt::format("source = 'stir.cl'\nglobal = [{}]\nlocal = [{}]\n[args]\n", workItems, groupSize);
    std::map<char, Memory> buffers;
    for (const char name : {'a', 'b'}) {
        std::vector<std::uint32_t> values;
        for (unsigned index = 0; index < workItems; ++index) {
            buffers[name].push_back({values.emplace_back(author.below(1000))});
            inputs[fmt::format("{}[{}]", name, index)] = std::to_string(values.back());
        }
        caseText +=
            fmt::format("{} = {{ type = 'uint', role = 'inout', values = [{}] }}\n", name, fmt::join(values, ","));
    }
    for (unsigned launch = 1; launch <= launches; ++launch) {
        const char from = launch % 2 == 1 ? 'a' : 'b';
        const char to = launch % 2 == 1 ? 'b' : 'a';
        caseText +=
            fmt::format("[[launches]]\nargs = {{ src = {{ buffer = '{}' }}, dst = {{ buffer = '{}' }} }}\n", from, to);
        std::vector<Memory> tiles(workItems / groupSize, Memory(groupSize));
        std::vector<Item> items;
        for (unsigned id = 0; id < workItems; ++id) {
            items.push_back({launch, id, buffers[from], buffers[to], tiles[id / groupSize], {}, {}});
        }
        for (const Statement& phase : author.phases) {
            for (Item& item : items) {
                phase(item, -1);
            }
        }
    }
    for (const Cell& cell : buffers['b']) {
        lastStoreToB.push_back(cell.step);
    }
}

std::set<int> HostEvaluation::behind(int step, bool withDecisions) const {
    std::set<int> found;
    for (std::vector pending{step}; !pending.empty();) {
        const int next = pending.back();
        pending.pop_back();
        if (next >= 0 && found.insert(next).second) {
            const HostStep& own = steps[next];
            pending.insert(pending.end(), own.values.begin(), own.values.end());
            pending.insert(pending.end(), own.decisions.begin(),
                           withDecisions ? own.decisions.end() : own.decisions.begin());
        }
    }
    return found;
}

}  // namespace clcheck::test
