add_library(pmuproof_spec INTERFACE)
add_library(pmuproof::spec ALIAS pmuproof_spec)
target_link_libraries(pmuproof_spec INTERFACE pmuproof::impl)
