#pragma once

#include "instrument/frontend/flat_source.hpp"
#include "protocol/request.hpp"

namespace clcheck {

struct Preprocessed {
    FlatSource source;
    std::vector<Finding> errors;
    std::map<std::string, std::string> dependencies;  ///< As in InstrumentResponse.
};

Preprocessed preprocess(const SourceUnit& unit, const DeviceTraits& device);

}  // namespace clcheck
