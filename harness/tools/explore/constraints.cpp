#include "tools/explore/constraints.hpp"

#include <algorithm>
#include <cmath>

#include "cases/read/expression.hpp"

namespace clcheck {
namespace {

/// Walks downhill on the sum of the constraints' shortfalls.
class ConstraintSolver {
public:
    ConstraintSolver(const SearchSpace& space, const Overrides& input) : space_(space) {
        for (const Param& param : space.original().params) {
            if (param.expression.empty()) {
                values[param.name] = param.value;
            }
        }
        for (const SearchedParam& searched : space.params()) {
            values[searched.param.name] = searched.valueIn(input);
        }
    }

    bool solve(const std::function<bool(const std::string&)>& mayMove) {
        constexpr int mostSteps = 64;
        double least = shortfall();
        for (int step = 0; step < mostSteps && least > 0; ++step) {
            std::optional<std::pair<std::string, std::int64_t>> best;
            for (const SearchedParam& searched : space_.params()) {
                const std::string& name = searched.param.name;
                const std::int64_t own = values[name];
                for (const std::int64_t value :
                     mayMove(name) ? neighboursOf(searched, own) : std::vector<std::int64_t>{}) {
                    values[name] = value;
                    if (const double left = shortfall(); left < least) {
                        least = left;
                        best = {name, value};
                    }
                }
                values[name] = own;
            }
            if (!best) {
                break;
            }
            values[best->first] = best->second;
        }
        return least == 0;
    }

    std::map<std::string, std::int64_t> values;

private:
    /// The nearest first.
    static std::vector<std::int64_t> neighboursOf(const SearchedParam& searched, std::int64_t own) {
        constexpr std::int64_t longestStep = 1 << 20;
        std::vector<std::int64_t> near = searched.values;
        near.push_back(searched.param.value);
        const bool takesSteps = !searched.isGroupSize && own > -(1LL << 40) && own < (1LL << 40);
        for (std::int64_t step = searched.param.legal.multipleOf; takesSteps && step <= longestStep; step *= 2) {
            for (const std::int64_t value : {own - step, own + step}) {
                if (nearestLegalValue(searched.param, value) == value) {
                    near.push_back(value);
                }
            }
        }
        std::ranges::stable_sort(near, {}, [&](std::int64_t value) {
            return std::abs(static_cast<double>(value) - static_cast<double>(own));
        });
        return near;
    }

    [[nodiscard]] std::int64_t valueOf(const std::string& name) const {
        if (const auto found = values.find(name); found != values.end()) {
            return found->second;
        }
        return evaluateExpression(std::ranges::find(space_.original().params, name, &Param::name)->expression,
                                  std::bind_front(&ConstraintSolver::valueOf, this));
    }

    [[nodiscard]] double shortfall() const try {
        double sum = 0;
        for (const std::string& condition : space_.original().constraints) {
            sum += shortfallOf(condition, std::bind_front(&ConstraintSolver::valueOf, this));
        }
        return sum;
    } catch (const Error&) {
        return HUGE_VAL;
    }

    const SearchSpace& space_;
};

}  // namespace

Overrides withConstraintsMet(const SearchSpace& space, Overrides input,
                             const std::function<bool(const std::string&)>& isTriedFirst) {
    if (space.original().constraints.empty()) {
        return input;
    }
    ConstraintSolver solver(space, input);
    if (solver.solve(isTriedFirst) || solver.solve([](const std::string&) { return true; })) {
        for (const SearchedParam& searched : space.params()) {
            input = withParam(std::move(input), searched, solver.values[searched.param.name]);
        }
    }
    return input;
}

}  // namespace clcheck
