#include "review/report/json.hpp"

#include "review/report/json_value.hpp"

namespace pmu::review {
namespace {

Json object_of(const NamedValues& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) object[name] = value;
  return object;
}

Json json_of(const Timeline& timeline) {
  Json steps = Json::array();
  for (const Timeline::Step& step : timeline.steps) {
    steps.push_back({{"what", step.what}, {"values", step.values}, {"remark", step.remark}});
  }
  return {{"columns", timeline.columns}, {"steps", steps}};
}

NamedValues values_in(const Json& object) {
  NamedValues values;
  for (const auto& [name, value] : object.items()) values.emplace_back(name, value.get<std::string>());
  return values;
}

std::optional<Timeline> timeline_in(const Json& object) {
  if (object.is_null()) return std::nullopt;
  Timeline timeline{.columns = object.at("columns")};
  for (const Json& step : object.at("steps"))
    timeline.steps.push_back({step.at("what"), step.at("values"), step.at("remark")});
  return timeline;
}

Json json_of(const std::vector<ReportedFinding>& findings) {
  Json list = Json::array();
  for (const ReportedFinding& finding : findings) {
    Json item{{"property", finding.property},
              {"function", finding.function},
              {"status", name_of(finding.status)},
              {"counterexample", object_of(finding.counterexample)},
              {"refutes", refutes(finding)},
              {"summary", finding.summary},
              {"path", finding.location.path},
              {"line", finding.location.line},
              {"architectures", finding.architectures},
              {"conditions", finding.conditions}};
    if (finding.status != Status::holds && finding.status != Status::undecided)
      item["occurs"] = name_of(finding.likelihood);
    if (finding.timeline) item["timeline"] = json_of(*finding.timeline);
    if (finding.in_baseline) item["in_baseline"] = true;
    list.push_back(std::move(item));
  }
  return list;
}

Json json_of(const PatchReport& report) {
  Json shown = Json::object();
  Json all = Json::array();
  for (const Difference& each : report.differences) {
    if (all.empty()) {
      shown = object_of(each.inputs);
      shown[each.observed + " before"] = each.before;
      shown[each.observed + " after"] = each.after;
    }
    all.push_back({{"function", each.function},
                   {"path", each.location.path},
                   {"line", each.location.line},
                   {"inputs", object_of(each.inputs)},
                   {"observed", each.observed},
                   {"before", each.before},
                   {"after", each.after},
                   {"replayed", each.not_replayed.empty()},
                   {"not_replayed", each.not_replayed}});
  }
  Json item{{"subject", report.patch.subject},
            {"verdict", name_of(report.verdict)},
            {"behaviour", name_of(report.behaviour)},
            {"difference", shown},
            {"assumptions", report.assumptions},
            {"findings", json_of(report.findings)},
            {"differences", all},
            {"conditional", report.conditional},
            {"breaks_promise", report.breaks_promise},
            {"undecided", report.undecided},
            {"architectures", report.architectures},
            {"checked", report.checked},
            {"not_checked", report.not_checked}};
  if (!report.error.empty()) item["error"] = report.error;
  return item;
}

}  // namespace

std::string as_json(const std::vector<PatchReport>& reports) {
  Json patches = Json::array();
  for (const PatchReport& report : reports) patches.push_back(json_of(report));
  return text_of({{"patches", patches}});
}

std::string as_json(const std::vector<FileReport>& reports) {
  Json files = Json::array();
  Json skipped = Json::array();
  for (const FileReport& report : reports) {
    if (report.skipped.empty()) {
      files.push_back({{"path", report.path},
                       {"architecture", report.architecture},
                       {"findings", json_of(report.findings)},
                       {"assumptions", report.assumptions}});
    } else {
      skipped.push_back({{"path", report.path}, {"reason", report.skipped}, {"failed", report.failed}});
    }
  }
  return text_of({{"files", files}, {"skipped", skipped}});
}

std::string store_inspection(const Inspection& inspection) {
  Json findings = Json::array();
  // Naming every member here stops the build when one is added.
  for (const auto& [property, function, clause, status, location, summary, counterexample, timeline, conditions,
                    likelihood, outputs_changed, reproducer] : inspection.findings) {
    findings.push_back(Json::array({property, function, clause, status, location.path, location.line, summary,
                                    object_of(counterexample), timeline ? json_of(*timeline) : Json(), conditions,
                                    likelihood, outputs_changed, reproducer}));
  }
  return text_of({{"findings", findings}, {"assumptions", inspection.assumptions}});
}

std::optional<Inspection> load_inspection(const std::string& text) {
  const Json stored = Json::parse(text, nullptr, /*allow_exceptions=*/false);
  if (stored.is_discarded()) return std::nullopt;
  Inspection inspection{.assumptions = stored.at("assumptions")};
  for (const Json& fields : stored.at("findings")) {
    auto next = fields.begin();
    // A braced list is evaluated in order.
    inspection.findings.push_back({*next++,
                                   *next++,
                                   *next++,
                                   *next++,
                                   {*next++, *next++},
                                   *next++,
                                   values_in(*next++),
                                   timeline_in(*next++),
                                   *next++,
                                   *next++,
                                   *next++,
                                   *next++});
  }
  return inspection;
}

}  // namespace pmu::review
