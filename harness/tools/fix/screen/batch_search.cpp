#include "tools/fix/screen/batch_search.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace clcheck::fix {
namespace {

/// Looks for the value of one candidate's open number.
class NumberSearch {
public:
    NumberSearch(const Candidate& candidate, std::size_t index, const Measures& measures)
        : candidate_(candidate), index_(index), measures_(measures), best_(candidate.number) {}

    std::optional<Pick> run() {
        const double own = candidate_.number;
        const double before = loss_ = measures_.loss({});
        const double unit = isWhole() ? 1 : std::max(std::abs(own) / 8, own == 0 ? 0.125 : 0);
        const bool replacesConstant = candidate_.cost < 20;
        offer(own + unit);
        if (replacesConstant) {
            for (const double value : {own - unit, 2 * own, own / 2, 0.0, 1.0, -own, own + 2 * unit, own - 2 * unit}) {
                offer(value);
            }
        }
        for (const double usual : {2, 3, 4, 8, 16, 32, 64, 255, 256}) {
            offer(replacesConstant && isWhole() && own > 1 ? usual : own);
        }
        fit(own, own + unit);
        if (loss_ < worthwhileLoss * before) {
            descend(std::max(unit, std::abs(best_ - own) / 2));
        }
        if (loss_ > 0) {
            return std::nullopt;
        }
        constexpr int floatDigits = 8;
        for (int digits = 1; digits <= floatDigits && !isWhole(); ++digits) {
            const double rounded = std::stod(fmt::format("{:.{}g}", best_, digits));
            if (measures_.loss({{index_, rounded}}) == 0 && measures_.holdsOnOtherInputs({{index_, rounded}})) {
                return Pick{index_, rounded};
            }
        }
        return Pick{index_, best_};
    }

private:
    [[nodiscard]] bool isWhole() const { return candidate_.numberKind == NumberKind::Integer; }

    bool offer(double value) {
        constexpr double largestInteger = 2e9;
        value = isWhole() ? std::round(value) : value;
        if (loss_ == 0 || value == candidate_.number || !std::isfinite(static_cast<float>(value)) ||
            (isWhole() && std::abs(value) > largestInteger)) {
            return false;
        }
        const double loss = measures_.loss({{index_, value}});
        if (loss >= loss_) {
            return false;
        }
        loss_ = loss;
        best_ = value;
        return true;
    }

    /// The secant method on the least squares, for outputs that depend smoothly on the number.
    void fit(double previous, double current) {
        constexpr int mostSteps = 8;
        std::vector<double> before = loss_ == 0 ? std::vector<double>{} : measures_.residuals({});
        for (int step = 0; step < mostSteps && loss_ > 0 && current != previous; ++step) {
            const std::vector<double> now = measures_.residuals({{index_, current}});
            offer(current);
            double along = 0;
            double change = 0;
            double size = 0;
            for (std::size_t at = 0; at < std::min(now.size(), before.size()); ++at) {
                if (const double slope = now[at] - before[at]; std::isfinite(slope)) {
                    along += slope * now[at];
                    change += slope * slope;
                    size += now[at] * now[at];
                }
            }
            // The step would remove too little of the error for this number to be the mistake.
            if (change == 0 || along * along < 0.3 * change * size) {
                return;
            }
            const double next = current - (current - previous) * along / change;
            previous = std::exchange(current, isWhole() ? std::round(next) : next);
            before = now;
            if (!std::isfinite(static_cast<float>(current)) || (isWhole() && std::abs(current) > 1e9)) {
                return;
            }
        }
    }

    /// Ever smaller steps, for a threshold.
    void descend(double step) {
        constexpr int mostSteps = 30;
        for (int count = 0; count < mostSteps && loss_ > 0 && (!isWhole() || step >= 0.5); ++count) {
            const double from = best_;
            step = offer(from + step) || offer(from - step) ? step : step / 2;
        }
    }

    const Candidate& candidate_;
    std::size_t index_;
    const Measures& measures_;
    double best_;
    double loss_ = 0;
};

class BatchSearch {
public:
    BatchSearch(std::span<const Candidate> batch, const SwitchedSource& source, const Measures& measures)
        : batch_(batch), source_(source), measures_(measures) {}

    void run() {
        if (measures_.loss({}) == 0) {
            return;
        }
        std::optional<int> costOfRight;
        for (std::size_t index = 0; index < batch_.size(); ++index) {
            if (costOfRight && batch_[index].cost > *costOfRight + alternativeMargin) {
                break;
            }
            const bool isOpen = batch_[index].numberKind != NumberKind::None;
            const auto pick = isOpen ? NumberSearch(batch_[index], index, measures_).run() : Pick{index};
            if (pick && isRight({*pick}) && !costOfRight) {
                costOfRight = batch_[index].cost;
            }
            if (!isOpen) {
                moves_.push_back({{index}});
            }
        }
        if (!costOfRight) {
            combine();
        }
    }

private:
    [[nodiscard]] bool isRight(const Picks& picks) const {
        return measures_.loss(picks) == 0 && measures_.holdsOnOtherInputs(picks);
    }

    [[nodiscard]] std::optional<Picks> joined(Picks picks, const Picks& more) const {
        for (const Pick& added : more) {
            if (!std::ranges::all_of(
                    picks, [&](const Pick& pick) { return source_.canCombine(pick.candidate, added.candidate); })) {
                return std::nullopt;
            }
            picks.push_back(added);
        }
        std::ranges::sort(picks);
        return picks;
    }

    /// The move that helps most; of equal ones the first, which is the cheapest.
    [[nodiscard]] std::optional<Picks> bestStep(const Picks& from) const {
        std::optional<Picks> best;
        double least = worthwhileLoss * measures_.loss(from);
        for (const Picks& move : moves_) {
            const auto next = least > 0 ? joined(from, move) : std::nullopt;
            if (const double loss = next ? measures_.loss(*next) : least; loss < least) {
                least = loss;
                best = next;
            }
        }
        return best;
    }

    void combine() {
        constexpr std::size_t mostEdits = 6;
        constexpr std::size_t mostSteering = 16;
        Picks steering;
        for (std::size_t index = 0; index < batch_.size() && steering.size() < mostSteering; ++index) {
            if (batch_[index].steersControl) {
                for (const Pick& other : steering) {
                    moves_.push_back({other, {index}});
                }
                steering.push_back({index});
            }
        }
        Picks picks;
        while (const auto next = picks.size() < mostEdits ? bestStep(picks) : std::nullopt) {
            picks = *next;
        }
        // A later edit may have made an earlier one needless.
        for (std::size_t index = picks.size(); index-- > 0 && picks.size() > 1;) {
            Picks fewer = picks;
            fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
            picks = measures_.loss(fewer) <= measures_.loss(picks) ? fewer : picks;
        }
        if (measures_.loss(picks) == 0) {
            measures_.holdsOnOtherInputs(picks);
        }
    }

    std::span<const Candidate> batch_;
    const SwitchedSource& source_;
    const Measures& measures_;
    std::vector<Picks> moves_;
};

}  // namespace

void searchBatch(std::span<const Candidate> batch, const SwitchedSource& source, const Measures& measures) {
    BatchSearch(batch, source, measures).run();
}

}  // namespace clcheck::fix
