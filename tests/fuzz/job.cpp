#include "target.hpp"
