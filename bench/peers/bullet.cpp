// billow-bullet MOTION SIDE SUBSTEPS: a scene on Bullet's btSoftBody.
#include <BulletSoftBody/btSoftBodyHelpers.h>
#include <BulletSoftBody/btSoftBodyRigidBodyCollisionConfiguration.h>
#include <BulletSoftBody/btSoftRigidDynamicsWorld.h>
#include <btBulletDynamicsCommon.h>

#include <cmath>
#include <iostream>
#include <memory>
#include <optional>
#include <stdexcept>

#include "peers/protocol.hpp"

namespace billow::bench {
namespace {

class BulletCloth {
 public:
  BulletCloth(const Scene& scene, int substeps) : substeps_(substeps) {
    const ClothDef& def = scene.sheet();
    const Fabric fabric = fabric_of(def);
    const btVector3 gravity(def.gravity[0], def.gravity[1], def.gravity[2]);
    world_.setGravity(gravity);
    world_.getWorldInfo().m_gravity = gravity;
    // Contacts use a sampled distance field, whose default cells are as large as the sphere.
    world_.getWorldInfo().m_sparsesdf.setDefaultVoxelsz(0.02F);
    world_.getWorldInfo().m_sparsesdf.Reset();

    add_nodes(def, fabric.density);
    add_links(scene.side);
    cloth_->m_cfg.piterations = bullet_iterations;
    cloth_->m_cfg.kDP = -std::expm1(-fabric.damping * frame_time / substeps);
    cloth_->m_cfg.kDF = fabric.friction;
    // Where nothing can be touched, a wide margin spares most updates of the tree of nodes.
    cloth_->getCollisionShape()->setMargin(scene.motion == Motion::hang ? 0.02F
                                                                        : fabric.thickness / 2);
    world_.addSoftBody(cloth_.get());

    if (scene.motion == Motion::drape) {
      sphere_.emplace(std::get<ColliderDef>(scene.bodies[1]).radius);
      ball_.setCollisionShape(&*sphere_);
      ball_.setFriction(1);  // a contact uses the product
      world_.addCollisionObject(&ball_);
    }
  }

  void step() {
    for (int i = 0; i < substeps_; ++i) world_.stepSimulation(frame_time / substeps_, 0);
  }

  [[nodiscard]] std::vector<float> positions() const {
    std::vector<float> all;
    for (int i = 0; i < cloth_->m_nodes.size(); ++i) {
      const btVector3& x = cloth_->m_nodes[i].m_x;
      all.insert(all.end(), {x.x(), x.y(), x.z()});
    }
    return all;
  }

 private:
  // Faces are left out: these scenes need none, and Bullet would update their normals each substep.
  void add_nodes(const ClothDef& def, float density) {
    const std::vector<float> start = start_positions(def);
    std::vector<btVector3> points;
    for (std::size_t i = 0; i < start.size(); i += 3) {
      points.emplace_back(start[i], start[i + 1], start[i + 2]);
    }
    const auto count = static_cast<int>(points.size());
    std::vector<btScalar> masses(count, density * def.sheet_size[0] * def.sheet_size[1] / count);
    for (const int pin : def.pins) masses[pin] = 0;
    cloth_ =
        std::make_unique<btSoftBody>(&world_.getWorldInfo(), count, points.data(), masses.data());
  }

  // Both diagonals save more substeps than they cost. The weak links resist bending.
  void add_links(int side) {
    btSoftBody::Material* stiff = cloth_->m_materials[0];
    btSoftBody::Material* weak = cloth_->appendMaterial();
    weak->m_kLST = 0.02F;
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) {
        const int node = y * side + x;
        if (x + 1 < side) cloth_->appendLink(node, node + 1, stiff);
        if (y + 1 < side) cloth_->appendLink(node, node + side, stiff);
        if (x + 1 < side && y + 1 < side) {
          cloth_->appendLink(node, node + side + 1, stiff);
          cloth_->appendLink(node + 1, node + side, stiff);
        }
        if (x + 2 < side) cloth_->appendLink(node, node + 2, weak);
        if (y + 2 < side) cloth_->appendLink(node, node + 2 * side, weak);
      }
    }
    btSoftBodyHelpers::ReoptimizeLinkOrder(cloth_.get());
  }

  int substeps_;
  // The world touches its objects as it is destroyed, so they are declared before it.
  std::optional<btSphereShape> sphere_;
  btCollisionObject ball_;
  std::unique_ptr<btSoftBody> cloth_;
  btSoftBodyRigidBodyCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btSoftRigidDynamicsWorld world_{&dispatcher_, &broadphase_, &solver_, &configuration_};
};

}  // namespace
}  // namespace billow::bench

int main(int argc, char** argv) try {
  using namespace billow::bench;
  if (argc != 4) throw std::runtime_error("the arguments are MOTION SIDE SUBSTEPS");
  const Scene scene = scene_from(argv[1], argv[2]);
  BulletCloth cloth(scene, std::stoi(argv[3]));
  print_trial(
      play(scene, Judging::whole_scene, [&] { cloth.step(); }, [&] { return cloth.positions(); }));
  return 0;
} catch (const std::exception& error) {
  std::cerr << "billow-bullet: " << error.what() << '\n';
  return 1;
}
