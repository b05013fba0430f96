add_library(pmuproof_proofs INTERFACE)
add_library(pmuproof::proofs ALIAS pmuproof_proofs)
target_link_libraries(pmuproof_proofs INTERFACE pmuproof::model pmuproof::spec)
