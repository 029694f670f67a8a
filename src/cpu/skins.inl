// Skins mesh colliders and the guides of cloths, a vector of vertices at a time.

struct SkinVector {
  Stored<Tagged> rest;
  std::array<StoredLanes, 4> weights;
  std::array<Places<std::uint32_t>, 4> joints;
  int influences;  // the weights after these are 0 in every lane
};

class Skins {
 public:
  explicit Skins(const backend::ContactScene& scene) : scene_(scene) {
    for (const backend::ContactBody& body : scene.bodies) {
      if (body.skin != nullptr && !layouts_.contains(body.skin))
        layouts_[body.skin] = lay(*body.skin);
    }
  }

  void pose(std::size_t body, std::array<Records, 2>& skinned) const {
    const backend::ContactPart& part = scene_.parts[body];
    if (part.skinned == 0 || part.moved == 0) return;
    for (std::size_t end = 0; end < 2; ++end) {
      const auto* rows =
          reinterpret_cast<const Record*>(&scene_.joints[2 * part.first_joint + end]);
      Record* out = skinned[end].data() + part.first_skinned;
      for (const SkinVector& vector : layouts_.at(scene_.bodies[body].skin)) {
        const auto [rest, tag] = vector.rest.load();
        Vec3<Lanes> sum = spread(Vec3<float>{});
        for (int k = 0; k < vector.influences; ++k) {
          const Affine<Lanes> joint{gather(rows, vector.joints[k]),
                                    gather(rows + 1, vector.joints[k]),
                                    gather(rows + 2, vector.joints[k])};
          sum = add_joint(sum, joint, rest, vector.weights[k].load());
        }
        store_records(std::exchange(out, out + lane_count), {sum, tag});
      }
    }
  }

 private:
  static std::vector<SkinVector> lay(const prepare::Skin& skin) {
    std::vector<SkinVector> vectors(skin.size() / lane_count);
    for (std::size_t i = 0; i < skin.size(); ++i) {
      SkinVector& vector = vectors[i / lane_count];
      vector.rest.set(i % lane_count, skin[i].rest);
      for (int k = 0; k < 4; ++k) {
        vector.weights[k].lane[lane_of(i % lane_count)] = skin[i].weights[k];
        vector.joints[k][i % lane_count] = place_of(6 * skin[i].joints[k]);
        if (skin[i].weights[k] != 0) vector.influences = std::max(vector.influences, k + 1);
      }
    }
    return vectors;
  }

  const backend::ContactScene& scene_;
  std::map<const prepare::Skin*, std::vector<SkinVector>> layouts_;
};
