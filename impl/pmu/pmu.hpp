// The arithmetic of performance counters, proved for all inputs. Header-only, with no exceptions, allocation or I/O.
#pragma once

#include <pmu/counter.hpp>
#include <pmu/devices/amd_l3.hpp>
#include <pmu/devices/arm.hpp>
#include <pmu/devices/cxl.hpp>
#include <pmu/devices/ibs.hpp>
#include <pmu/devices/x86.hpp>
#include <pmu/field.hpp>
#include <pmu/format.hpp>
#include <pmu/freeze.hpp>
#include <pmu/layout.hpp>
#include <pmu/period.hpp>
#include <pmu/selection.hpp>
