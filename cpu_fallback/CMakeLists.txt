berth_library(cpu cpu_backend.cc portable.cc USES TBB::tbb)
set_target_properties(berth_cpu PROPERTIES UNITY_BUILD OFF)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  target_sources(berth_cpu PRIVATE avx2.cc avx512.cc)
  set(avx2 -mavx2 -mbmi -mbmi2)
  set_source_files_properties(avx2.cc PROPERTIES COMPILE_OPTIONS "${avx2}")
  set_source_files_properties(avx512.cc PROPERTIES COMPILE_OPTIONS "${avx2};-mavx512f;-mavx512dq;-mavx512bw;-mavx512vl")
endif()
