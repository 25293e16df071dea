if(berth_with_cuda)
  berth_library(cuda cuda/cuda_backend.cu)
  # The rules use std::span, whose members are constexpr but not marked for the device.
  target_compile_options(berth_cuda PRIVATE --fmad=false --expt-relaxed-constexpr -Xcompiler=-ffp-contract=off
                         $<$<BOOL:${BERTH_WERROR}>:--Werror=all-warnings>)
else()
  berth_library(cuda no_cuda.cc)
endif()
