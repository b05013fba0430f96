#include "review/kernel/standalone.hpp"

#include "review/kernel/architecture.hpp"
#include "review/kernel/clang.hpp"
#include "review/system/cache.hpp"
#include "review/system/files.hpp"

namespace pmu::review {

Compilation compile_standalone(const StandaloneSource& source) {
  const TemporaryFolder folder(scratch_folder());
  ClangJob job{
      .path = source.path,
      .flags = {"--target=" + std::string(Architecture::named(source.architecture).triple), "-std=gnu11",
                "-funsigned-char", "-fno-common", "-fno-PIE", "-fno-strict-aliasing", "-fno-strict-overflow",
                "-fno-delete-null-pointer-checks", "-fstrict-flex-arrays=3", "-I" + source_root, "-I" + resource_root},
      .texts = {{source.path, &source.text}},
      .output = folder.path() / "bitcode",
      .sees_all_files = source.trusted};
  if (!source.trusted) job.flags.emplace_back("-nostdinc");
  job.flags.insert(job.flags.end(), source.flags.begin(), source.flags.end());
  for (const auto& [path, text] : source.headers) job.texts.emplace(path, &text);

  ClangResult result = run_clang(job);
  Compilation compilation{.unit = {.path = source.path}, .diagnostics = std::move(result.diagnostics)};
  if (result.ok) compilation.unit.ir = std::make_shared<const std::string>(read_file(job.output));
  return compilation;
}

}  // namespace pmu::review
