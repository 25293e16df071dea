// A kernel in the form that is run: numbered registers, and addresses in place of names.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "tests/ptx/lanes.h"
#include "tests/ptx/parser.h"

namespace berth::ptx {

using RegisterId = std::uint32_t;
/// Stands for each operand that an instruction lacks.
inline constexpr RegisterId kNoRegister = 0;

enum class Action {
  kNothing,
  kCompute,
  kLoad,
  kStore,
  kAtomic,
  kBranch,
  kExit,
  kTrap,
  kCollective,
  kWarpBarrier,
  kBlockBarrier,
};

/// How a load, a store or an atomic instruction reaches memory.
struct Access {
  Space space = Space::kGeneric;
  RegisterId base = kNoRegister;
  Bits offset = 0;
  unsigned element_bytes = 0;
  unsigned elements = 1;
  bool is_signed = false;
};

struct Instruction {
  Action action = Action::kNothing;
  RegisterId guard = kNoRegister;
  bool is_guard_negated = false;
  std::array<RegisterId, 4> results{};
  std::array<RegisterId, 4> sources{};
  Operation operation = nullptr;
  Access access;
  RegisterId members = kNoRegister;  ///< The lanes that a collective or a warp barrier waits for.
  std::size_t target = 0;            ///< Of a branch.
  /// What a block barrier gives to each thread.
  Bits (*tally)(unsigned votes, unsigned threads) = nullptr;
};

using Triple = std::array<unsigned, 3>;

struct ThreadPosition {
  Triple grid_size;
  Triple block_size;
  Triple block;
  unsigned thread;  ///< Within its block, with x varying fastest.
};

struct Extent {
  Bits address;
  Bits bytes;
};

struct Kernel {
  using SpecialValue = Bits (*)(const ThreadPosition&);

  const Module* module;
  const Entry* entry;
  std::vector<Instruction> instructions;  ///< One for each statement, and then an exit.
  RegisterId register_count = 1;
  std::vector<std::pair<RegisterId, Bits>> constants;
  std::vector<std::pair<RegisterId, SpecialValue>> special_registers;

  std::vector<Extent> parameters;
  std::vector<Extent> shared_variables;
  std::vector<Extent> local_variables;
  Bits dynamic_shared_address = 0;

  /// The statement's opcode and source line, for a message.
  std::string describe(std::size_t statement) const;
};

/// Generic addresses put each space that is not global far above any address of the host.
inline constexpr int kSpaceShift = 60;
constexpr Bits generic_base(Space space) {
  return space == Space::kGlobal ? 0 : static_cast<Bits>(space) << kSpaceShift;
}

/// Throws Fault on an instruction that is not known, or that could round differently from the CPU path.
Kernel decode(const Module& module, const Entry& entry);

}  // namespace berth::ptx
