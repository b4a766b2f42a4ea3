#include "compiler/slice/slice_writer.hpp"

#include "compiler/slice/compaction.hpp"

namespace clcheck::slice {
namespace {

constexpr std::size_t mostInstructions = 400'000;
// The host evaluates blocks by recursion, on the stack of the program's thread.
constexpr std::size_t deepestNesting = 96;
constexpr std::size_t mostLeaves = 64;

bool appendLeaves(const clang::ASTContext& context, clang::QualType type, std::uint64_t offset,
                  std::vector<Leaf>& leaves) {
    if (const auto* array = context.getAsConstantArrayType(type)) {
        const clang::QualType element = array->getElementType();
        for (std::uint64_t index = 0; index < array->getSize().getZExtValue(); ++index) {
            if (!appendLeaves(context, element, offset + index * sizeOf(context, element), leaves)) {
                return false;
            }
        }
        return true;
    }
    if (const clang::RecordDecl* record = type->getAsRecordDecl()) {
        return !record->isUnion() &&
               std::all_of(record->field_begin(), record->field_end(), [&](const clang::FieldDecl* field) {
                   return appendLeaves(context, field->getType(), offset + context.getFieldOffset(field) / 8, leaves);
               });
    }
    const auto element = type->isBooleanType() ? ElementType{} : elementTypeOf(context, type);
    for (unsigned lane = 0; element && lane < element->lanes; ++lane) {
        leaves.push_back({offset + lane * sizeOf(element->scalar), element->scalar});
    }
    return element && leaves.size() <= mostLeaves;
}

}  // namespace

SliceWriter::SliceWriter(const KernelPlan& kernelPlan, const RewrittenProgram& program, KernelSlice& target)
    : plan(kernelPlan), context(plan.code.context()), code(plan.code), rewritten(program), slice(target) {
    std::map<SiteKey, std::uint32_t> checks;
    for (const slice::Check& check : slice.checks) {
        checks.emplace(check.mapOf < 0 ? check.site : ~SiteKey{0}, checks.size());
    }
    for (std::size_t index = 0; index < program.siteNodes.size(); ++index) {
        const clang::Expr* node = program.siteNodes[index]->IgnoreParens();
        const Rule rule = program.checked.sites[index].rule;
        if (const auto check = checks.extract(code.keyOf(node, rule))) {
            sites_.emplace(node, std::pair(rule, check.mapped()));
        }
    }
}

Operand SliceWriter::integer(Wide value) {
    const auto [entry, isNew] = integers_.try_emplace(value, ~static_cast<Operand>(slice.constants.size()));
    if (isNew) {
        slice.constants.push_back(
            {.isNegative = value < 0, .magnitude = static_cast<std::uint64_t>(value < 0 ? -value : value)});
    }
    return entry->second;
}

Operand SliceWriter::real(double value) {
    slice.constants.push_back({.isReal = true, .real = value});
    return ~static_cast<Operand>(slice.constants.size() - 1);
}

std::optional<Wide> SliceWriter::integerIn(Operand operand) const {
    if (operand >= 0 || slice.constants[~operand].isReal) {
        return std::nullopt;
    }
    const Constant& constant = slice.constants[~operand];
    return constant.isNegative ? -Wide{constant.magnitude} : Wide{constant.magnitude};
}

Operand SliceWriter::newRegister(Scalar type, bool isTally) {
    const auto index = static_cast<Operand>(registers_.size());
    registers_.push_back({index, type, isTally});
    return index;
}

void SliceWriter::emit(Instruction instruction) {
    if (++instructions_ > mostInstructions) {
        throw Unsupported("it is too long", {});
    }
    open_.back().push_back(std::move(instruction));
}

Operand SliceWriter::compute(Instruction instruction) {
    const auto a = integerIn(instruction.a);
    const auto b = integerIn(instruction.b);
    const Interval small = intervalOf(Scalar::Int);
    if ((instruction.op == Op::Add && b == 0) || (instruction.op == Op::Multiply && b == 1) ||
        (instruction.op == Op::Wrap && a && intervalOf(instruction.type).contains(*a))) {
        return instruction.a;
    }
    if (instruction.op == Op::Add && a == 0) {
        return instruction.b;
    }
    if (a && b && small.contains(*a) && small.contains(*b) &&
        (instruction.op == Op::Add || instruction.op == Op::Multiply)) {
        return integer(instruction.op == Op::Add ? *a + *b : *a * *b);
    }
    const Operand result = instruction.result = newRegister(instruction.type);
    emit(std::move(instruction));
    return result;
}

Operand SliceWriter::compute(Op op, Scalar type, Operand a, Operand b) {
    // Devices differ too much in how they compute with `half`.
    return compute(type == Scalar::Half ? Instruction{Op::Unknown, type} : Instruction{op, type, noOperand, a, b});
}

void SliceWriter::assign(Operand target, Operand source) {
    emit({Op::Copy, registers_[target].type, target, source});
}

void SliceWriter::require(std::uint32_t check, Scalar type, Operand a, Relation relation, Operand b) {
    if (check != noCheck) {
        emit({.op = Op::Require, .type = type, .a = a, .b = b, .number = check, .relation = relation});
    }
}

Operand SliceWriter::limit(std::uint32_t check, Scalar type, Operand value, const Interval& range) {
    const auto constant = integerIn(value);
    return constant && range.contains(*constant)
               ? value
               : compute({Op::Limit, type, noOperand, value, integer(range.low), integer(range.high), check});
}

void SliceWriter::nest(Instruction outer, const std::function<void()>& write) {
    if (open_.size() > deepestNesting) {
        throw Unsupported("its statements are nested too deeply", {});
    }
    open_.emplace_back();
    write();
    outer.body = std::move(open_.back());
    open_.pop_back();
    emit(std::move(outer));
}

void SliceWriter::block(const std::function<void(std::uint32_t)>& write) {
    const std::uint32_t label = labels_++;
    nest({.op = Op::Block, .number = label}, [&] { write(label); });
}

void SliceWriter::loop(LoopTraits traits, const std::function<void()>& write) {
    slice.loops.push_back(traits);
    nest({.op = Op::Loop, .number = static_cast<std::uint32_t>(slice.loops.size() - 1)}, write);
}

std::uint32_t SliceWriter::claim(const clang::Expr* at, Rule rule) {
    const auto [first, last] = sites_.equal_range(at->IgnoreParens());
    const auto site = std::find_if(first, last, [&](const auto& entry) { return entry.second.first == rule; });
    return site == last || isRepeating ? noCheck : *claimed_.insert(site->second.second).first;
}

void SliceWriter::arriveAt(const clang::Expr* node) {
    for (auto [site, last] = sites_.equal_range(node); site != last && !isRepeating; ++site) {
        emit({.op = Op::Fail, .number = *reached_.insert(site->second.second).first});
    }
}

void SliceWriter::finish() {
    std::vector<Instruction> whole;
    for (const auto& [node, site] : sites_) {
        if (!reached_.contains(site.second)) {
            whole.push_back({.op = Op::Fail, .number = site.second});
        }
    }
    std::ranges::move(open_.front(), std::back_inserter(whole));
    dropUnneeded(whole, claimed_, registers_.size());
    slice.registers = allocateRegisters(whole, registers_);
    slice.code = std::move(whole);
}

ElementType SliceWriter::typeOf(clang::QualType type) const {
    const auto element = type->isBooleanType() ? ElementType{} : elementTypeOf(context, type);
    return element ? *element : throw Unsupported("it computes with " + type.getAsString(), {});
}

std::vector<Leaf> SliceWriter::leavesOf(clang::QualType type) const {
    std::vector<Leaf> leaves;
    return appendLeaves(context, type, 0, leaves) ? leaves : std::vector<Leaf>{};
}

std::vector<Scalar> SliceWriter::partTypesOf(clang::QualType type) const {
    std::vector<Scalar> types(type->isPointerType() ? 2 : static_cast<int>(type->isImageType()), Scalar::Long);
    for (const Leaf& leaf : leavesOf(type)) {
        types.push_back(leaf.type);
    }
    return types;
}

Value SliceWriter::unknown(clang::QualType type) {
    Value value;
    for (const Scalar part : partTypesOf(type)) {
        value.parts.push_back(compute(Op::Unknown, part));
    }
    return value;
}

}  // namespace clcheck::slice
