#include "tools/init/guess/case_guess.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cases/read/expression.hpp"
#include "cases/write/toml_values.hpp"

namespace clcheck::init {
namespace {

bool isWholeScalar(const Parameter& parameter) {
    const auto& type = parameter.type.element;
    return parameter.kind == ParameterKind::Value && type && type->lanes == 1 && !isFloating(type->scalar);
}

std::optional<Contents> integersAt(const KernelSignature& kernel, int parameter, std::int64_t offset,
                                   std::int64_t size) {
    const ValueType& type = kernel.parameters.at(static_cast<std::size_t>(parameter)).type;
    const auto fits = [&](ElementType element) {
        return !isFloating(element.scalar) && std::cmp_equal(sizeOf(element.scalar), size);
    };
    if (type.element || type.size == 0) {
        return type.element && fits(*type.element) ? std::optional(Contents{parameter}) : std::nullopt;
    }
    const auto elementSize = static_cast<std::int64_t>(type.size);
    const auto within = static_cast<std::size_t>((offset % elementSize + elementSize) % elementSize);
    for (const Field& field : type.fields) {
        if (within >= field.offset && within < field.offset + field.count * field.type.size() && fits(field.type)) {
            return Contents{parameter, field.name};
        }
    }
    return std::nullopt;
}

}  // namespace

CaseGuess::CaseGuess(const KernelSignature& signature, const KernelOutline& accesses)
    : kernel(signature), outline_(accesses) {
    for (std::size_t index = 0; index < kernel.parameters.size(); ++index) {
        if (const Parameter& parameter = kernel.parameters[index]; isWholeScalar(parameter)) {
            // The words of `fill` would mean the param.
            const bool isFree = isIdentifier(parameter.name) && parameter.name.front() != '_' &&
                                parameter.name != "edges" && parameter.name != "sorted" && parameter.name != "iota";
            const std::string name = isFree ? params.emplace_back(GuessedParam{parameter.name}).name
                                            : addParam("value", ParamRole::Other, "").name();
            symbols.scalars[static_cast<int>(index)] = name;
            symbols.lastIndices.insert(classifyName(name) == SizeName::Radius ? name : "_");
        }
    }
    for (const OutlinedAccess& access : outline_) {
        for (const FormulaStep& step : access.offset) {
            if (const auto name = symbols.scalars.find(static_cast<int>(step.value));
                step.form == FormulaStep::Form::Parameter && name != symbols.scalars.end()) {
                usedScalars_.insert(name->second);
            }
        }
    }
    for (std::size_t axis = 0; axis < symbols.axes.size(); ++axis) {
        const auto open = [&](const char* name) { return Size::named(fmt::format("_{}{}", name, axis)); };
        symbols.axes.at(axis) = {Size::named("_group"), open("groups"), open("global"), open("ids")};
    }
    group = symbols.axes[0].local;
    symbols.contentsAt = [this](int parameter, std::int64_t offset, std::int64_t size) {
        return integersAt(kernel, parameter, offset, size);
    };
    symbols.largestOf = [this](const Contents& contents) {
        const auto known = largest.find(contents);
        return known != largest.end() ? known->second : Size::named(fmt::format("_loaded{}", contents.parameter));
    };
}

void CaseGuess::readLayouts() {
    remarks = {};
    layouts.clear();
    for (const OutlinedAccess& access : outline_) {
        LinearIndex index = readIndex(access.offset, symbols, remarks);
        std::vector<Term> tested;
        for (const IndexFormula& formula : access.tested) {
            // Data that only decides whether an access is made needs no special contents.
            IndexRemarks own;
            const LinearIndex value = readIndex(formula, symbols, own);
            const auto isUnsettled = [&](const auto& use) { return !remarks.uses.contains(use.first); };
            if (value.terms.size() == 1 && value.terms.front().isLimited &&
                std::ranges::none_of(own.uses, isUnsettled)) {
                applyTest(tested.emplace_back(value.terms.front()), index);
                remarks.extents.merge(own.extents);
                remarks.exactLimits.merge(own.exactLimits);
                remarks.parts.merge(own.parts);
            }
        }
        layouts.emplace_back(layoutOf(access, index, group)).tested = std::move(tested);
    }
}

std::vector<const Layout*> CaseGuess::layoutsOf(int parameter) const {
    std::vector<const Layout*> own;
    for (const Layout& layout : layouts) {
        own.insert(own.end(), parameter >= 0 && layout.access->parameter == parameter ? 1 : 0, &layout);
    }
    return own;
}

Size CaseGuess::addParam(const std::string& wanted, ParamRole role, const std::string& reason) {
    const std::string stem = isIdentifier(wanted) && wanted.front() != '_' ? wanted : "size";
    std::string name = stem;
    for (int number = 2; param(name) != nullptr || std::ranges::count(kernel.parameters, name, &Parameter::name) != 0;
         ++number) {
        name = stem + std::to_string(number);
    }
    params.push_back({name, role, reason});
    usedScalars_.insert(name);
    return Size::named(name);
}

std::optional<Size> CaseGuess::takeUnusedScalar(std::initializer_list<SizeName> sorts, const std::string& reason) {
    for (const SizeName sort : sorts) {
        for (GuessedParam& scalar : params) {
            if (scalar.role == ParamRole::Other && classifyName(scalar.name) == sort &&
                usedScalars_.insert(scalar.name).second) {
                scalar.role = ParamRole::Size;
                scalar.reason = reason;
                return Size::named(scalar.name);
            }
        }
    }
    return std::nullopt;
}

GuessedParam* CaseGuess::param(const std::string& name) {
    const auto found = std::ranges::find(params, name, &GuessedParam::name);
    return found == params.end() ? nullptr : &*found;
}

void CaseGuess::requireMultiple(const Size& size, const Size& factor, bool isStated) {
    if (const auto* quotient = size.asQuotient()) {
        requireMultiple(quotient->first, factor * quotient->second, isStated);
        return;
    }
    const auto isOfLaunch = [&](const std::string& name) {
        const GuessedParam* own = param(name);
        return own != nullptr && (own->role == ParamRole::Group || own->role == ParamRole::Groups);
    };
    if (!size.isProduct() || factor.summands().size() != 1 || factor.coefficient() < 0 ||
        !std::ranges::all_of(factor.names(), isOfLaunch)) {
        return;
    }
    const Size missing = Size::quotient(factor, Size::commonFactor(factor, size));
    for (const std::string& name : size.names()) {
        if (GuessedParam* own = param(name); own != nullptr && !isOfLaunch(name)) {
            Size& known = isStated ? own->multipleOf : own->startsAtMultiple;
            known = known * Size::quotient(missing, Size::commonFactor(known, missing));
            return;
        }
    }
}

std::string tomlValueOf(const Size& size) {
    return size.number() ? std::to_string(size.addend()) : tomlString(size.text());
}

bool isSettled(const Size& size) {
    return std::ranges::none_of(size.names(), [](const std::string& name) { return name.front() == '_'; });
}

}  // namespace clcheck::init
