#include "tools/fix/inputs.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "tools/explore/trial_plan.hpp"
#include "tools/run/reproduce_command.hpp"

namespace clcheck::fix {
namespace {

/// From here on a checked launch needs builds of its own for each size.
constexpr std::size_t largeLaunch = 4096;
constexpr std::size_t smallLaunch = 1500;
constexpr std::size_t exploredInputs = 12;
constexpr std::size_t screenedInputs = 7;

std::size_t workItemsOf(const Variant& variant) {
    std::size_t most = 0;
    for (const LaunchSpec& launch : variant.launches) {
        most =
            std::max(most, std::reduce(launch.global.begin(), launch.global.end(), std::size_t{1}, std::multiplies()));
    }
    return most;
}

/// Shrinks the largest size again and again. The sizes stay unlike each other, so that no two can be confused.
std::optional<Overrides> smallInput(const SearchSpace& space) {
    constexpr std::int64_t smallestSize = 9;
    Overrides input = space.start();
    std::map<std::string, std::int64_t> sizes;
    for (const SearchedParam& searched : space.params()) {
        if (searched.isSize && searched.param.value > smallestSize) {
            sizes[searched.param.name] = searched.param.value;
        }
    }
    std::set<std::int64_t> taken;
    while (!sizes.empty() && workItemsOf(*space.instantiate(input)) > smallLaunch) {
        const auto largest = std::ranges::max_element(sizes, {}, [](const auto& entry) { return entry.second; });
        const std::string name = largest->first;
        std::int64_t& size = largest->second;
        const auto searched = std::ranges::find(space.params(), name, [](const auto& one) { return one.param.name; });
        const std::set<std::int64_t, std::greater<>> values(searched->values.begin(), searched->values.end());
        const auto next = std::ranges::find_if(values, [&](std::int64_t value) {
            Overrides smaller = input;
            smaller.params[name] = std::to_string(value);
            return value < size && value >= smallestSize && !taken.contains(value) && space.instantiate(smaller);
        });
        if (next == values.end()) {
            sizes.erase(name);
            continue;
        }
        taken.erase(size);
        taken.insert(size = *next);
        input.params[name] = std::to_string(size);
    }
    return input.params == space.start().params ? std::nullopt : std::optional(input);
}

Oracle oracleOf(const Variant& variant, const CheckSet& checks) {
    const auto hasExpected = [](const ArgumentSpec& argument) {
        const auto* buffer = std::get_if<BufferSpec>(&argument.form);
        return buffer != nullptr && buffer->expected.has_value();
    };
    if (!checks.has(Kind::Mismatch)) {
        return Oracle::None;
    }
    if (variant.hasReference()) {
        return Oracle::Reference;
    }
    return std::ranges::any_of(variant.arguments, hasExpected) ? Oracle::ExpectedValues : Oracle::None;
}

bool sharesBuilds(const Variant& first, const Variant& second) {
    return std::ranges::equal(first.launches, second.launches, [](const LaunchSpec& one, const LaunchSpec& other) {
        return one.local == other.local && one.options == other.options;
    });
}

}  // namespace

Inputs chooseInputs(const Subject& subject) {
    const SearchSpace space(subject.file, subject.id, subject.given);
    const Variant& original = space.original();
    Inputs inputs{.oracle = oracleOf(original, subject.run.checks), .own = subject.given};
    const bool isLarge = workItemsOf(original) >= largeLaunch && space.instantiate(space.start());
    const std::optional<Overrides> small = isLarge ? smallInput(space) : std::nullopt;
    inputs.small = inputs.oracle == Oracle::ExpectedValues ? std::nullopt : small;
    const Overrides& base = inputs.base = small.value_or(space.start());
    for (const SearchedParam& searched : space.params()) {
        inputs.sizes.insert(inputs.sizes.end(), searched.isSize ? 1 : 0, searched.param.name);
    }
    for (std::uint64_t step = 1; space.variesData() && step <= 2; ++step) {
        inputs.seeds.emplace_back(base).seed = original.seed + step;
    }
    const std::size_t limit = std::max(largeLaunch - 1, workItemsOf(space.instantiate(base).value_or(original)));
    for (Overrides trial : planTrials(space, original.seed, 8 * exploredInputs)) {
        trial.params.insert(base.params.begin(), base.params.end());
        const auto variant = space.instantiate(trial);
        if (variant && workItemsOf(*variant) <= limit && inputs.explored.size() < exploredInputs) {
            inputs.explored.push_back(trial);
        }
    }
    if (inputs.oracle != Oracle::Reference) {
        return inputs;
    }
    inputs.forScreening.assign(inputs.seeds.begin(), inputs.seeds.begin() + std::ssize(inputs.seeds) / 2);
    for (const Overrides& trial : inputs.explored) {
        if (sharesBuilds(*space.instantiate(trial), original) && inputs.forScreening.size() < screenedInputs) {
            inputs.forScreening.push_back(trial);
        }
    }
    return inputs;
}

void addVariations(const Subject& subject, Inputs& inputs) {
    inputs.variations = listVariations(subject, inputs.base, inputs.explored);
    if (inputs.oracle != Oracle::Reference) {
        return;
    }
    askReference(subject, inputs.base, inputs.variations);
    const Variant base = subject.file.instantiate(subject.id, inputs.base);
    std::set<std::string> screened;
    for (const Variation& variation : inputs.variations) {
        // Only the checks can tell that new data is illegal, and screening has none.
        if (variation.judges() && !variation.isData &&
            sharesBuilds(subject.file.instantiate(subject.id, variation.input), base) &&
            screened.insert(variation.name).second) {
            inputs.forScreening.push_back(variation.input);
        }
    }
}

std::string describe(const Overrides& input) {
    std::string text;
    for (const std::string& word : input.asOptions()) {
        text += (text.empty() ? "" : " ") + shellWord(word);
    }
    return text.empty() ? "the case's own input" : text;
}

}  // namespace clcheck::fix
