#pragma once

#include "compiler/frontend/compiler_options.hpp"
#include "compiler/frontend/flat_source.hpp"

namespace clcheck {

struct Preprocessed {
    FlatSource source;
    std::vector<Finding> errors;
    std::map<std::string, std::string> dependencies;  ///< As in InstrumentResponse.
    std::set<std::string> macroQuestions;
};

Preprocessed preprocess(const SourceUnit& unit, const CompilerOptions& options, const DriverMacros& macros,
                        bool searchesWorkingFolderFirst);

}  // namespace clcheck
