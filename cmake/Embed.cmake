# Run with -P: writes OUTPUT, a C++ file that holds the FILES (separated by "|", relative to ROOT) as resources().
string(REPLACE "|" ";" files "${FILES}")
list(SORT files)
set(entries "")
foreach(file IN LISTS files)
  file(READ "${ROOT}/${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "    {\"${file}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"review/system/resources.hpp\"
using namespace std::string_view_literals;
std::span<const pmu::review::Resource> pmu::review::resources() {
  static constexpr Resource all[] = {
${entries}  };
  return all;
}
")
