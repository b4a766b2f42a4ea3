#include "compiler/frontend/parsed_program.hpp"

#include <algorithm>

#include "compiler/frontend/detach_unit.hpp"
#include "compiler/frontend/foreign_functions.hpp"
#include "compiler/frontend/link_units.hpp"
#include "compiler/frontend/preprocess.hpp"
#include "compiler/frontend/widen_floats.hpp"

namespace clcheck {

ParsedProgram::ParsedProgram(const InstrumentRequest& request) {
    std::vector<FlatSource> units;
    for (unsigned number = 0; number < request.source.size(); ++number) {
        const SourceUnit& unit = request.source[number];
        const DriverMacros& macros = request.device.macros.at(number);
        options_.push_back(sortOptions(unit.options, macros, request.device.addressBits));
        Preprocessed preprocessed =
            preprocess(unit, options_.back(), macros, request.device.quirks.has(Quirk::SearchesWorkingFolderFirst));
        errors.insert(errors.end(), preprocessed.errors.begin(), preprocessed.errors.end());
        dependencies.merge(preprocessed.dependencies);
        if (macros.canAskDriver && !preprocessed.macroQuestions.empty()) {
            macroQuestions[number] = std::move(preprocessed.macroQuestions);
        }
        units.push_back(std::move(preprocessed.source));
    }
    if (!macroQuestions.empty()) {
        return;
    }
    const bool allSingle = std::ranges::all_of(options_, &CompilerOptions::hasSinglePrecisionConstants);
    for (std::size_t number = 0; number < units.size(); ++number) {
        units[number] = withDetachedFunctions(std::move(units[number]), options_[number].language);
        if (options_[number].hasSinglePrecisionConstants && !allSingle) {
            units[number] = withSinglePrecisionConstants(units[number]);
        }
    }
    source_ = request.specialization.widensFloats() ? withFloatsWidened(linkUnits(units)) : linkUnits(units);
    // Each unit has had its own version's macros, and what is valid means the same in a later version.
    const auto latest = std::ranges::max_element(options_, {}, &CompilerOptions::version);
    std::vector<std::string> language = latest->language;
    languageForDriver_ = latest->versionOption;
    if (allSingle) {
        language.emplace_back("-cl-single-precision-constant");
        languageForDriver_ += " " + language.back();
    }
    if (request.specialization.observation == Observation::Survey) {
        std::erase(language, "-w");
    }
    parse(language, request.device.macros.front());
    askAboutUndeclaredNames(request.device);
    if (!tree_->errors().empty() && errors.empty() && macroQuestions.empty()) {
        const auto unit = static_cast<unsigned>(latest - options_.begin());
        declareForeignFunctions(unit, request.device.macros[unit]);
    }
    errors.insert(errors.end(), tree_->errors().begin(), tree_->errors().end());
}

/// Kernels that were written for a driver with Quirk::GenericPointers rely on it.
void ParsedProgram::parse(const std::vector<std::string>& language, const DriverMacros& macros) {
    language_ = language;
    tree_ = std::make_unique<SyntaxTree>(source_, language);
    if (!tree_->errors().empty() && macros.defined.contains("__NV_CL_C_VERSION")) {
        if (auto generic = std::make_unique<SyntaxTree>(source_, withGenericPointers(language));
            generic->errors().empty()) {
            language_ = withGenericPointers(language);
            tree_ = std::move(generic);
        }
    }
}

/// Such a name may be a macro of the driver's.
void ParsedProgram::askAboutUndeclaredNames(const DeviceTraits& device) {
    for (const Finding& error : tree_->errors()) {
        const std::string name = undeclaredName(error.message);
        for (unsigned number = 0; !name.empty() && number < options_.size(); ++number) {
            if (device.macros[number].canAskDriver && !device.macros[number].knows(name)) {
                macroQuestions[number].insert(name);
            }
        }
    }
}

void ParsedProgram::declareForeignFunctions(unsigned unit, const DriverMacros& macros) {
    ForeignFunctions foreign =
        macros.canAskDriver ? findForeignFunctions(*tree_, language_, macros) : ForeignFunctions{};
    if (!foreign.questions.empty()) {
        macroQuestions[unit] = std::move(foreign.questions);
    } else if (!foreign.declarations.empty()) {
        source_.declarations = std::move(foreign.declarations);
        parse(std::vector(language_), macros);
    }
}

void ParsedProgram::withTreeOf(const std::string& text, const std::function<void(const SyntaxTree&)>& use) const {
    const FlatSource source{.text = text, .declarations = source_.declarations};
    use(SyntaxTree(source, language_));
}

const CompilerOptions& ParsedProgram::optionsAt(const clang::Decl* declaration) const {
    return options_.at(source_.tokenAt(tree_->span(declaration->getLocation()).begin).unit);
}

}  // namespace clcheck
