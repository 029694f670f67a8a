// The whole public API of the core library.
#pragma once

#include "billow/bodies.hpp"
#include "billow/character.hpp"
#include "billow/cloth.hpp"
#include "billow/devices.hpp"
#include "billow/error.hpp"
#include "billow/parameters.hpp"
#include "billow/particles.hpp"
#include "billow/state.hpp"
#include "billow/tasks.hpp"
#include "billow/world.hpp"
