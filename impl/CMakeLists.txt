add_library(pmuproof_impl INTERFACE)
add_library(pmuproof::impl ALIAS pmuproof_impl)
target_compile_features(pmuproof_impl INTERFACE cxx_std_20)
target_include_directories(pmuproof_impl INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
