#include "tests/ptx/kernel.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <cctype>
#include <span>
#include <unordered_map>

#include "tests/ptx/arithmetic.h"
#include "tests/ptx/collectives.h"
#include "tests/ptx/fault.h"

namespace berth::ptx {
namespace {

using Position = const ThreadPosition&;

const std::map<std::string_view, Kernel::SpecialValue> kSpecialRegisters{
    {"%tid.x", [](Position at) -> Bits { return at.thread % at.block_size[0]; }},
    {"%tid.y", [](Position at) -> Bits { return at.thread / at.block_size[0] % at.block_size[1]; }},
    {"%tid.z", [](Position at) -> Bits { return at.thread / at.block_size[0] / at.block_size[1]; }},
    {"%ntid.x", [](Position at) -> Bits { return at.block_size[0]; }},
    {"%ntid.y", [](Position at) -> Bits { return at.block_size[1]; }},
    {"%ntid.z", [](Position at) -> Bits { return at.block_size[2]; }},
    {"%ctaid.x", [](Position at) -> Bits { return at.block[0]; }},
    {"%ctaid.y", [](Position at) -> Bits { return at.block[1]; }},
    {"%ctaid.z", [](Position at) -> Bits { return at.block[2]; }},
    {"%nctaid.x", [](Position at) -> Bits { return at.grid_size[0]; }},
    {"%nctaid.y", [](Position at) -> Bits { return at.grid_size[1]; }},
    {"%nctaid.z", [](Position at) -> Bits { return at.grid_size[2]; }},
    {"%laneid", [](Position at) -> Bits { return at.thread % kWarpLanes; }},
    {"%lanemask_lt", [](Position at) { return (Bits{1} << at.thread % kWarpLanes) - 1; }},
    {"%lanemask_le", [](Position at) { return (Bits{2} << at.thread % kWarpLanes) - 1; }},
    {"WARP_SZ", [](Position /*at*/) -> Bits { return kWarpLanes; }},
};

const std::map<std::string_view, Space> kSpaces{
    {"global", Space::kGlobal}, {"shared", Space::kShared}, {"local", Space::kLocal}, {"param", Space::kParameter}};

const std::map<std::string_view, decltype(Instruction::tally)> kTallies{
    {"bar.red.popc.u32", [](unsigned votes, unsigned /*threads*/) -> Bits { return votes; }},
    {"bar.red.or.pred", [](unsigned votes, unsigned /*threads*/) -> Bits { return votes != 0 ? 1 : 0; }},
    {"bar.red.and.pred", [](unsigned votes, unsigned threads) -> Bits { return votes == threads ? 1 : 0; }}};

/// They concern caches and the order among threads that run at once, and here none do.
const std::set<std::string_view> kIgnoredModifiers{"nc",  "ca",  "cg",  "cs",   "wb",      "wt",
                                                   "cta", "gpu", "sys", "weak", "relaxed", "volatile"};

const std::set<std::string_view> kFusableOpcodes{"add.f32", "sub.f32", "mul.f32", "add.f64", "sub.f64", "mul.f64"};

class Decoder {
 public:
  Decoder(const Module& module, const Entry& entry) : kernel_{&module, &entry} {}

  Kernel decode_kernel() && {
    lay_out_variables();
    for (const Statement& statement : kernel_.entry->statements) {
      try {
        refuse_fusing(statement);
        Instruction instruction = decode_statement(statement);
        if (!statement.guard.empty()) {
          if (instruction.action == Action::kBlockBarrier) throw Fault("unknown instruction: a guarded barrier");
          instruction.guard = register_of(statement.guard);
        }
        instruction.is_guard_negated = statement.is_guard_negated;
        kernel_.instructions.push_back(instruction);
      } catch (const Fault& fault) {
        throw Fault("{}\n  {}", fault.what(), kernel_.describe(kernel_.instructions.size()));
      }
    }
    kernel_.instructions.push_back({.action = Action::kExit});
    return std::move(kernel_);
  }

 private:
  using Parts = std::vector<std::string>;

  /// With a gap after each, so that running over its end is a fault.
  void lay_out_variables() {
    constexpr Bits kGap = 16;
    constexpr Bits kWidestAlignment = 1024;
    std::vector<Variable> variables = kernel_.entry->variables;
    variables.insert(variables.end(), kernel_.module->shared_variables.begin(), kernel_.module->shared_variables.end());
    const auto next_address = [](const std::vector<Extent>& before, Bits alignment) -> Bits {
      return before.empty() ? 0 : (before.back().address + before.back().bytes + kGap + alignment - 1) & -alignment;
    };
    for (const auto& [space, name, alignment, bytes] : variables) {
      if (bytes == 0) continue;
      std::vector<Extent>& extents = space == Space::kParameter ? kernel_.parameters
                                     : space == Space::kShared  ? kernel_.shared_variables
                                                                : kernel_.local_variables;
      extents.push_back({next_address(extents, alignment), bytes});
      registers_[std::string(name)] = constant(extents.back().address);
    }
    kernel_.dynamic_shared_address = next_address(kernel_.shared_variables, kWidestAlignment);
    for (const Variable& each : variables) {
      if (each.bytes == 0) registers_[std::string(each.name)] = constant(kernel_.dynamic_shared_address);
    }
  }

  RegisterId constant(Bits value) { return kernel_.constants.emplace_back(kernel_.register_count++, value).first; }

  RegisterId register_of(const std::string& word) {
    if (const auto known = registers_.find(word); known != registers_.end()) return known->second;
    if (word.starts_with('-') || std::isdigit(word.front()) != 0)
      return registers_[word] = constant(parse_number(word));
    const auto& declared = kernel_.entry->registers;
    if (const auto special = kSpecialRegisters.find(word); special != kSpecialRegisters.end()) {
      kernel_.special_registers.emplace_back(kernel_.register_count, special->second);
    } else if (word != "_" && !declared.contains(word) &&
               !declared.contains(word.substr(0, word.find_last_not_of("0123456789") + 1))) {
      throw Fault("unknown operand `{}`", word);
    }
    return registers_[word] = kernel_.register_count++;
  }

  std::array<RegisterId, 4> registers_of(std::span<const Operand> operands) {
    std::array<RegisterId, 4> registers{};
    std::size_t count = 0;
    for (const Operand& operand : operands) {
      if (count + operand.size() > registers.size()) throw Fault("unknown instruction: it has too many operands");
      for (const std::string& word : operand) registers[count++] = register_of(word);
    }
    return registers;
  }

  /// Scores must round as kube-scheduler's do. Outside the rules, a kernel may ask for `fma` by name.
  void refuse_fusing(const Statement& statement) const {
    if (kFusableOpcodes.contains(statement.opcode))
      throw Fault("ptxas may make this a fused multiply-add; compile with --fmad=false");
    if (statement.opcode.starts_with("fma.") &&
        (statement.place < 0 || kernel_.module->describe(statement.place).find("kernels/rules/") != std::string::npos))
      throw Fault("a fused multiply-add in a scheduling rule");
  }

  Instruction decode_statement(const Statement& statement) {
    const std::string_view opcode = statement.opcode;
    const std::span operands(statement.operands);
    const Parts parts = absl::StrSplit(std::string(opcode), '.');
    const std::string& name = parts.front();

    if (name == "ld" || name == "st" || name == "atom" || name == "red") return decode_access(parts, operands);
    if (name == "cvta") return decode_address_conversion(parts, operands);
    if (name == "bar" || name == "barrier") return decode_barrier(opcode, operands);
    if (name == "bra") return {.action = Action::kBranch, .target = kernel_.entry->labels.at(operands[0][0])};
    if (name == "ret" || name == "exit") return {.action = Action::kExit};
    if (name == "trap") return {.action = Action::kTrap};
    if (name == "prefetch" || name == "membar" || name == "fence") return {.action = Action::kNothing};
    if (const Operation collective = find_collective(opcode)) {
      Instruction instruction = on_registers(Action::kCollective, collective, operands);
      instruction.members = register_of(operands.back()[0]);
      return instruction;
    }
    if (name == "mov" && operands[0].size() + operands[1].size() == 3) {
      return on_registers(Action::kCompute, arithmetic((operands[0].size() == 2 ? "unpack." : "pack.") + parts.back()),
                          operands);
    }
    if (std::ranges::any_of(operands, [](const Operand& each) { return each.size() > 1; }))
      throw Fault("unknown instruction");
    return on_registers(Action::kCompute, arithmetic(opcode), operands);
  }

  static Operation arithmetic(std::string_view opcode) {
    const Operation operation = find_arithmetic(opcode);
    if (operation == nullptr) throw Fault("unknown instruction");
    return operation;
  }

  Instruction on_registers(Action action, Operation operation, std::span<const Operand> operands) {
    return {.action = action,
            .results = registers_of(operands.first(1)),
            .sources = registers_of(operands.subspan(1)),
            .operation = operation};
  }

  Instruction decode_address_conversion(const Parts& parts, std::span<const Operand> operands) {
    const auto space = kSpaces.find(parts[parts.size() - 2]);
    if (space == kSpaces.end() || parts.back() != "u64") throw Fault("unknown instruction");
    Instruction instruction =
        on_registers(Action::kCompute, arithmetic(parts[1] == "to" ? "sub.u64" : "add.u64"), operands);
    instruction.sources[1] = register_of(std::to_string(generic_base(space->second)));
    return instruction;
  }

  /// Only barriers of the whole block, which have no count of threads.
  Instruction decode_barrier(std::string_view opcode, std::span<const Operand> operands) {
    if (opcode == "bar.warp.sync") return {.action = Action::kWarpBarrier, .members = register_of(operands[0][0])};
    if ((opcode == "bar.sync" || opcode == "barrier.sync") && operands.size() == 1)
      return {.action = Action::kBlockBarrier};
    const auto tally = kTallies.find(opcode);
    if (tally == kTallies.end() || operands.size() != 3) throw Fault("unknown instruction");
    return {.action = Action::kBlockBarrier,
            .results = registers_of(operands.first(1)),
            .sources = registers_of(operands.last(1)),
            .tally = tally->second};
  }

  Instruction decode_access(const Parts& parts, std::span<const Operand> operands) {
    const std::string& name = parts.front();
    const std::string& type = parts.back();
    Instruction instruction{.action = name == "ld" ? Action::kLoad : name == "st" ? Action::kStore : Action::kAtomic};
    Access& access = instruction.access;
    access.element_bytes = parse_number(type.substr(1)) / 8;
    access.is_signed = type.starts_with('s');
    for (const std::string& modifier : std::span(parts).subspan(1, parts.size() - 2)) {
      if (const auto space = kSpaces.find(modifier); space != kSpaces.end()) {
        access.space = space->second;
      } else if (modifier == "v2" || modifier == "v4") {
        access.elements = parse_number(modifier.substr(1));
      } else if (!kIgnoredModifiers.contains(modifier)) {
        if (instruction.action != Action::kAtomic) throw Fault("unknown instruction");
        instruction.operation = arithmetic(fmt::format("{}.{}", modifier, type));
      }
    }
    if (access.element_bytes > sizeof(Bits)) throw Fault("unknown instruction");

    const std::size_t results = name == "ld" || name == "atom" ? 1 : 0;
    const Operand& address = operands[results];
    access.base = register_of(address[0]);
    access.offset = address.size() > 1 ? parse_number(address[1]) : 0;
    instruction.results = registers_of(operands.first(results));
    instruction.sources = registers_of(operands.subspan(results + 1));
    return instruction;
  }

  Kernel kernel_;
  std::unordered_map<std::string, RegisterId> registers_;
};

}  // namespace

std::string Kernel::describe(std::size_t statement) const {
  const Statement& source = entry->statements.at(statement);
  return fmt::format("at `{}`, {}", source.opcode, module->describe(source.place));
}

Kernel decode(const Module& module, const Entry& entry) { return Decoder(module, entry).decode_kernel(); }

}  // namespace berth::ptx
