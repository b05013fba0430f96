#include "model/term.hpp"
