#include "tests/ptx/block_memory.h"

#include <algorithm>

#include "tests/ptx/fault.h"

namespace berth::ptx {
namespace {

Bits end_of(const std::vector<Extent>& extents) {
  return extents.empty() ? 0 : extents.back().address + extents.back().bytes;
}

unsigned narrowest_shared_access(const Kernel& kernel) {
  unsigned bytes = sizeof(Bits);
  for (const Instruction& instruction : kernel.instructions) {
    const Access& access = instruction.access;
    if (access.element_bytes != 0 && (access.space == Space::kShared || access.space == Space::kGeneric))
      bytes = std::min(bytes, access.element_bytes);
  }
  return bytes;
}

bool is_uniform(const Lanes& values, LaneMask active) {
  const Bits first = values[std::countr_zero(active)];
  Bits differences = 0;
#pragma omp simd reduction(| : differences)
  for (Bits lane = 0; lane < kWarpLanes; ++lane) differences |= (values[lane] ^ first) & -(Bits{active} >> lane & 1);
  return differences == 0;
}

}  // namespace

void BlockMemory::start_launch(const Kernel& kernel, const Arguments& arguments, Bits dynamic_shared_bytes) {
  if (kernel_ != nullptr) {
    parameters_.release(0, end_of(kernel_->parameters));
    shared_.release(0, kernel_->dynamic_shared_address + dynamic_shared_bytes_);
    if (local_stride_ != 0) local_.release_pages(0, kLocalCapacity);
  }
  kernel_ = &kernel;
  dynamic_shared_bytes_ = dynamic_shared_bytes;
  local_stride_ = kernel.local_variables.empty() ? 0 : std::bit_ceil(end_of(kernel.local_variables));
  races_.start_launch(kernel.dynamic_shared_address + dynamic_shared_bytes, narrowest_shared_access(kernel));
  for (std::size_t index = 0; index < arguments.size(); ++index) {
    const auto [address, bytes] = kernel.parameters[index];
    parameters_.allocate(address, bytes);
    std::ranges::copy(arguments[index], parameters_.write(address, bytes).begin());
  }
}

void BlockMemory::start_block(unsigned threads) {
  for (const auto& [address, bytes] : kernel_->shared_variables) shared_.allocate(address, bytes);
  shared_.allocate(kernel_->dynamic_shared_address, dynamic_shared_bytes_);
  for (const auto& [address, bytes] : kernel_->local_variables) {
    for (unsigned thread = 0; thread < threads; ++thread) local_.allocate(thread * local_stride_ + address, bytes);
  }
  races_.pass_block_barrier();
}

inline BlockMemory::Location BlockMemory::locate(const Access& access, Use use, unsigned thread, Bits base) {
  Space space = access.space;
  Bits address = base + access.offset;
  if (space == Space::kGeneric) {
    space = static_cast<Space>(address >> kSpaceShift);
    address -= generic_base(space);
  }
  const unsigned bytes = access.element_bytes * access.elements;
  if ((address & (bytes - 1)) != 0) throw Fault("a misaligned access of {} bytes at {:#x}", bytes, address);
  switch (space) {
    case Space::kShared:
      address = static_cast<std::uint32_t>(address);
      races_.note(use, thread, address, bytes);
      return {shared_, address};
    case Space::kLocal:
      if (address >= local_stride_) throw Fault("an access out of bounds in local memory, at {:#x}", address);
      return {local_, thread * local_stride_ + address};
    case Space::kParameter:
      if (use != Use::kRead) throw Fault("a parameter is written");
      return {parameters_, address};
    default: return {global_, address};
  }
}

template <class T>
void BlockMemory::execute_as(const Instruction& instruction, unsigned warp, LaneMask active, Lanes* registers) {
  const Access access = instruction.access;
  const Lanes& bases = registers[access.base];
  unsigned thread = 0;
  const auto locate_lane = [&](Use use, unsigned lane) {
    thread = warp * kWarpLanes + lane;
    return locate(access, use, thread, bases[lane]);
  };
  const auto load = [&](unsigned lane) {
    const auto [memory, address] = locate_lane(Use::kRead, lane);
    for (unsigned element = 0; element < access.elements; ++element) {
      const T value = memory.template load<T>(address + element * sizeof(T));
      registers[instruction.results[element]][lane] = access.is_signed ? Bits(std::make_signed_t<T>(value)) : value;
    }
  };
  const auto store = [&](unsigned lane) {
    const auto [memory, address] = locate_lane(Use::kWrite, lane);
    for (unsigned element = 0; element < access.elements; ++element)
      memory.store(address + element * sizeof(T), static_cast<T>(registers[instruction.sources[element]][lane]));
  };
  const auto update = [&](unsigned lane) {
    const auto [memory, address] = locate_lane(Use::kAtomic, lane);
    Lanes before{};
    Lanes after{};
    before[lane] = memory.template load<T>(address);
    instruction.operation(
        {{&after}, {&before, &registers[instruction.sources[0]], &registers[instruction.sources[1]]}, active});
    memory.store(address, static_cast<T>(after[lane]));
    registers[instruction.results[0]][lane] = before[lane];
  };

  try {
    if (instruction.action == Action::kStore) return for_each_lane(active, store);
    if (instruction.action == Action::kAtomic) return for_each_lane(active, update);
    if ((access.space != Space::kGlobal && access.space != Space::kParameter) || !is_uniform(bases, active))
      return for_each_lane(active, load);

    // Most loads are of one value for the whole warp.
    const unsigned first = std::countr_zero(active);
    load(first);
    for (const RegisterId result : std::span(instruction.results).first(access.elements)) {
      Lanes copies;
      copies.fill(registers[result][first]);
      copy_lanes(copies, active, registers[result]);
    }
  } catch (const Fault& fault) {
    throw Fault("{}\n  in thread {}", fault.what(), thread);
  }
}

void BlockMemory::execute(const Instruction& instruction, unsigned warp, LaneMask active, Lanes* registers) {
  switch (instruction.access.element_bytes) {
    case 1: return execute_as<std::uint8_t>(instruction, warp, active, registers);
    case 2: return execute_as<std::uint16_t>(instruction, warp, active, registers);
    case 4: return execute_as<std::uint32_t>(instruction, warp, active, registers);
    default: return execute_as<std::uint64_t>(instruction, warp, active, registers);
  }
}

}  // namespace berth::ptx
