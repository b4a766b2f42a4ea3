#include "tools/fix/objections/coincidences.hpp"

#include <algorithm>
#include <cmath>
#include <regex>
#include <sstream>

namespace clcheck::fix {
namespace {

using NamedNumbers = std::map<std::string, std::vector<Number>>;

/// From `#define NAME 3` and `-DNAME=3`.
void addMacros(const std::string& text, NamedNumbers& named) {
    // The library's regular expressions recurse once for each character.
    constexpr std::size_t longestLine = 2000;
    static const std::regex definition(R"((?:#\s*define\s+|-D\s*)(\w+)[\s=]+\(?([-+]?\.?\d[\w.+-]*))");
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        line.resize(std::min(line.size(), longestLine));
        for (std::sregex_iterator match(line.begin(), line.end(), definition), end; match != end; ++match) {
            named[match->str(1)].push_back(std::strtold(match->str(2).c_str(), nullptr));
        }
    }
}

void addScalars(const std::vector<ArgumentSpec>& arguments, NamedNumbers& named) {
    for (const ArgumentSpec& argument : arguments) {
        if (std::holds_alternative<ValueSpec>(argument.form)) {
            std::ranges::copy(numbersIn(argument), std::back_inserter(named[argument.name]));
        }
    }
}

NamedNumbers namedNumbersOf(const Variant& variant) {
    NamedNumbers named;
    for (const Param& param : variant.params) {
        named[param.name].push_back(static_cast<Number>(param.value));
    }
    addScalars(variant.arguments, named);
    for (const LaunchSpec& launch : variant.launches) {
        addScalars(launch.arguments, named);
        addMacros(launch.options, named);
    }
    return named;
}

/// A fit stops at the digits that the tolerance needs. 0 and 1 are in too much code to mean a name.
bool mayStandFor(double chosen, Number value) {
    constexpr Number slack = 1e-3L;
    const Number size = std::abs(value);
    const bool isWhole = chosen == std::floor(chosen) && size == std::floor(size);
    const bool isSame = std::abs(std::abs(chosen) - size) <= (isWhole ? 0 : slack * size);
    return size != 0 && size != 1 && (isSame || std::abs(std::abs(chosen) * size - 1) <= slack);
}

}  // namespace

std::set<std::string> unfoundedBounds(const Patch& patch, const Inputs& inputs) {
    std::set<std::string> names = patch.assumedBounds();
    for (const Variation& variation : inputs.variations) {
        if (variation.endsReference) {
            names.erase(variation.name);
        }
    }
    return names;
}

std::set<std::string> refutedLimits(const Subject& subject, const Inputs& inputs, const CheckedRuns& runs,
                                    const Patch& patch) {
    const std::set<std::string> limits = patch.limits();
    std::set<std::string> names;
    for (const Variation& variation : inputs.variations) {
        if (!limits.contains(variation.name) || !variation.isFollowed || variation.judges()) {
            continue;
        }
        const std::vector<CheckedRun> run = runs.runForValues(subject.id, patch.files(), {variation.input});
        if (!run.empty() && run.front().hasOnlyWrongOutputs() && run.front().has(Kind::Mismatch)) {
            names.insert(variation.name);
        }
    }
    return names;
}

std::set<std::string> namesBehindNumbers(const Subject& subject, const Files& originals, const Patch& patch) {
    NamedNumbers named = namedNumbersOf(subject.file.instantiate(subject.id, subject.given));
    for (const auto& [name, text] : originals) {
        if (name != subject.caseName()) {
            addMacros(text, named);
        }
    }
    const std::set<double> chosen = patch.chosenNumbers();
    std::set<std::string> names;
    for (const auto& [name, values] : named) {
        if (std::ranges::find_first_of(chosen, values, mayStandFor) != chosen.end()) {
            names.insert(name);
        }
    }
    return names;
}

std::set<std::string> neverParted(std::set<std::string> names, const Subject& subject, const Inputs& inputs,
                                  const CheckedRuns& runs, const Patch& patch, Validation& validation,
                                  const SideEffects& effects) {
    const NamedNumbers own = namedNumbersOf(subject.file.instantiate(subject.id, subject.given));
    const auto partedBy = [&](const VariantId& id, const Overrides& input) {
        const NamedNumbers other = namedNumbersOf(subject.file.instantiate(id, input));
        return [&own, other](const std::string& name) {
            return own.contains(name) && other.contains(name) && own.at(name) != other.at(name);
        };
    };
    for (const VariantId& id : effects.rightCells) {
        std::erase_if(names, partedBy(id, {}));
    }
    if (inputs.oracle != Oracle::Reference) {
        return names;
    }
    for (const Overrides& input : validation.passed) {
        std::erase_if(names, partedBy(subject.id, input));
    }
    // A value that may be illegal cannot speak against a patch, but a right output on it speaks for it.
    for (const Variation& variation : inputs.variations) {
        const auto isParted = partedBy(subject.id, variation.input);
        if (variation.judges() || std::ranges::none_of(names, isParted)) {
            continue;
        }
        const std::vector<CheckedRun> run = runs.runForValues(subject.id, patch.files(), {variation.input});
        if (!run.empty() && run.front().hasOnlyWrongOutputs() && !run.front().has(Kind::Mismatch)) {
            std::erase_if(names, isParted);
            validation.passed.insert(validation.passed.end(), run.front().isClean() ? 1 : 0, variation.input);
        }
    }
    return names;
}

}  // namespace clcheck::fix
