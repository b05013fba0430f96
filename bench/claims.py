"""Claims that a function, written in two ways, is one function. Some are false."""
from dataclasses import dataclass

READINGS = "u64 previous, u64 reading, u64 width"
READINGS_FIT = "width >= 1 && width <= 64 && (previous | reading) <= GENMASK_ULL(width - 1, 0)"
ELAPSED = "return (reading - previous) & GENMASK_ULL(width - 1, 0);"
PERIODS = "u64 period, u64 target"
PERIODS_FIT = "period >= 1 && period <= BIT_ULL(62) && target >= 1 && target <= BIT_ULL(62)"
FILTER = """if (target >= period)
	return period + (target - period + 7) / 8;
return period - (period - target + 7) / 8;"""


@dataclass(frozen=True)
class Claim:
    name: str
    reference: str  # as `compare --with` takes it
    parameters: str
    precondition: str  # the reference's
    plain: str  # the reference's arithmetic
    other: str
    holds: bool = True

    def function(self, name: str, body: str) -> str:
        lines = f"if (!({self.precondition}))\n\treturn 0;\n{body}".splitlines()
        return f"u64 {name}({self.parameters})\n{{\n" + "".join(f"\t{line}\n" for line in lines) + "}\n"


CLAIMS = [
    Claim("a read by two shifts", "counter.elapsed", READINGS, READINGS_FIT, ELAPSED,
          "return ((reading << (64 - width)) - (previous << (64 - width))) >> (64 - width);"),
    Claim("a read by a comparison", "counter.elapsed", READINGS, READINGS_FIT, ELAPSED,
          "return reading >= previous ? reading - previous : GENMASK_ULL(width - 1, 0) - previous + reading + 1;"),
    Claim("the same, one short", "counter.elapsed", READINGS, READINGS_FIT, ELAPSED,
          "return reading >= previous ? reading - previous : GENMASK_ULL(width - 1, 0) - previous + reading;", False),
    Claim("a read over a wrap", "freeze.elapsed_over_wrap", READINGS, READINGS_FIT,
          "u64 mask = GENMASK_ULL(width - 1, 0);\n"
          "return ((reading - previous) & mask) + (reading >= previous ? mask + 1 : 0);",
          "return (2ULL << (width - 1)) - previous + reading;"),
    Claim("a signed filter", "period.kernel_filter", PERIODS, PERIODS_FIT, FILTER,
          "s64 gap = target - period;\nreturn period + (gap + (gap < 0 ? -7 : 7)) / 8;"),
    Claim("the same, rounded one way", "period.kernel_filter", PERIODS, PERIODS_FIT, FILTER,
          "s64 gap = target - period;\nreturn period + (gap + 7) / 8;", False),
    Claim("a start value", "period.start_value", "u64 period, u64 width", "width >= 1 && width <= 64",
          "u64 half = BIT_ULL(width - 1);\n"
          "return -(period > half ? half : period ? period : 1) & GENMASK_ULL(width - 1, 0);",
          "u64 highest = GENMASK_ULL(width - 1, 0);\nu64 left = period ? period - 1 : 0;\n"
          "return highest - (left > highest / 2 ? highest / 2 : left);"),
    Claim("a limit by a remainder", "period.limit", "u64 period, u64 minimum, u64 alignment",
          "alignment && !(alignment & (alignment - 1)) && minimum && !(minimum & (alignment - 1))",
          "return (period < minimum ? minimum : period) & ~(alignment - 1);",
          "return period < minimum ? minimum : period - period % alignment;"),
    Claim("a field set by xor", "field.set", "u64 word, u64 low, u64 length, u64 value",
          "length >= 1 && length <= 64 && low <= 64 - length",
          "u64 mask = GENMASK_ULL(length - 1, 0) << low;\nreturn (word & ~mask) | (value << low & mask);",
          "return word ^ (((word >> low) ^ value) & GENMASK_ULL(length - 1, 0)) << low;"),
    Claim("a counter found by a loop", "selection.counter", "u64 allowed, u64 used", "1",
          "return allowed & ~used ? __builtin_ctzll(allowed & ~used) : 64;",
          "int index;\nfor (index = 0; index < 64; index++)\n"
          "\tif ((allowed >> index & 1) && !(used >> index & 1))\n\t\tbreak;\nreturn index;"),
]
