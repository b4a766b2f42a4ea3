#include "tools/fix/case_sizes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <regex>
#include <span>

#include "cases/read/expression.hpp"
#include "cases/read/match_arguments.hpp"
#include "cases/read/toml_text.hpp"

namespace clcheck::fix {
namespace {

/// A number's value in each sample.
using Series = std::vector<std::int64_t>;

bool isConstant(const Series& series) {
    return std::ranges::count(series, series.front()) == std::ssize(series);
}

Series productOf(Series first, const Series& second) {
    std::ranges::transform(first, second, first.begin(), [](std::int64_t left, std::int64_t right) {
        return static_cast<std::int64_t>(static_cast<std::uint64_t>(left) * static_cast<std::uint64_t>(right));
    });
    return first;
}

/// The first argument of an expression that is one call of `round_up`; else nothing.
std::string unroundedPart(const std::string& expression) {
    static const std::regex call(R"( *round_up *\( *(.*[^ ]) *,[^,]*\) *)");
    std::smatch match;
    return std::regex_match(expression, match, call) ? match.str(1) : "";
}

void collectExpressions(const Node& node, bool holdsSizes, std::set<std::string>& expressions) {
    constexpr std::size_t longestExpression = 200;
    holdsSizes = holdsSizes || node.key == "shape" || node.key == "global" || node.key == "params";
    if (holdsSizes && node.isText() && node.text.size() <= longestExpression) {
        expressions.insert({node.text, unroundedPart(node.text)});
    }
    for (const Node& child : node.children) {
        collectExpressions(child, holdsSizes, expressions);
    }
}

/// Some values near and far, since a division can hide a small change.
std::set<std::int64_t> otherValuesOf(const Param& param) {
    const LegalValues& legal = param.legal;
    const std::int64_t own = std::clamp<std::int64_t>(param.value, INT32_MIN, INT32_MAX);
    std::set<std::int64_t> values{own + legal.multipleOf, own - legal.multipleOf, own / 2, 2 * own};
    if (!legal.choices.empty()) {
        values.insert({legal.choices.front(), legal.choices.back()});
    }
    std::erase_if(values,
                  [&](std::int64_t value) { return value == param.value || !legal.objectionTo(value).empty(); });
    return values;
}

/// What one launch can say in terms of its integers.
class Formulas {
public:
    Formulas(std::vector<const Variant*> samples, std::size_t launch, const LaunchFacts& facts,
             const std::set<std::string>& expressions)
        : samples_(std::move(samples)), launch_(launch) {
        for (const auto& [name, value] : facts.integers) {
            Formula& integer = formulas_.emplace_back(Formula{{name, {name}}, integerNamed(name, value)});
            // Nothing parts a constant from a size that it merely equals, unless the case spells the size with it.
            if (isConstant(integer.series) && (!expressions.contains(name) || evaluate(name) != integer.series)) {
                integer.bound.assumed = {name};
            }
        }
        integers_ = formulas_.size();
        std::vector<std::string> shortestFirst(expressions.begin(), expressions.end());
        std::ranges::stable_sort(shortestFirst, {}, &std::string::size);
        for (const std::string& expression : shortestFirst) {
            const auto series = evaluate(expression);
            const auto bound = series ? inKernelsTerms(expression) : std::nullopt;
            if (bound && std::ranges::none_of(formulas_, [&](const Formula& known) {
                    return known.series == *series &&
                           (known.bound.text == bound->text || !isIdentifier(known.bound.text));
                })) {
                formulas_.push_back({*bound, *series});
            }
        }
    }

    template <typename Measure>
    [[nodiscard]] Series measure(const Measure& measureOf) const {
        Series series;
        for (const Variant* sample : samples_) {
            series.push_back(static_cast<std::int64_t>(measureOf(*sample)));
        }
        return series;
    }

    /// Empty when it is no expression over this variant's params.
    [[nodiscard]] std::optional<Series> evaluate(const std::string& expression) const try {
        return measure([&](const Variant& sample) {
            return evaluateExpression(expression, [&](const std::string& name) {
                const auto param = std::ranges::find(sample.params, name, &Param::name);
                return param != sample.params.end() ? param->value : throw Error("no such param");
            });
        });
    } catch (const Error&) {
        return std::nullopt;
    }

    [[nodiscard]] Size sizeOf(const Series& series) const {
        Size size{static_cast<std::size_t>(series.front()), isConstant(series)};
        for (const Formula& formula : formulas_) {
            if (formula.series == series) {
                size.bounds.push_back(formula.bound);
            }
        }
        // A square comes only where no two different factors fit.
        if (!addProducts(size, series, false)) {
            addProducts(size, series, true);
        }
        return size;
    }

    [[nodiscard]] std::vector<std::string> literalIntegers() const {
        std::vector<std::string> names;
        for (std::size_t index = 0; index < integers_; ++index) {
            if (isConstant(formulas_[index].series)) {
                names.push_back(formulas_[index].bound.text);
            }
        }
        return names;
    }

    [[nodiscard]] const ArgumentSpec* argument(const Variant& sample, const std::string& name) const {
        const ArgumentSpec* own = findArgument(sample.launches[launch_].arguments, name);
        return own != nullptr ? own : findArgument(sample.arguments, name);
    }

private:
    struct Formula {
        Bound bound;
        Series series;
    };

    [[nodiscard]] Series integerNamed(const std::string& name, std::int64_t own) const {
        return measure([&](const Variant& sample) {
            const ArgumentSpec* entry = argument(sample, name);
            const auto* value = entry == nullptr ? nullptr : std::get_if<ValueSpec>(&entry->form);
            const auto* numbers =
                value == nullptr ? nullptr : std::get_if<std::vector<Number>>(&value->contents.source);
            return numbers == nullptr ? own : static_cast<std::int64_t>(std::min<Number>(numbers->front(), INT64_MAX));
        });
    }

    /// With each param replaced by the integer that passes it. OpenCL C has no `round_up`.
    [[nodiscard]] std::optional<Bound> inKernelsTerms(const std::string& expression) const {
        static const std::regex word(R"(\b[A-Za-z_]\w*)");
        const auto integers = std::span(formulas_).first(integers_);
        Bound bound;
        std::string rest = expression;
        for (std::smatch match; std::regex_search(rest, match, word); rest = match.suffix().str()) {
            const std::string name = match.str();
            const auto series = evaluate(name);
            auto passed = std::ranges::find_if(integers, [&](const Formula& integer) {
                return integer.series == series && integer.bound.text == name;
            });
            if (passed == integers.end() && series && !isConstant(*series)) {
                passed = std::ranges::find(integers, *series, &Formula::series);
            }
            bound.text += match.prefix().str();
            if (passed != integers.end()) {
                bound.text += bound.names.emplace_back(passed->bound.text);
            } else if (series ? isConstant(*series) : name != "round_up") {
                bound.text += series ? std::to_string(series->front()) : name;
            } else {
                return std::nullopt;
            }
        }
        bound.text += rest;
        return bound.names.empty() ? std::nullopt : std::optional(bound);
    }

    bool addProducts(Size& size, const Series& series, bool areSquares) const {
        const auto asFactor = [](const Bound& bound) {
            return isIdentifier(bound.text) ? bound.text : fmt::format("({})", bound.text);
        };
        const auto isOne = [](const Formula& formula) {
            return formula.series.front() == 1 && isConstant(formula.series);
        };
        const std::size_t before = size.bounds.size();
        for (auto first = formulas_.begin(); first != formulas_.end(); ++first) {
            for (auto second = formulas_.begin(); second <= first; ++second) {
                if ((first == second) == areSquares && !isOne(*first) && !isOne(*second) &&
                    productOf(first->series, second->series) == series) {
                    Bound product{asFactor(first->bound) + " * " + asFactor(second->bound),
                                  first->bound.names,
                                  {first->bound.text, second->bound.text}};
                    std::ranges::copy(second->bound.names, std::back_inserter(product.names));
                    product.assumed = first->bound.assumed;
                    std::ranges::copy(second->bound.assumed, std::back_inserter(product.assumed));
                    size.bounds.push_back(std::move(product));
                }
            }
        }
        return size.bounds.size() > before;
    }

    std::vector<const Variant*> samples_;
    std::size_t launch_;
    std::vector<Formula> formulas_;
    std::size_t integers_ = 0;  ///< So many formulas at the start are mere names.
};

BufferSizes sizesOfBuffer(const Formulas& formulas, const RecordedBuffer& buffer) {
    const auto shapeIn = [&](const Variant& sample) {
        const auto* entry = std::get_if<BufferSpec>(&findArgument(sample.arguments, buffer.name)->form);
        return entry == nullptr || entry->shape.empty() ? buffer.contents.shape : entry->shape;
    };
    BufferSizes sizes;
    Series elements = formulas.measure([](const Variant& /*sample*/) { return 1; });
    const auto dimensions = formulas.measure([&](const Variant& sample) { return shapeIn(sample).size(); }).front();
    for (std::int64_t axis = 0; axis < dimensions; ++axis) {
        const Series series = formulas.measure([&](const Variant& sample) { return shapeIn(sample)[axis]; });
        sizes.dimensions.push_back(formulas.sizeOf(series));
        elements = productOf(elements, series);
    }
    sizes.elements = formulas.sizeOf(elements);
    return sizes;
}

}  // namespace

CaseSizes::CaseSizes(const Draft& draft, const Overrides& input, const std::string& text)
    : samples_{draft.variant(input)} {
    collectExpressions(parseToml(text, samples_.front().caseFile), false, expressions_);
    const std::vector<Param> params = samples_.front().params;
    for (const Param& param : params) {
        for (const std::int64_t value : param.isFree ? otherValuesOf(param) : std::set<std::int64_t>{}) {
            Overrides changed = input;
            changed.params[param.name] = std::to_string(value);
            try {
                samples_.push_back(draft.variant(changed));
            } catch (const Error&) {
                continue;  // Another value will tell.
            }
        }
    }
}

void CaseSizes::describe(const Recording& recording, std::size_t launch, LaunchFacts& facts) const {
    const LaunchSpec& own = samples_.front().launches[launch];
    std::vector<const Variant*> samples;
    for (const Variant& sample : samples_) {
        // A param may change how often launches are repeated.
        if (launch < sample.launches.size() && sample.launches[launch].kernel == own.kernel &&
            sample.launches[launch].global.size() == own.global.size()) {
            samples.push_back(&sample);
        }
    }
    const Formulas formulas(std::move(samples), launch, facts, expressions_);
    facts.literalIntegers = formulas.literalIntegers();
    const auto& [signature, bindings, range, program] = recording.launches[launch];
    for (std::size_t parameter = 0; parameter < bindings.size(); ++parameter) {
        if (const auto* part = std::get_if<BufferBinding>(&bindings[parameter])) {
            facts.buffers[signature.parameters[parameter].name] =
                sizesOfBuffer(formulas, recording.buffers[part->buffer]);
        }
    }
    for (std::size_t axis = 0; axis < own.global.size(); ++axis) {
        const Series launched =
            formulas.measure([&](const Variant& sample) { return sample.launches[launch].global[axis]; });
        Size& size = facts.unrounded.emplace_back();
        for (const std::string& expression : expressions_) {
            const auto unrounded = formulas.evaluate(unroundedPart(expression));
            if (unrounded && formulas.evaluate(expression) == launched) {
                size = formulas.sizeOf(*unrounded);
            }
        }
    }
}

}  // namespace clcheck::fix
