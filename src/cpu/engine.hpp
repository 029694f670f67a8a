// The SIMD back end.
#pragma once

#include <memory>

#include "backend/solver.hpp"
#include "billow/tasks.hpp"

namespace billow::cpu {

std::unique_ptr<backend::Engine> make_engine(std::shared_ptr<TaskSystem> tasks);

// These choose the best vector target that the processor has.
std::unique_ptr<backend::ParticleSolver> make_particles(TaskSystem& tasks);
std::unique_ptr<backend::PoolSolver> make_pool(TaskSystem& tasks, int dimensions,
                                               std::size_t capacity, std::size_t max_hits);
std::unique_ptr<backend::SurfaceSolver> make_surfaces(TaskSystem& tasks,
                                                      const backend::SurfaceScene& scene);
std::unique_ptr<backend::DetailSolver> make_details(const prepare::Detail& detail);
std::unique_ptr<backend::LatticeSolver> make_lattice(TaskSystem& tasks, int cols, int rows);
std::unique_ptr<backend::ClothSolver> make_cloths(TaskSystem& tasks, const prepare::Cloth& cloth,
                                                  int slots);
std::unique_ptr<backend::ContactSolver> make_contacts(TaskSystem& tasks,
                                                      const backend::ContactScene& scene);

// The built-in pool. 0 threads is one for each core.
std::shared_ptr<TaskSystem> make_thread_pool(int threads);

}  // namespace billow::cpu
