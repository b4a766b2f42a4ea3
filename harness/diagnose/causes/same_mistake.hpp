#pragma once

#include <span>

#include "diagnose/causes/symptom.hpp"

namespace clcheck {

/// For two findings that no other explains: whether one change, or one change made in several places, fixes both.
bool isSameMistake(const Symptom& one, const Symptom& other);

/// The first one's message. If that ends with its object's name, the others' objects are listed with it.
std::string mistakeInWords(std::span<const Symptom* const> roots);

}  // namespace clcheck
