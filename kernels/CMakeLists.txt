if(berth_with_cuda)
  # The rules use std::span, whose members are constexpr but not marked for the device. Line numbers serve
  # compute-sanitizer and profilers. tests/ptx reads the PTX from the program itself, so it is not compressed.
  set(berth_cuda_options --fmad=false -Xcompiler=-ffp-contract=off --expt-relaxed-constexpr -lineinfo --no-compress
      $<$<BOOL:${BERTH_WERROR}>:--Werror=all-warnings>)
  berth_library(cuda cuda/cuda_backend.cu)
  target_compile_options(berth_cuda PUBLIC "$<$<COMPILE_LANGUAGE:CUDA>:${berth_cuda_options}>")
else()
  berth_library(cuda no_cuda.cc)
endif()
